"""Deleting what was built from essays that are gone: it holds their words."""

from grading.models import Assignment, CourseSpace, Guide, ModelDetail
from grading.services.modelling import feedback, model_sources, retraining, versions


def forget_deleted_essays(assignment: Assignment) -> None:
    """For a locked assignment. What is still needed is built again without them."""
    remaining = set(assignment.essays.values_list("pk", flat=True))
    details = ModelDetail.objects.filter(version__assignment=assignment)
    tainted = [
        version_id
        for version_id, graded, ungraded in details.values_list("pk", "essay_ids", "ungraded_ids")
        if not remaining.issuperset(graded + ungraded)
    ]
    assignment.versions.filter(pk__in=tainted).delete()
    Guide.objects.filter(assignment=assignment).delete()
    feedback.rebuild(assignment)
    forget_search_space(assignment)
    if assignment.model_id in tainted:
        assignment.model = None
        if model_sources.why_not_trainable(assignment):
            versions.retire(assignment)
        else:
            retraining.train_now(assignment)


def forget_search_space(assignment: Assignment) -> None:
    """For a locked assignment. The staff's space is built again when Explore is next opened."""
    CourseSpace.objects.filter(course=assignment.course_id, with_essays=True).delete()
