"""An answer key while it is being written. Nothing of it is stored until it is saved."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Self

from django.http import QueryDict

from grading.models import Assignment
from grading.services.assignments import key_editing
from grading.services.assignments.key_editing import EditedKey, EditedPoint
from grading.services.base import answer_keys
from grading.services.modelling import methods
from lsa_core import InputError, limits
from lsa_core.files.documents.paragraphs import printable
from lsa_core.key_points import proposing
from lsa_core.scale import Scale

CAPPED, UNCAPPED, MISCONCEPTION = "point", "uncapped", "misconception"
KINDS = {
    CAPPED: "Earns marks",
    UNCAPPED: "Earns marks beyond the cap",
    MISCONCEPTION: "Misconception: costs marks",
}
COLUMNS = ("id", "text", "others", "worth", "kind")


@dataclass
class PointRow:
    """As typed."""

    id: str = ""
    text: str = ""
    others: str = ""
    worth: str = "1"
    kind: str = CAPPED

    @classmethod
    def of(cls, point: EditedPoint) -> Self:
        kind = MISCONCEPTION if point.worth < 0 else CAPPED if point.capped else UNCAPPED
        others = "\n".join(point.other_wordings)
        return cls(str(point.id), point.text, others, f"{abs(point.worth):g}", kind)

    @property
    def is_blank(self) -> bool:
        return not (self.id or self.text.strip() or self.others.strip())

    def point(self, number: int) -> EditedPoint:
        try:
            worth = float(self.worth.replace(",", "."))
        except ValueError:
            raise InputError(f"The marks of key point {number} must be a number.") from None
        return EditedPoint(
            self.text,
            -abs(worth) if self.kind == MISCONCEPTION else worth,
            self.others.splitlines(),
            capped=self.kind != UNCAPPED,
            id=_whole_number(self.id),
        )


@dataclass
class KeyEditor:
    assignment: Assignment
    rows: list[PointRow] = field(default_factory=list)
    cap: str = ""
    sets_grade: bool = True
    shared: bool = False
    fit_scale: bool = False
    model_answer: str = ""
    last_seen: str = ""
    # The place of the row that takes the keyboard.
    focus: int | None = None

    @classmethod
    def stored(cls, assignment: Assignment) -> Self:
        key, scale = answer_keys.of(assignment), assignment.scale
        draft = EditedKey.of(key)
        counts_marks = (
            key and not scale.labels and (scale.low, scale.high) == (0, key.scheme.full_marks)
        )
        return cls(
            assignment,
            rows=list(map(PointRow.of, draft.points)) or [PointRow()],
            cap=str(draft.cap or ""),
            sets_grade=draft.sets_grade,
            shared=draft.shared,
            # A scale cannot change under marks that students have been given.
            fit_scale=bool(counts_marks) and not assignment.essays.exclude(release=None).exists(),
            model_answer=draft.model_answer,
            last_seen=key_editing.version_of(key),
        )

    @classmethod
    def sent(cls, assignment: Assignment, data: QueryDict) -> Self:
        columns = (map(printable, data.getlist(name)) for name in COLUMNS)
        return cls(
            assignment,
            rows=[PointRow(*typed) for typed in zip(*columns, strict=False)],
            cap=printable(data.get("cap", "")),
            sets_grade="sets_grade" in data,
            shared="shared" in data,
            fit_scale="fit_scale" in data,
            model_answer=printable(data.get("model_answer", "")),
            last_seen=printable(data.get("last_seen", "")),
        )

    def draft(self) -> EditedKey:
        if self.cap and _whole_number(self.cap) is None:
            raise InputError("The cap must be a whole number. Leave it empty if all points count.")
        written = [row for row in self.rows if not row.is_blank]
        points = [row.point(number) for number, row in enumerate(written, 1)]
        cap = _whole_number(self.cap)
        return EditedKey(
            points, cap, self.sets_grade, self.shared, self.model_answer, self.fit_scale
        )

    @property
    def has_only_a_model_answer(self) -> bool:
        """A first key with no point would save nothing, and lose what was pasted."""
        is_empty = not self.assignment.has_key_points and all(row.is_blank for row in self.rows)
        return is_empty and bool(self.model_answer)

    @property
    def full_marks(self) -> float | None:
        with suppress(InputError):
            return self.draft().scheme.full_marks
        return None

    @property
    def new_scale(self) -> Scale | None:
        """The scale that saving would give the assignment, if that is another."""
        with suppress(InputError):
            scale = key_editing.scale_for(self.assignment, self.draft())
            return None if scale == self.assignment.scale else scale
        return None

    @property
    def advised_rows(self) -> list[tuple[PointRow, str, bool]]:
        """Each with any advice on its wording, and whether it can be split."""
        language = methods.language_of(self.assignment)
        texts = [row.text[: limits.KEY_POINT_CHARACTERS] for row in self.rows]
        return [
            (row, proposing.advice(text, language), len(proposing.ideas(text, language)) > 1)
            for row, text in zip(self.rows, texts, strict=True)
        ]

    def drop_blank_rows(self) -> None:
        self.rows = [row for row in self.rows if not row.is_blank]

    def catch_up(self) -> None:
        """They have been told of another's change, so saving again is a choice."""
        key = answer_keys.of(self.assignment)
        present = {point.key for point in key.points} if key else set()
        self.rows = [row if row.id in present else replace(row, id="") for row in self.rows]
        self.last_seen = key_editing.version_of(key)

    def add(self, kind: str) -> None:
        self._put(len(self.rows), [PointRow(kind=kind)])

    def remove(self, at: int) -> None:
        del self.rows[at]
        self.focus = min(at, len(self.rows) - 1)

    def move_up(self, at: int) -> None:
        self.focus = max(at - 1, 0)
        self.rows.insert(self.focus, self.rows.pop(at))

    def split(self, at: int) -> None:
        """The parts are new points: a tick for the whole says too little about each."""
        whole, language = self.rows[at], methods.language_of(self.assignment)
        ideas = proposing.ideas(whole.text[: limits.KEY_POINT_CHARACTERS], language)
        if len(ideas) > 1:
            share = abs(whole.point(at + 1).worth) / len(ideas)
            worth = f"{share:g}" if (2 * share).is_integer() else whole.worth
            parts = [PointRow(text=idea, worth=worth, kind=whole.kind) for idea in ideas]
            parts[0].others = whole.others
            self._put(at, parts, in_place_of=1)

    def propose(self) -> int:
        """Add a point for each idea of the model answer that is not here. Returns how many."""
        if not self.model_answer:
            raise InputError("Paste a model answer first, and points are proposed from it.")
        proposed = proposing.propose_key(self.model_answer, self.assignment.language or None)
        self.drop_blank_rows()
        present = {row.text.casefold() for row in self.rows}
        new = [
            PointRow(text=one.text, worth=f"{one.worth:g}", kind=CAPPED if one.capped else UNCAPPED)
            for one in proposed.points
            if one.text.casefold() not in present
        ]
        self._put(len(self.rows), new)
        if new and proposed.cap and not self.cap:
            self.cap = str(proposed.cap)
        return len(new)

    def _put(self, at: int, rows: list[PointRow], in_place_of: int = 0) -> None:
        if len(self.rows) + len(rows) - in_place_of > limits.KEY_POINTS:
            raise InputError(f"A key can have up to {limits.KEY_POINTS} points. Remove some first.")
        self.rows[at : at + in_place_of], self.focus = rows, at


def _whole_number(typed: str) -> int | None:
    return int(typed) if typed.isdecimal() and len(typed) < 10 else None
