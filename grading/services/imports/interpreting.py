"""What each row of an import means, given the essays and grades that are already there."""

from collections import defaultdict, deque
from collections.abc import Container
from dataclasses import dataclass
from pathlib import PurePosixPath

from django.db.models import QuerySet

from grading.models import Essay, Grade, Import, Student
from grading.services.essays import storing
from grading.services.imports.attribution import Author
from grading.services.marks import grades
from lsa_core import InputError
from lsa_core.files.found import FoundEssay


@dataclass
class Row:
    found: FoundEssay
    # None for an example. Several for a group, and then some may be left empty.
    authors: list[Author] | None
    # The essay that is already here, if this row repeats it or only grades it.
    existing_id: int | None = None
    follows_attempt: bool = False
    grade: grades.Entry | None = None
    replaces_grade: bool = False
    second_grade: float | None = None
    problem: str = ""

    @property
    def author(self) -> Author | None:
        return self.authors[0] if self.authors else None

    @property
    def students(self) -> list[Student]:
        named = (author.student for author in self.authors or () if author.student)
        return list({id(student): student for student in named}.values())

    @property
    def is_by_group(self) -> bool:
        return self.author is not None and (self.author.person is None or bool(self.found.partners))

    @property
    def may_be_by_group(self) -> bool:
        """These platforms put a group's name, such as "The Owls", where a student's would be."""
        is_unknown = bool(self.found.name) and any(one.pk is None for one in self.students)
        return is_unknown and not self.is_by_group and self.found.platform in ("Canvas", "Moodle")

    @property
    def has_guess(self) -> bool:
        return any(author.suggestion for author in self.authors or ())

    @property
    def is_new(self) -> bool:
        return self.existing_id is None and not self.problem


class StoredGrades:
    """The grades that these essays have now, and those that files have given them."""

    def __init__(self, essays: QuerySet[Essay]) -> None:
        graded = essays.filter(grade__isnull=False)
        rows = graded.values_list("pk", "grade__value", "grade__traits")
        self.now = {pk: (value, traits) for pk, value, traits in rows}
        uploaded = Grade.objects.filter(
            essay__in=essays, reason__in=Grade.FROM_FILES, retracted_at=None
        ).values_list("essay", "reason", "value", "traits")
        self.uploaded = {(pk, reason): (value, traits) for pk, reason, value, traits in uploaded}

    def has(self, essay_id: int, value: float, traits: dict[str, float]) -> bool:
        """The same file again must not undo a correction that was made by hand since."""
        from_file = self.uploaded.get((essay_id, Grade.Reason.UPLOADED))
        return (value, traits) in (self.now.get(essay_id), from_file)


class Attempts:
    """Holds an upload to one row for each attempt of a student."""

    def __init__(self, handed_in_before: Container[object]) -> None:
        self.handed_in_before = handed_in_before
        self.seen: dict[tuple[int, str], Row] = {}

    def add(self, row: Row) -> None:
        for student in row.students:
            row.follows_attempt |= student.pk in self.handed_in_before
            first = self.seen.setdefault((id(student), row.found.attempt), row)
            if first is not row:
                raise InputError(
                    f"{student} is also the author of {first.found.place}. Leave one out, choose "
                    "another student, or number them in a column headed 'attempt'."
                )


# Equal texts this long are one essay. Shorter ones, such as "I don't know", need not be.
DISTINCTIVE_LENGTH = 200


class StoredEssays:
    """The assignment's essays and grades as they are, which each row is set against in turn."""

    def __init__(self, source: Import) -> None:
        self.assignment = source.target
        self.traits = list(self.assignment.traits.all())
        # An essay's author is a student's key or, for an example, its id.
        self.by_author: defaultdict[tuple[object, str], list[int]] = defaultdict(list)
        self.file_digests: dict[int, str] = {}
        self.counting: dict[object, int] = {}
        # What tells an essay with no known author: its file's name, if any, and its text.
        self.unsigned: defaultdict[tuple[str, str], deque[int]] = defaultdict(deque)
        self.of_other_purpose: set[str] = set()
        self.grading: dict[int, Row] = {}
        partners = defaultdict(list)
        shared = Essay.partners.through.objects.filter(essay__assignment=self.assignment)
        for pk, student in shared.values_list("essay", "student"):
            partners[pk].append(student)
        for essay in (
            Essay.objects.filter(assignment=self.assignment)
            .order_by("pk")
            .values_list(
                *("pk", "student_id", "source_id", "external_id", "file_name", "digest", "counts"),
                "file_digest",
                named=True,
            )
        ):
            if source.examples != (essay.student_id is None):
                self.of_other_purpose.add(essay.digest)
                continue
            self.file_digests[essay.pk] = essay.file_digest
            for author in (essay.student_id or essay.external_id.casefold(), *partners[essay.pk]):
                self.by_author[author, essay.digest].append(essay.pk)
                if essay.counts or source.examples:
                    self.counting[author] = essay.pk
            if source.examples or (essay.source_id and not essay.external_id):
                self.unsigned[essay.file_name, essay.digest].append(essay.pk)
        self.grades = StoredGrades(Essay.objects.filter(assignment=self.assignment))
        self.attempts = Attempts(self.counting)

    def place(self, row: Row) -> None:
        """Find the essay that the row repeats or grades, if there is one."""
        found, student = row.found, next(iter(row.students), None)
        if row.authors and student is None:
            raise InputError(
                f"The download does not say who is in {found.name}. Choose its members, or add "
                "a class list that has a column headed 'group'."
            )
        author = student.pk if student else None if found.anonymous else found.id.casefold()
        if found.failure and (student is None or (found.anonymous and not student.pk)):
            raise InputError(found.failure)
        if found.text or found.failure:
            row.existing_id = self._repeated(row, author)
        else:
            row.existing_id = self.counting.get(author)
            if row.existing_id is None:
                raise InputError(
                    "This row has no essay, and none here is by this student. "
                    "Choose the essay column, or the student, or upload their essay first."
                )
        self.attempts.add(row)

    def _repeated(self, row: Row, author: object) -> int | None:
        found, digest = row.found, storing.digest(row.found.text)

        def is_same_file(pk: int) -> bool:
            """A corrected file is a new attempt, even if its words are the same."""
            digests = {found.file_digest, self.file_digests[pk]}
            return len(digests - {""}) < 2

        if earlier := list(filter(is_same_file, self.by_author.get((author, digest), []))):
            return earlier[-1]
        if author is None and found.anonymous and not (found.name and row.author):
            file_name = PurePosixPath(found.files[0]).name if found.files else ""
            if (same := self.unsigned.get((file_name, digest))) and is_same_file(same[0]):
                return same.popleft()
        # A known student's essay is taken even if it repeats an example: it is what they handed in.
        listed = row.author is not None and author is not None
        if digest in self.of_other_purpose and len(found.text) > DISTINCTIVE_LENGTH and not listed:
            purpose = "an example" if row.author else "this class's work"
            raise InputError(f"It is already here as {purpose}. Skip it, or undo that import.")
        return None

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
                    f"The grade is {label(found.grade)}, but its criteria add up to "
                    f"{label(value)}. Correct one, or do not read the grade column."
                )
            first = self.grading.setdefault(pk, row) if pk else row
            if (first.found.grade, first.found.traits) != (found.grade, found.traits):
                raise InputError(
                    f"{first.found.place} gives the same essay another grade. Keep one of the two."
                )
            if not self.grades.has(pk, value, by_key):
                row.grade, row.replaces_grade = grades.Entry(value, by_key), pk in self.grades.now
        if self.grades.uploaded.get((pk, Grade.Reason.SECOND), (None,))[0] != found.second_grade:
            row.second_grade = found.second_grade
