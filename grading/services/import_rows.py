"""What each row of an import means, given the essays and grades that are already there."""

from collections import defaultdict
from dataclasses import dataclass

from grading.models import Essay, Grade, Import
from grading.services import essays, grades
from grading.services.import_authors import Author
from lsa_core import InputError
from lsa_core.files.found import FoundEssay


@dataclass
class Row:
    found: FoundEssay
    author: Author | None
    # The essay that is already here, if this row repeats it or only grades it.
    existing_id: int | None = None
    follows_attempt: bool = False
    grade: grades.Entry | None = None
    replaces_grade: bool = False
    second_grade: float | None = None
    problem: str = ""

    @property
    def is_new(self) -> bool:
        return self.existing_id is None and not self.problem


class Stored:
    """The assignment's essays and grades as they are, which each row is set against in turn."""

    def __init__(self, source: Import) -> None:
        self.assignment = source.assignment
        self.traits = list(self.assignment.traits.all())
        self.by_digest: defaultdict[str, dict[int, None]] = defaultdict(dict)
        self.by_author: dict[tuple[object, str], int] = {}
        self.counting: dict[object, int] = {}
        self.graded: dict[int, tuple[float, dict[str, float]]] = {}
        self.seen: dict[tuple[int, str], Row] = {}
        columns = (
            "pk",
            "student",
            "external_id",
            "digest",
            "counts",
            "grade__value",
            "grade__traits",
        )
        stored = Essay.objects.filter(assignment=self.assignment).order_by("pk")
        for pk, student, identifier, digest, counts, value, traits in stored.values_list(*columns):
            # An example has no student, and is known by its id.
            author = student or identifier.casefold()
            self.by_digest[digest][pk] = None
            self.by_author[author, digest] = pk
            if counts or not student:
                self.counting[author] = pk
            if value is not None:
                self.graded[pk] = value, traits
        uploaded = Grade.objects.filter(
            essay__assignment=self.assignment,
            reason__in=(Grade.Reason.UPLOADED, Grade.Reason.SECOND),
            retracted_at=None,
        )
        self.uploaded = {
            (essay, reason): (value, traits)
            for essay, reason, value, traits in uploaded.values_list(
                "essay", "reason", "value", "traits"
            )
        }

    def place(self, row: Row) -> None:
        found, student = row.found, row.author.student if row.author else None
        identifier = "" if found.anonymous and not found.files else found.id.casefold()
        author = student.pk if student else identifier
        if found.failure and (student is None or (found.anonymous and not student.pk)):
            raise InputError(found.failure)
        if not found.text and not found.failure:
            row.existing_id = self.counting.get(author or None) or self.counting.get(
                identifier or None
            )
            if row.existing_id is None:
                raise InputError(
                    "This row has no essay, and none here is by this student. "
                    "Choose the essay column, or the student, or upload their essay first."
                )
        else:
            self._find_repeat(row, author, identifier)
        if student:
            row.follows_attempt = student.pk in self.counting
            first = self.seen.setdefault((id(student), found.attempt), row)
            if first is not row:
                raise InputError(
                    f"{student} is also the author of {first.found.place}. Leave one out, choose "
                    "another student, or number them in a column headed 'attempt'."
                )

    def _find_repeat(self, row: Row, author: object, identifier: str) -> None:
        digest = essays.digest(row.found.text)
        same_text = self.by_digest[digest]
        row.existing_id = self.by_author.get((author, digest)) if author else None
        if row.existing_id is None and row.found.text:
            if row.author is None or (row.found.anonymous and not row.found.name and not author):
                # With no author to tell them apart, equal texts pair off one to one.
                row.existing_id = next(iter(same_text), None)
            elif identifier and (identifier, digest) in self.by_author:
                raise InputError("It is already here as an example. Undo that import first.")
        if row.existing_id:
            same_text.pop(row.existing_id, None)

    def grade(self, row: Row) -> None:
        found, pk = row.found, row.existing_id or 0
        if found.grade is not None or found.traits:
            by_key = {
                trait.key: found.traits[trait.name]
                for trait in self.traits
                if trait.name in found.traits
            }
            value = grades.overall(self.assignment, self.traits, grades.Entry(found.grade, by_key))
            if found.grade not in (None, value):
                label = self.assignment.scale.label
                raise InputError(
                    f"The grade is {label(found.grade)}, but its traits add up to {label(value)}. "
                    "Correct one, or do not read the grade column."
                )
            # The same file again must not undo a correction that was made by hand since.
            if (value, by_key) not in (
                self.graded.get(pk),
                self.uploaded.get((pk, Grade.Reason.UPLOADED)),
            ):
                row.grade, row.replaces_grade = grades.Entry(value, by_key), pk in self.graded
        if self.uploaded.get((pk, Grade.Reason.SECOND), (None,))[0] != found.second_grade:
            row.second_grade = found.second_grade
