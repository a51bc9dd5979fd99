"""Which method an assignment is scored by."""

from grading.models import Assignment


def in_effect(assignment: Assignment) -> str:
    neural = assignment.method == Assignment.Method.NEURAL
    return str(Assignment.Method.FULL if neural else assignment.method)
