"""Whether the evidence so far allows a model's scores to be given out."""

from grading.models import Assignment, ModelVersion

Verdict = ModelVersion.Verdict

UNUSABLE = (
    "The suggested grades do not agree with the grades given blind, so they cannot be released."
)


def why_scores_are_barred(assignment: Assignment) -> str:
    """Why the model's scores may not be released in bulk, or nothing if they may."""
    if (model := _in_use(assignment)) is None:
        return "There is no model yet, so only grades given by people can be released."
    if model.verdict == Verdict.NOT_USABLE:
        return UNUSABLE
    if not model.is_measured:
        return "The model has not yet been checked against your latest grades."
    if model.verdict == Verdict.READY:
        return ""
    if not model.more:
        return "The suggested grades are not close enough to yours to be released unread."
    return (
        "There are too few blind grades to release the suggested grades unread. "
        f"Grade {model.more} more essay{'s' * (model.more > 1)} blind."
    )


def is_unusable(assignment: Assignment) -> bool:
    """Whether the verdict is Not usable, so that not even one score may reach a student."""
    model = _in_use(assignment)
    return model is not None and model.verdict == Verdict.NOT_USABLE


def _in_use(assignment: Assignment) -> ModelVersion | None:
    # Read afresh, since any blind grade may have changed its verdict.
    return (
        ModelVersion.objects.filter(pk=assignment.model_id).first() if assignment.model_id else None
    )
