"""A mark as a percentage of full marks, which is how a platform's gradebook takes it."""

from collections.abc import Mapping

from grading.models import Assignment
from grading.services.base import grade_return
from lsa_core import InputError

# Only what the form starts from: nothing is sent until the instructor has confirmed it.
USUAL_LETTERS = {"A": 95, "B": 85, "C": 75, "D": 65, "E": 55, "F": 50}
USUAL_SIGNS = {"": 0, "+": 3, "-": -3}


def are_known(assignment: Assignment) -> bool:
    return set(assignment.scale_labels) <= set(assignment.label_percents)


def of(assignment: Assignment, mark: float) -> float:
    """A number is taken over the scale's top, so 3 on a scale of 1 to 4 is 75."""
    scale = assignment.scale
    if not are_known(assignment):
        raise InputError(
            "A gradebook takes points. Say what each grade of this scale is worth, "
            "on the assignment's Export page."
        )
    if scale.labels:
        return float(assignment.label_percents[scale.label(mark)])
    # Gradebooks take no negative points.
    floor = min(scale.low, 0)
    return 100 * (mark - floor) / (scale.high - floor)


def suggested(assignment: Assignment, label: str) -> float | None:
    if label in assignment.label_percents:
        return float(assignment.label_percents[label])
    return usual(label)


def usual(label: str) -> float | None:
    letter, sign = label[:1].upper(), label[1:].replace("−", "-")
    if letter in USUAL_LETTERS and sign in USUAL_SIGNS:
        return USUAL_LETTERS[letter] + USUAL_SIGNS[sign]
    return None


def confirm(assignment: Assignment, percents: Mapping[str, float]) -> None:
    in_order = [percents[label] for label in assignment.scale_labels]
    if in_order != sorted(in_order):
        raise InputError("A higher grade cannot stand for a lower percentage.")
    assignment.label_percents = dict(percents)
    assignment.save(update_fields=["label_percents"])
    grade_return.request(assignment)
