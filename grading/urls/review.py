from django.urls import include, path

from grading.views import (
    adjustments,
    blind_checks,
    blind_choice,
    corrections,
    dashboard,
    graders,
    marking,
    next_essay,
    originals,
    releases,
    review,
    second_look,
)

of_assignment = [
    path("essays/", dashboard.essays, name="dashboard"),
    path("missing/", dashboard.missing, name="missing"),
    path("copies/", dashboard.copies, name="copies"),
    path("review/", next_essay.review_next, name="review_next"),
    path("grade-next/", next_essay.grade_next, name="grade_next"),
    path("blind-check/", blind_checks.check, name="blind_check"),
    path("second-look/", second_look.doubts, name="second_look"),
    path("total/", marking.total, name="running_total"),
    path("release/", releases.release, name="release"),
    path("withdraw/", releases.withdraw, name="withdraw"),
    path("graders/", graders.share, name="graders"),
    path("dismissals/", corrections.restore, name="restore_dismissal"),
    path("adjust/<int:student_id>/", adjustments.adjust, name="adjustment"),
]
of_essay = [
    path("review/", review.review, name="review"),
    path("corrections/", corrections.essay_corrections, name="essay_corrections"),
    path("blind/", blind_choice.choose, name="choose_blind"),
    path("skip/", marking.skip, name="skip_essay"),
    path("previous/", marking.previous, name="previous_essay"),
    path("details/", marking.details, name="essay_details"),
    path("file/", review.essay_file, name="essay_file"),
    path("original/", originals.original, name="original"),
    path("original/<int:number>/", originals.original_picture, name="original_picture"),
    path("count/", review.choose_attempt, name="choose_attempt"),
    path("delete/", review.delete_essay, name="delete_essay"),
    path("release/", releases.release_essay, name="release_essay"),
    path("withdraw/", releases.withdraw_essay, name="withdraw_essay"),
]
urlpatterns = [
    path("assignments/<int:assignment_id>/", include(of_assignment)),
    path("essays/<int:essay_id>/", include(of_essay)),
    path("copies/<int:copy_id>/", dashboard.near_copy, name="near_copy"),
    path("grades/<int:grade_id>/retract/", review.retract_grade, name="retract_grade"),
    path("grades/<int:grade_id>/keep/", second_look.keep, name="keep_grade"),
    path("grades/<int:grade_id>/teaching/", review.set_teaching, name="set_teaching"),
]
