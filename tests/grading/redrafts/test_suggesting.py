"""A revision's suggested grade starts from the grade of the draft before it."""

import pytest
from django.urls import reverse
from django.utils.html import strip_tags

from grading.models import Assignment, Essay
from grading.services.essays import attempts
from grading.services.marks import grades, releases, suggestions
from lsa_core import InputError
from tests.grading.comments.commenting import release
from tests.grading.factories import (
    give_grade,
    instructor_of,
    make_essay,
    make_member,
    run_jobs,
    sample_rows,
    trained_assignment,
)
from tests.grading.redrafts.marked import mark
from tests.grading.roads import signed_in
from tests.harness import marking

pytestmark = pytest.mark.django_db

ONE_MORE = " That is what I found out."
GOOD, OTHER_GOOD = sorted((row["text"] for row in sample_rows()[24:]), key=len, reverse=True)[:2]


def revised(assignment, first, text):
    release(first)
    run_jobs(delayed=True)
    revision = make_essay(assignment, text, first.student.user)
    run_jobs(delayed=True)
    return Essay.objects.get(pk=revision.pk)


def revision_of(text, grade, new_text, **entry):
    assignment = trained_assignment()
    first = make_essay(assignment, text, make_member(assignment.course))
    give_grade(first, grade, **entry)
    return revised(assignment, first, new_text)


def opened(essay):
    return signed_in(instructor_of(essay.assignment)).get(essay.get_absolute_url())


def words(page):
    return " ".join(strip_tags(page.text).split())


def why(essay):
    client = signed_in(instructor_of(essay.assignment))
    return words(client.get(reverse("essay_details", args=[essay.pk])))


def test_one_more_sentence_keeps_the_teachers_grade_though_the_model_would_give_more():
    revision = revision_of(GOOD, 2, GOOD + ONE_MORE)
    page = opened(revision)
    assert revision.assessment.score >= 4
    assert page.context["suggested_grade"] == 2
    assert "Starts from your 2 for attempt 1" in page.text
    assert reverse("release_essay", args=[revision.pk]) not in page.text
    assert "which is not released" not in page.text
    assert "Suggested grade: 2 of 6 Attempt 1 was given2 Change in score" in why(revision)


@pytest.mark.parametrize("graded_first", [True, False])
def test_a_draft_that_was_cut_loses_whenever_the_earlier_one_was_graded(graded_first):
    assignment = trained_assignment()
    Assignment.objects.filter(pk=assignment.pk).update(model_pinned=True)
    first = make_essay(assignment, GOOD, make_member(assignment.course))
    if graded_first:
        give_grade(first, 3)
    revision = make_essay(assignment, GOOD[: len(GOOD) * 2 // 5], first.student.user)
    run_jobs(delayed=True)
    if not graded_first:
        give_grade(first, 3)
    page = opened(revision)
    assert page.context["from_earlier"].gain < -1
    assert page.context["suggested_grade"] < 3 < page.context["essay"].assessment.score


def test_the_models_own_score_is_not_released_for_work_that_a_person_graded():
    revision = revision_of(GOOD, 2, GOOD + ONE_MORE)
    attempts.choose(revision)
    revision.assignment.versions.update(verdict="ready")
    preview = releases.preview(Assignment.objects.get(pk=revision.assignment_id))
    assert (preview.essay_ids, preview.left_out) == ([], [(1, releases.LEFT_OUT["revision"])])
    with pytest.raises(InputError, match="graded an earlier draft"):
        releases.release_one(revision, by=instructor_of(revision.assignment))


def test_a_correction_that_it_starts_from_is_shown_beside_the_released_mark():
    revision = revision_of(GOOD, 2, GOOD + ONE_MORE)
    give_grade(revision.assignment.essays.get(student=revision.student, attempt=1), 3)
    assert "Attempt 1 had 2. Its grade is now 3, which is not released." in words(opened(revision))


def test_a_later_draft_that_it_starts_from_is_shown_beside_the_released_mark():
    second = revision_of(GOOD, 2, GOOD + ONE_MORE)
    give_grade(second, 3)
    third = make_essay(second.assignment, GOOD + ONE_MORE * 2, second.student.user)
    run_jobs(delayed=True)
    assert "Attempt 1 had 2. Attempt 2 was given 3." in words(opened(third))


def test_a_draft_that_is_finished_gains():
    revision = revision_of(GOOD[: len(GOOD) // 2], 2, GOOD)
    assert opened(revision).context["suggested_grade"] > 2


def test_a_new_essay_gets_the_models_own_score():
    revision = revision_of(OTHER_GOOD, 2, GOOD)
    page = opened(revision)
    assert page.context["from_earlier"] is None
    assert page.context["suggested_grade"] == revision.assessment.score


def test_a_grade_that_is_kept_from_the_model_is_no_starting_point():
    revision = revision_of(GOOD, 1, GOOD + ONE_MORE)
    first = revision.assignment.essays.get(student=revision.student, attempt=1)
    grades.set_teaching(first.grade, False, by=instructor_of(revision.assignment))
    assert opened(revision).context["suggested_grade"] == revision.assessment.score


def test_someone_who_marks_blind_is_offered_nothing():
    revision = revision_of(GOOD, 2, GOOD + ONE_MORE)
    suggestions.prefer_blind(instructor_of(revision.assignment), True)
    page = opened(revision)
    assert (page.context["from_earlier"], page.context["suggestion"]) == (None, None)


def test_each_criterion_starts_from_its_own_level():
    assignment, _, _ = marking.class_to_mark([])
    marking.train_by_levels(assignment.pk, marking.sample_examples())
    first = make_essay(assignment, GOOD, make_member(assignment.course))
    levels = dict(zip((trait.key for trait in assignment.traits.all()), (1, 2, 4, 1), strict=True))
    give_grade(first, None, traits=levels)
    page = opened(revised(assignment, first, GOOD + ONE_MORE))
    assert {key: one.value for key, one in page.context["suggestion"].traits.items()} == levels
    assert page.context["suggested_grade"] == page.context["suggestion"].value == 8


def test_each_criterion_gains_as_the_draft_is_finished():
    assignment, _, _ = marking.class_to_mark([])
    marking.train_by_levels(assignment.pk, marking.sample_examples())
    first = make_essay(assignment, GOOD[: len(GOOD) // 3], make_member(assignment.course))
    mark(first, 1)
    suggested = opened(revised(assignment, first, GOOD)).context["suggestion"]
    assert [one.value > 1 for one in suggested.traits.values()] == [True] * 4
