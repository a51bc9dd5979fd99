"""The key points' part of a grade's form."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django import forms
from django.forms import BoundField

from grading.models import KeyPoint, Tick
from grading.services.base.answer_keys import Key, Ticks
from grading.services.marks.key_points import for_staff
from grading.services.marks.key_points.for_staff import Hint, Panel
from grading.services.marks.running_total import RunningTotal
from lsa_core import InputError

PREFIX = "point_"


@dataclass(frozen=True)
class Choice:
    tick: str
    label: str
    sign: str
    # On the keyboard.
    key: str


OF_A_POINT = (
    Choice(Tick.MADE, "Made", "✓", "y"),
    Choice(Tick.MISSING, "Missing", "–", "n"),
    Choice(Tick.CONTRADICTED, "Contradicted", "✕", "x"),
)
OF_A_MISCONCEPTION = (
    Choice(Tick.MADE, "Says this", "!", "y"),
    Choice(Tick.MISSING, "Does not say this", "–", "n"),
)


@dataclass(frozen=True)
class TickRow:
    point: KeyPoint
    field: BoundField
    hint: Hint | None
    suggested: str
    worth: float

    @property
    def choices(self) -> tuple[Choice, ...]:
        return choices_for(self.point)


def choices_for(point: KeyPoint) -> tuple[Choice, ...]:
    return OF_A_MISCONCEPTION if point.is_misconception else OF_A_POINT


def fields(key: Key) -> dict[str, forms.Field]:
    return {
        PREFIX + point.key: forms.ChoiceField(choices=Tick, label=point.text, required=False)
        for point in key.points
    }


def initial(key: Key, ticks: Ticks) -> dict[str, str]:
    given = (point for point in key.points if point.key in ticks)
    return {PREFIX + p.key: for_staff.as_offered(p, ticks[p.key]).value for p in given}


def rows(form: forms.Form, key: Key, panel: Panel) -> list[TickRow]:
    return [
        TickRow(
            point,
            form[PREFIX + point.key],
            panel.hints.get(point.key),
            panel.offered.get(point.key, ""),
            key.worth_to_graders(point),
        )
        for point in key.points
    ]


def given(key: Key, typed: Mapping[str, Any]) -> dict[str, str]:
    return {p.key: tick for p in key.points if (tick := typed.get(PREFIX + p.key)) in Tick.values}


def total_so_far(key: Key, typed: Mapping[str, Any]) -> RunningTotal:
    """A grade that is given by hand stands, whatever the ticks come to."""
    scale = key.assignment.scale
    with suppress(InputError):
        by_hand = scale.parse(typed.get("value") or "")
        return RunningTotal(scale, by_hand, by_hand, 0)
    return for_staff.running_total(key, given(key, typed))
