"""What a group is given: a grade or ticks and a comment, and its exceptions."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.forms import BoundField

from grading.forms import grade_rows
from grading.forms.review import LONGEST_COMMENT, GradeField
from grading.forms.text import LinesField
from grading.models import AnswerGroup, Grade, Tick
from grading.services.base import answer_keys
from grading.services.marks import grades
from grading.services.marks.answer_groups import deciding, showing
from grading.services.marks.rubric import Rubric

# So many grades fit on an answer's card as buttons.
MOST_ON_A_CARD = 7


class WhichGroupForm(forms.Form):
    group = forms.IntegerField(min_value=1, max_value=2**62)


class GroupForm(forms.Form):
    comment = LinesField(
        label="Comment for each of these students",
        required=False,
        max_length=LONGEST_COMMENT,
        widget=forms.Textarea({"rows": 2, "dir": "auto", "placeholder": "Comment for them all"}),
    )
    keep_comment = forms.BooleanField(label="Save it in the bank", required=False)

    def __init__(self, group: AnswerGroup, cards: Sequence[int], data: Any = None) -> None:
        super().__init__(data, label_suffix="")
        assignment = group.assignment
        self.group, self.cards, self.key = group, cards, answer_keys.of(assignment)
        self.traits = list(assignment.traits.all())
        self.rubric = Rubric.of(assignment, self.traits)
        self.points = self.key.points if self.key and group.by_ticks else []
        scale, is_total = assignment.scale, bool(self.rubric.summed)
        for point in self.points:
            self.fields[f"point_{point.key}"] = forms.BooleanField(required=False)
        # With no suggestion every box starts empty, which must not pass for a zero.
        if self.points and group.suggested is None:
            self.fields["no_point"] = forms.BooleanField(label="None of them", required=False)
        for trait in self.traits:
            field = GradeField(trait.scale, label=trait.name, required=False)
            self.fields[f"trait_{trait.key}"] = field
        if not (is_total or self.points):
            label = "Overall grade" if self.traits else "Grade"
            self.fields["value"] = GradeField(scale, label=label, required=False)
        fits = len(scale.points) <= MOST_ON_A_CARD and not is_total
        self.own_labels = [scale.label(point) for point in scale.points] if fits else []
        for card in cards:
            self.fields[f"out_{card}"] = forms.BooleanField(required=False)
            if fits:
                self.fields[f"own_{card}"] = GradeField(scale, required=False)
        if not self.is_bound:
            self.initial = self._start()

    def _start(self) -> dict[str, Any]:
        """The suggested ticks or, after an undoing, all that had been entered."""
        initial: dict[str, Any] = {}
        before, exceptions = showing.before_undoing(self.group)
        made = self.group.suggested if isinstance(self.group.suggested, list | tuple) else []
        if before:
            made = self.key.made(before.ticks) if self.key else []
            initial |= {"value": before.value, "comment": before.comment, "no_point": not any(made)}
            initial |= {f"trait_{key}": value for key, value in before.traits.items()}
        initial |= {f"point_{p.key}": tick for p, tick in zip(self.points, made, strict=False)}
        for card, own in exceptions.items():
            initial |= {f"out_{card}": True, f"own_{card}": own and own.value}
        return initial

    def rows(self, example: Grade | None) -> list[grade_rows.Row]:
        """Criteria are suggested as they were given to the `example`, a like answer."""
        rows, given = [], example.traits if example else {}
        for trait in self.traits:
            field, suggested = self[f"trait_{trait.key}"], given.get(trait.key)
            described = grade_rows.row(field, trait.scale, suggested, trait)
            plain = grade_rows.row(field, trait.scale, suggested)
            rows.append(plain if described.has_box else described)
        if "value" in self.fields:
            rows.append(grade_rows.row(self["value"], self.rubric.scale, self.group.suggested))
        return rows

    def decision(self) -> deciding.GroupDecision:
        data = self.cleaned_data
        traits = {trait.key: data[f"trait_{trait.key}"] for trait in self.traits}
        own = {card: data.get(f"own_{card}") for card in self.cards}
        entry = grades.Entry(
            value=data.get("value"),
            traits={key: value for key, value in traits.items() if value is not None},
            ticks=self._ticks(),
            comment=data["comment"],
        )
        return deciding.GroupDecision(
            entry,
            taken_out={card for card in self.cards if data[f"out_{card}"]},
            own_grades={card: value for card, value in own.items() if value is not None},
        )

    def clean(self) -> None:
        if self.errors:
            return
        decision = self.decision()
        if not any(decision.entry_for(card) is decision.entry for card in self.cards):
            return
        if "value" in self.fields and self.cleaned_data["value"] is None:
            self.add_error("value", "Choose the grade for these answers.")
        elif self._has_no_ticks_yet():
            self.add_error(None, "Tick the points that these answers make, or “None of them”.")

    def exception_fields(self, card: int) -> tuple[BoundField, BoundField | None]:
        """Whether it is taken out, and its own grade if there is room to choose one."""
        return self[f"out_{card}"], self[f"own_{card}"] if self.own_labels else None

    @property
    def total_of_ticks(self) -> float | None:
        is_ticked = self.points and not self._has_no_ticks_yet()
        return self.key.total(self._ticks()) if self.key and is_ticked else None

    def _has_no_ticks_yet(self) -> bool:
        is_asked = "no_point" in self.fields and not self["no_point"].value()
        return is_asked and Tick.MADE not in self._ticks().values()

    def _ticks(self) -> dict[str, str]:
        return {
            point.key: Tick.MADE if self[f"point_{point.key}"].value() else Tick.MISSING
            for point in self.points
        }
