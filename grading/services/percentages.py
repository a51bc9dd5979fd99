"""A mark as a share of full marks, which is how a platform's gradebook takes it."""

from collections.abc import Mapping

from grading.models import Assignment
from lsa_core import InputError

# Only what the form starts from: nothing is sent until the instructor has confirmed it.
USUAL_LETTERS = {"A": 95, "B": 85, "C": 75, "D": 65, "E": 55, "F": 50}
USUAL_SIGNS = {"": 0, "+": 3, "-": -3}


def are_known(assignment: Assignment) -> bool:
    return set(assignment.scale_labels) <= set(assignment.label_percentages)


def share_of_full_marks(assignment: Assignment, mark: float) -> float:
    scale = assignment.scale
    if not are_known(assignment):
        raise InputError(
            "A gradebook takes points. Say what each grade of this scale is worth, "
            "on the assignment's Export page."
        )
    if scale.labels:
        return float(assignment.label_percentages[scale.label(mark)]) / 100
    if scale.low < 0:
        raise InputError("A scale that goes below zero cannot be turned into a gradebook's points.")
    return mark / scale.high


def suggested(assignment: Assignment, label: str) -> float | None:
    if label in assignment.label_percentages:
        return float(assignment.label_percentages[label])
    letter, sign = label[:1].upper(), label[1:].replace("−", "-")
    if letter in USUAL_LETTERS and sign in USUAL_SIGNS:
        return USUAL_LETTERS[letter] + USUAL_SIGNS[sign]
    return None


def confirm(assignment: Assignment, percentages: Mapping[str, float]) -> None:
    in_order = [percentages[label] for label in assignment.scale_labels]
    if in_order != sorted(in_order):
        raise InputError("A higher grade cannot be worth less than a lower one.")
    assignment.label_percentages = dict(percentages)
    assignment.save(update_fields=["label_percentages"])
