"""Whether the evidence so far allows a model's scores to be given out in bulk."""

from grading.models import Assignment, ModelVersion
from grading.services.modelling import spot_checks


def why_scores_are_barred(assignment: Assignment) -> str:
    """Why the model's scores may not be released in bulk, or nothing if they may."""
    model = assignment.model
    if model is None:
        return "There is no model yet, so only grades given by people can be released."
    if model.verdict == ModelVersion.Verdict.NOT_USABLE:
        return "This model does not agree with your grades well enough to release its scores."
    if spot_checks.is_against_model(assignment):
        return (
            "The spot check's grades do not agree with this model well enough to release its "
            "scores. Check more essays, or grade the rest yourself."
        )
    if model.verdict == ModelVersion.Verdict.UNPROVEN and not spot_checks.is_complete(assignment):
        return (
            "This model is unproven. Grade a spot check of "
            f"{spot_checks.SIZE} random essays before you release its scores."
        )
    return ""
