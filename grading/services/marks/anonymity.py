"""An essay without the names that are written in it."""

from collections.abc import Callable, Iterable
from typing import Any

from django.db.models import QuerySet

from grading.models import Course, Essay, Student, User
from grading.services.marks import names_in_text
from grading.services.marks.names_in_text import Names
from lsa_core.screening import boilerplate
from lsa_core.screening.flags import Reason
from lsa_core.text.sentences import Span

Place = tuple[int, int, str]


def hidden_names(essay: Essay) -> list[dict[str, Any]]:
    """What staff do not see while names are hidden, and never see in a copy of an essay."""
    return [
        {"start": start, "end": end, "shown": f"[{what} hidden]", "kind": "uncounted"}
        for start, end, what in _hidden(essay)
    ]


def text_shown(essay: Essay) -> str:
    return _replaced(essay.text, _hidden(essay), heading="[heading hidden]", name="[name hidden]")


def position_shown(essay: Essay) -> Callable[[int], int]:
    """From a position in the essay's text to the same one in `text_shown`."""
    last_first = hidden_names(essay)[::-1]

    def moved(position: int) -> int:
        for hidden in last_first:
            if position > hidden["start"]:
                position = hidden["start"] + len(hidden["shown"]) + max(0, position - hidden["end"])
        return position

    return moved


def searchable_text(essay: Essay) -> str:
    """Finding an essay by a hidden name would give its author away."""
    return _replaced(essay.text, _hidden(essay), heading="\n", name="\n")


def found_only_by_hidden_words(matches: QuerySet[Essay], search: str) -> list[int]:
    sought = search.casefold()
    return [
        essay.pk
        for essay in with_authors(matches).iterator(chunk_size=500)
        if sought not in searchable_text(essay).casefold()
    ]


def with_authors(essays: QuerySet[Essay]) -> QuerySet[Essay]:
    """All that this module reads of many essays, in a few queries."""
    authors = ("student__user", "original_author__user", "partners__user")
    return essays.prefetch_related("assignment", "signatures", *authors)


def names_of(students: Iterable[Student], *more: str) -> Names:
    return Names([*more, *(name for student in students for name in _names(student))])


def own_names(essay: Essay) -> Names:
    return names_of(_authors(essay), *(signature.name for signature in essay.signatures.all()))


def everyone_in(course: Course) -> Names:
    students = course.students.select_related("user")
    members = User.objects.filter(memberships__course=course).values_list("name", flat=True)
    return Names([*(name for student in students for name in _names(student)), *members])


def text_to_copy(essay: Essay, others: Names) -> str:
    """For another class's staff: with no heading, and with classmates' whole names out too."""
    return _replaced(essay.text, _places(essay, others), heading="", name="[name]").strip()


def without(text: str, names: Iterable[Span]) -> str:
    return _replaced(text, _merged((start, end, "name") for start, end in names), name="[name]")


def _hidden(essay: Essay) -> list[Place]:
    return _places(essay) if essay.assignment.hide_names or essay.original_author_id else []


def _places(essay: Essay, others: Names | None = None) -> list[Place]:
    text = essay.text
    authors, own = _authors(essay), own_names(essay)
    spans = [
        *own.whole(text),
        *own.single(text, names_in_text.words_of(essay.assignment.prompt)),
        *names_in_text.identifiers(text, (each for author in authors for each in _ids(author))),
        *(others.whole(text) if others else ()),
    ]
    _, flags = boilerplate.body(text)
    headings = [
        (flag.start or 0, flag.end or 0, "heading")
        for flag in flags
        if flag.reason == Reason.NAME_BLOCK
    ]
    return _merged([*headings, *((start, end, "name") for start, end in spans)])


def _authors(essay: Essay) -> list[Student]:
    return list(filter(None, (essay.student, essay.original_author, *essay.partners.all())))


def _names(student: Student) -> list[str]:
    of_account = [student.user.name, *student.user.former_names] if student.user else []
    return [student.name, *student.other_names, *of_account]


def _ids(student: Student) -> list[str]:
    others = (identifier for _, identifier in student.other_ids)
    return [student.external_id, *others, student.email, student.user.email if student.user else ""]


def _merged(places: Iterable[Place]) -> list[Place]:
    merged: list[Place] = []
    for start, end, what in sorted(places, key=lambda place: (place[0], -place[1])):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]), merged[-1][2])
        else:
            merged.append((start, end, what))
    return merged


def _replaced(text: str, places: list[Place], **stand_ins: str) -> str:
    parts, position = [], 0
    for start, end, what in places:
        parts += [text[position:start], stand_ins[what]]
        position = end
    return "".join([*parts, text[position:]])
