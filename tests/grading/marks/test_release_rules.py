"""What may be released, and that a release or its withdrawal reaches no other mark."""

import pytest

from grading.models import Essay, Grade, NearCopy, Pick, Release, State
from grading.services.base import essay_state
from grading.services.essays import adjustments, review_requests
from grading.services.marks import releases
from lsa_core import InputError
from tests.grading import factories
from tests.grading.exams import sitting
from tests.grading.exams.sitting import fresh
from tests.grading.factories import give_grade, instructor_of, make_assignment, make_essay
from tests.grading.marks.test_releases import release_all, scored_class

pytestmark = pytest.mark.django_db


def release(essay):
    return releases.release_one(essay, by=instructor_of(essay.assignment))


def withdraw(essay):
    return releases.withdraw(essay.assignment, [essay.pk], by=instructor_of(essay.assignment))


def excuse(essay):
    by = instructor_of(essay.assignment)
    adjustments.adjust(essay.assignment, essay.student, by=by, excused=True)


def graded(assignment, **fields):
    give_grade(essay := make_essay(assignment, **fields), 4)
    return essay


def draw_for_a_blind_check(essay):
    Pick.objects.create(essay=essay, reason=Grade.Reason.SPOT_CHECK)
    essay_state.refresh(essay.assignment)


def assert_refused(essay, words):
    with pytest.raises(InputError, match=words):
        release(essay)
    assert not essay.releases.exists()


def test_each_essay_that_has_no_mark_to_give_is_refused_for_its_own_reason():
    assignment = make_assignment()
    assert_refused(graded(assignment, student=None), "no student")
    assert_refused(make_essay(assignment), "no grade or suggested grade")
    excuse(excused := graded(assignment))
    assert_refused(excused, "excused")
    draw_for_a_blind_check(drawn := make_essay(assignment))
    assert_refused(drawn, "without seeing a suggestion")
    give_grade(drawn, 2)
    assert release(drawn).value == 2


def test_an_excused_students_exam_is_refused_as_excused():
    excuse(script := sitting.grade(sitting.hand_in(sitting.make_exam()), 3, 2))
    assert_refused(script, "excused")


def test_both_essays_of_a_copy_are_held_and_go_out_only_with_a_persons_grade():
    assignment = make_assignment()
    first, second, other = (make_essay(assignment) for _ in range(3))
    NearCopy.objects.create(first=first, second=second, share=1)
    essay_state.refresh(assignment)
    assert [fresh(each).held for each in (first, second, other)] == [True, True, False]
    assert_refused(second, "held")
    give_grade(second, 1)
    assert release(second).value == 1


def test_a_model_that_became_unusable_releases_no_new_score_and_takes_none_back():
    assignment, (out, scored, marked) = scored_class()
    given = release(out)
    assignment.versions.update(verdict="not_usable")
    assert_refused(scored, "your own grade")
    assert release(out) == given
    give_grade(marked, 2)
    assert release(marked).value == 2


def test_only_the_same_students_earlier_grade_here_keeps_a_revisions_score_back():
    assignment, (revised, other) = scored_class(2)
    give_grade(revised, 3)
    elsewhere = make_assignment(assignment.course)
    graded(elsewhere, student=other.student)
    drafts = [make_essay(assignment, one.text, student=one.student) for one in (revised, other)]
    factories.run_jobs()
    assert_refused(drafts[0], "earlier draft")
    assert release(drafts[1]).automatic
    give_grade(drafts[0], 5)
    assert release(drafts[0]).value == 5


def test_releasing_again_gives_a_new_mark_only_if_there_is_one():
    first = release(essay := graded(make_assignment()))
    assert release(essay) == first
    give_grade(essay, 5)
    assert (release(essay).value, essay.releases.count()) == (5, 2)


def test_withdrawing_one_mark_leaves_the_others_and_the_record_of_earlier_withdrawals():
    assignment = make_assignment()
    own, classmate, elsewhere = graded(assignment), graded(assignment), graded(make_assignment())
    first, *others = map(release, (own, classmate, elsewhere))
    assert [withdraw(own), withdraw(own)] == [1, 0]
    first.refresh_from_db()
    release(own)
    withdraw(own)
    assert Release.objects.get(pk=first.pk).withdrawn_at == first.withdrawn_at
    assert set(Release.objects.filter(withdrawn_at=None)) == set(others)


def test_withdrawing_one_script_takes_back_its_answers_and_no_others():
    exam = sitting.make_exam()
    own, other = (sitting.grade(sitting.hand_in(exam), 3, 2) for _ in range(2))
    release_all(exam)
    withdraw(own)
    standing = Essay.objects.filter(releases__isnull=False, releases__withdrawn_at=None)
    assert set(standing) == {other, *other.answers.all()}


def test_a_score_stands_still_while_it_is_out_and_follows_the_model_once_withdrawn():
    assignment, (out, other) = scored_class(2)
    assignment.essays.filter(student__isnull=False).update(needs_score=True)
    release(out)
    assert [fresh(each).needs_score for each in (out, other)] == [False, True]
    factories.add_examples(assignment, factories.sample_rows()[-2:])
    factories.run_jobs(delayed=True)
    assert fresh(out).assessment.model != fresh(other).assessment.model
    withdraw(out)
    factories.run_jobs()
    assert fresh(out).assessment.model == fresh(other).assessment.model


def test_a_token_is_taken_for_a_second_press_only_while_its_marks_are_out():
    assignment, other = make_assignment(), make_assignment()
    essay, by = graded(assignment), instructor_of(assignment)
    token = release_all(assignment).token
    release(graded(assignment))
    assert releases.release_all(assignment, token=token, by=by).essay_ids == [essay.pk]
    for wrong_place, wrong_token in ((other, token), (assignment, ""), (assignment, "unknown")):
        with pytest.raises(InputError, match="nothing was released"):
            releases.release_all(wrong_place, token=wrong_token, by=by)
    withdraw(essay)
    give_grade(essay, 5)
    with pytest.raises(InputError, match="nothing was released"):
        releases.release_all(assignment, token=token, by=by)


def test_a_request_or_a_blind_check_sets_aside_its_own_essay_until_it_is_graded():
    assignment = make_assignment()
    asked, drawn, picked = graded(assignment), make_essay(assignment), make_essay(assignment)
    release(asked)
    review_requests.ask(fresh(asked), "Why?")
    Pick.objects.create(essay=picked, reason=Grade.Reason.PICKED)
    draw_for_a_blind_check(drawn)
    assert [fresh(each).blind for each in (asked, drawn, picked)] == [True, True, False]
    assert [fresh(each).state for each in (asked, picked)] == [State.REQUESTED, State.WAITING]
    reasons = [give_grade(each, 5, reply="Looked again.").reason for each in (asked, drawn, picked)]
    assert reasons == [Grade.Reason.REQUEST, Grade.Reason.SPOT_CHECK, Grade.Reason.REVIEW]
    assert not assignment.essays.filter(blind=True).exists()


def test_an_exams_bulk_release_gives_the_scripts_that_count_and_says_why_it_left_others():
    exam = sitting.make_exam()
    ready, excused, asked = (sitting.grade(sitting.hand_in(exam), 3, 2) for _ in range(3))
    sitting.hand_in(exam, student=ready.student)
    sitting.grade(sitting.hand_in(exam), 3)
    excuse(excused)
    release(asked)
    review_requests.ask(sitting.answers_of(asked)[0], "Why?")
    assert releases.preview(exam, only_outdated=True).essay_ids == []
    done = release_all(exam)
    assert done.essay_ids == [ready.pk]
    assert sorted(done.left_out) == [
        (1, "excused"),
        (1, "waiting for a grade on question 2"),
        (1, "waiting for an answer to the student's request"),
    ]


def test_a_reply_about_one_answer_does_not_take_anothers_new_grade_out_with_it():
    release(script := sitting.grade(sitting.hand_in(sitting.make_exam()), 1, 1))
    first, second = sitting.answers_of(script)
    review_requests.ask(first, "Why?")
    give_grade(second, 2)
    give_grade(first, 3, reply="Looked again.")
    assert fresh(script).release.value == 2
    assert release(script).value == 5
