"""The marked essays from which comments are suggested, in the form that the engine takes them.

They are looked up each time, so what is deleted or erased teaches nothing from then on.
"""

import hashlib
from collections import OrderedDict, defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from threading import Lock
from typing import Any, NamedTuple

from django.db.models import Max, Q, QuerySet

from grading import access
from grading.models import (
    Assignment,
    Comment,
    DismissedSuggestion,
    Essay,
    Grade,
    Proofreading,
    User,
)
from grading.services.modelling import kept_readings
from grading.services.modelling.methods import language_of
from lsa_core.commenting.history import MOST_TEXTS, Marked, how_many_teach
from lsa_core.commenting.texts import Text
from lsa_core.proofreading.correction import Correction
from lsa_core.proofreading.reading import Reading
from lsa_core.text.sentences import Span

# Until someone has marked this many here, colleagues' essays and earlier assignments teach too.
ENOUGH_OF_ONES_OWN = 10
MOST_BORROWED = 30
_MOST_KEPT_WORDS = 100_000

# Preparing a text costs more than suggesting from it, and the next essay needs nearly the same.
_kept: OrderedDict[tuple[object, ...], Text] = OrderedDict()
_keeping = Lock()


class CommentText(NamedTuple):
    text: str
    saved_id: int | None


def name_of(text: str) -> str:
    """What makes two comments the same one, whatever their capitals, spacing and final stop.

    It is a digest, so that a dismissal can store it without the comment's words.
    """
    plain = " ".join(text.casefold().split()).rstrip(".!")
    return hashlib.sha256(plain.encode()).hexdigest()


class Precedents:
    """What this person may learn from for this essay. Comments go by `name_of` their words."""

    def __init__(self, essay: Essay, viewer: User) -> None:
        self._essay = essay
        self._rows = _latest_marked(essay, viewer)
        self.wordings: dict[str, CommentText] = {}
        self._used: dict[int, dict[str, list[Span]]] = defaultdict(dict)
        self._dismissed: dict[int, dict[str, list[Span]]] = defaultdict(dict)
        if self._rows:
            self._read_comments([essay.pk, *(row.pk for row in self._rows)], viewer)

    def target(self, corrections: Sequence[Correction]) -> Marked:
        essay, language = self._essay, language_of(self._essay.assignment)
        text = Text(essay.text, language, _readings([essay.pk]).get(essay.pk), corrections)
        return Marked(text, self._used[essay.pk], self._dismissed[essay.pk])

    def latest_first(self) -> list[Marked]:
        texts, here = _texts(self._rows), self._essay.assignment_id
        return [
            Marked(text, self._used[row.pk], self._dismissed[row.pk], row.assignment == here)
            for row in self._rows
            if (text := texts.get(row.pk))
        ]

    def _read_comments(self, essay_ids: list[int], viewer: User) -> None:
        course, names = self._essay.assignment.course_id, {}
        usable = access.saved_comments_usable_by(viewer).filter(course=course)
        in_bank = {}
        for pk, text in usable.values_list("pk", "text"):
            names[pk] = name_of(text)
            in_bank[names[pk]] = CommentText(text, pk)
        typed = Q(saved=None, by=viewer, teaches=True)
        comments = Comment.objects.filter(typed | Q(saved__in=usable), essay__in=essay_ids)
        columns = "essay", "start", "end", "saved"
        for essay_id, start, end, saved, text in comments.values_list(*columns, "text"):
            name = names.get(saved) or name_of(text)
            self.wordings[name] = in_bank.get(name) or CommentText(text, None)
            self._used[essay_id].setdefault(name, []).append((start, end))
        dismissals = DismissedSuggestion.objects.filter(essay__in=essay_ids)
        for essay_id, start, end, saved, wording in dismissals.values_list(*columns, "wording"):
            self._dismissed[essay_id].setdefault(names.get(saved, wording), []).append((start, end))


def _latest_marked(essay: Essay, viewer: User) -> list[Any]:
    here = Q(essay__assignment=essay.assignment_id)
    ids = _marked_ids(here & Q(by=viewer), essay, MOST_TEXTS)
    if len(ids) < ENOUGH_OF_ONES_OWN:
        ids += _marked_ids(here & ~Q(by=viewer), essay, MOST_BORROWED)
        elsewhere = Q(essay__assignment__course=essay.assignment.course_id, by=viewer) & ~here
        ids += _marked_ids(elsewhere, essay, MOST_BORROWED)
    found = access.essays_staffed_by(viewer).filter(pk__in=ids)
    columns = (
        *("pk", "assignment", "word_count", "digest", "student", "script"),
        *("assignment__language", "assignment__detected_language", "reading__reader_version"),
        *("proofreading__extent", "proofreading__inputs_digest"),
    )
    by_id = {row.pk: row for row in found.values_list(*columns, named=True)}
    # An answer that is the same in two attempts at an exam was marked once.
    distinct: dict[object, Any] = {}
    for row in (by_id[pk] for pk in ids if pk in by_id):
        distinct.setdefault(
            (row.assignment, row.student, row.digest) if row.script else row.pk, row
        )
    rows = list(distinct.values())
    return rows[: how_many_teach([row.word_count for row in rows])]


def _marked_ids(which: Q, but: Essay, most: int) -> list[int]:
    """The latest first. An essay that was graded with no comment shows where none belongs."""
    by_hand = Grade.objects.exclude(reason__in=Grade.FROM_FILES).filter(carried="")
    sources: list[QuerySet[Any]] = [Comment.objects.all(), DismissedSuggestion.objects.all()]
    touched: dict[int, datetime] = {}
    for source in (*sources, by_hand.filter(retracted_at=None)):
        by_essay = source.filter(which).exclude(essay=but).values_list("essay")
        for pk, at in by_essay.annotate(at=Max("created_at")).order_by("-at")[:most]:
            touched[pk] = max(at, touched.get(pk, at))
    return sorted(touched, key=lambda pk: (touched[pk], pk), reverse=True)[:most]


def _texts(rows: Sequence[Any]) -> dict[int, Text]:
    # The whole row is the cache's key, since it has all that a prepared text depends on.
    with _keeping:
        texts = {row.pk: _kept[row] for row in rows if row in _kept}
    if missing := {row.pk: row for row in rows if row.pk not in texts}:
        readings = _readings(missing)
        checked = Proofreading.objects.in_bulk(missing)
        assignments = Assignment.objects.in_bulk({row.assignment for row in missing.values()})
        for pk, text in Essay.objects.filter(pk__in=missing).values_list("pk", "text"):
            language = language_of(assignments[missing[pk].assignment])
            corrections = checked[pk].corrections if pk in checked else ()
            texts[pk] = Text(text, language, readings.get(pk), corrections)
    with _keeping:
        for row in rows:
            if row.pk in texts:
                _kept[row] = texts[row.pk]
                _kept.move_to_end(row)
        words = sum(map(_size, _kept.values()))
        while words > _MOST_KEPT_WORDS:
            words -= _size(_kept.popitem(last=False)[1])
    return texts


def _size(text: Text) -> int:
    # In words' worth of memory. The 50 is for the vectors that even a text of one word has.
    return len(text.tokens) + 50


def _readings(essay_ids: Collection[int]) -> dict[int, Reading]:
    stored = kept_readings.current().filter(essay__in=essay_ids).values_list("essay", "data")
    return {pk: Reading.from_bytes(bytes(data)) for pk, data in stored}
