"""A grade's form as the marking page draws it: a row for each criterion, of levels to press."""

import json
import re
from dataclasses import dataclass

from django.forms import BoundField

from grading.models import Trait
from lsa_core.scale import Scale
from lsa_core.scoring.levels import level_at

MOST_BUTTONS = 13
# More descriptions than this are too narrow to read side by side.
MOST_ABREAST = 6
# A number or a letter grade, which is chosen by typing it.
TYPABLE = re.compile(r"-?\d+(\.\d+)?|[a-f][+*-]?")


@dataclass(frozen=True)
class Button:
    # The grade that it gives, and the grades that light it up: several, if it is a band.
    label: str
    covers: list[str]
    # Its points as shown, such as "9–10".
    heading: str
    name: str = ""
    description: str = ""
    keys: str = ""

    @property
    def covers_json(self) -> str:
        return json.dumps(self.covers)

    @property
    def keys_differ(self) -> bool:
        return bool(self.keys) and self.keys != _typed(self.label)


@dataclass(frozen=True)
class Row:
    field: BoundField
    scale: Scale
    # None for the overall grade.
    trait: Trait | None
    comment: BoundField | None
    suggested: str
    buttons: list[Button]
    # The grade is typed in a box, which the buttons only fill in.
    has_box: bool

    @property
    def is_described(self) -> bool:
        return any(button.name or button.description for button in self.buttons)

    @property
    def labels_json(self) -> str:
        return json.dumps([_typed(label) for label in _labels(self.scale)])


def row(
    field: BoundField,
    scale: Scale,
    suggested: float | None,
    trait: Trait | None = None,
    comment: BoundField | None = None,
) -> Row:
    labels = _labels(scale)
    points = dict(zip(labels, scale.points.tolist(), strict=True))
    levels = trait.rubric_levels if trait and (trait.levels or trait.level_names) else []
    one_each = len(levels) in (0, len(labels))
    has_box = len(labels) > (MOST_BUTTONS if one_each else MOST_ABREAST)
    buttons = []
    if has_box:
        for level in reversed(levels):
            covers = [label for label, at in points.items() if level.low <= at <= level.high]
            buttons.append(Button(level.label, covers, level.points, level.name, level.description))
    else:
        for (label, at), keys in zip(points.items(), _keys(labels), strict=True):
            found = level_at(levels, at)
            name, description = (found.name, found.description) if found else ("", "")
            buttons.append(Button(label, [label], label, name * (name != label), description, keys))
    label = "" if suggested is None else scale.label(suggested)
    return Row(field, scale, trait, comment, label, buttons, has_box)


def _labels(scale: Scale) -> list[str]:
    return list(scale.labels) or [scale.label(point) for point in scale.points]


def _typed(label: str) -> str:
    return label.lower().replace("−", "-").replace("–", "-").replace(",", ".")


def _keys(labels: list[str]) -> list[str]:
    """Words such as "Secure" go by their place, from 1 for the lowest."""
    typed = [_typed(label) for label in labels]
    if all(TYPABLE.fullmatch(one) for one in typed):
        return typed
    return [str(place) for place in range(1, len(labels) + 1)]
