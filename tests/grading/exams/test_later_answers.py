"""An attempt with blanks is graded, and then one with those answers follows."""

import pytest
from django.urls import reverse
from django.utils import timezone

from grading.models import Comment, Grade, Role
from grading.services.essays import attempts
from grading.services.exams import blanks
from grading.services.imports import lifecycle
from grading.services.marks.comments import writing
from grading.services.marks.comments.precedents import Precedents
from grading.services.modelling import model_sources
from tests.grading.exams.sitting import ANSWERS, answers_of, fresh, grade, hand_in, make_exam
from tests.grading.factories import instructor_of, make_member
from tests.grading.importing import bring_in
from tests.grading.roads import signed_in
from tests.lsa_core.files.test_quizzes import ESSAYS, OTHERS, table
from tests.lsa_core.files.test_scripts import NAMES

pytestmark = pytest.mark.django_db


def counting(exam):
    return list(exam.essays.filter(counts=True).order_by("student"))


def graded_in_part_then_completed():
    """The last student left the second question blank in both files."""
    exam = make_exam()
    columns = [("Name", NAMES), (exam.questions[0].prompt, ESSAYS)]
    bring_in(exam, {"part.csv": table(*columns)})
    for script in counting(exam):
        grade(script, 2, comment="Say why.")
    rest = (exam.questions[1].prompt, [*OTHERS[:2], ""])
    return exam, bring_in(exam, {"whole.csv": table(*columns, rest)})


def press(exam, button):
    client, page = signed_in(instructor_of(exam)), reverse("exam_blanks", args=[exam.pk])
    return client.post(page, {button: client.get(page).context["later_token"]}, follow=True)


def test_a_blank_that_a_later_attempt_answers_is_named_and_never_given_zero_in_bulk():
    exam, _ = graded_in_part_then_completed()
    client, page = signed_in(instructor_of(exam)), reverse("exam_blanks", args=[exam.pk])
    assert "2 students have answered in a later attempt" in client.get(page).text
    offered = blanks.waiting(exam, instructor_of(exam)).values_list("pk", flat=True)
    client.post(page, {"token": blanks.token_of(offered)})
    assert [script.mark for script in counting(exam)] == [None, None, 2]
    assert client.get(exam.get_absolute_url()).context["now"].step == "later_answers"
    assert page in client.get(reverse("release", args=[exam.pk])).text


def test_counting_the_later_attempts_keeps_the_grading_done_and_can_be_undone():
    exam, whole = graded_in_part_then_completed()
    press(exam, "count_later")
    assert [script.attempt for script in counting(exam)] == [2, 2, 1]
    first, second = answers_of(counting(exam)[0])
    assert (first.mark, first.grade.comment, second.text) == (2, "Say why.", OTHERS[0])
    assert model_sources.graded_essays(exam.questions[0]).count() == 3
    lifecycle.undo(whole, with_later_grades=True)
    assert [(one.attempt, answers_of(one)[0].mark) for one in counting(exam)] == [(1, 2)] * 3


def test_keeping_the_graded_attempts_lets_their_blanks_be_confirmed():
    exam, _ = graded_in_part_then_completed()
    press(exam, "keep_earlier")
    assert [script.attempt for script in counting(exam)] == [1, 1, 1]
    assert blanks.waiting(exam, instructor_of(exam)).count() == 3


def test_an_attempt_that_came_after_the_list_is_not_counted_with_it():
    exam, _ = graded_in_part_then_completed()
    client, page = signed_in(instructor_of(exam)), reverse("exam_blanks", args=[exam.pk])
    token = client.get(page).context["later_token"]
    hand_in(exam, student=counting(exam)[0].student)
    assert "nothing was changed" in client.post(page, {"count_later": token}, follow=True).text
    assert [script.attempt for script in counting(exam)] == [1, 1, 1]


def test_a_zero_that_was_confirmed_before_the_answer_came_is_named_too():
    exam = make_exam()
    earlier = grade(hand_in(exam, ANSWERS[:1]), 2, 0)
    later = hand_in(exam, student=earlier.student)
    assert blanks.later_attempts(exam, instructor_of(exam)) == {earlier.pk: later.pk}


def test_only_an_unchanged_answer_takes_its_grade_and_comments_to_the_chosen_attempt():
    exam = make_exam()
    earlier = grade(hand_in(exam), 3, 1)
    for answer in answers_of(earlier):
        Comment.objects.create(essay=answer, key="a", start=0, end=3, text="Which?")
    later = hand_in(exam, [ANSWERS[0], "The days are short."], earlier.student)
    for _ in range(2):
        attempts.choose(later)
    assert [(one.mark, one.comments.count()) for one in answers_of(later)] == [(3, 1), (None, 0)]
    assert (fresh(earlier).mark, Grade.objects.count()) == (4, 3)


def test_a_grade_that_was_corrected_stays_so_whichever_attempt_is_chosen():
    exam = make_exam()
    earlier = grade(hand_in(exam), 3, 1)
    later = hand_in(exam, [ANSWERS[0], "The days are short."], earlier.student)
    attempts.choose(later)
    grade(later, 2, 0)
    Grade.objects.update(created_at=timezone.now())  # As a change of scale leaves them.
    for script, marks in ((earlier, [2, 1]), (later, [2, 0]), (earlier, [2, 1])):
        attempts.choose(script)
        assert [answer.mark for answer in answers_of(script)] == marks
    assert Grade.objects.count() == 6


def test_a_comment_that_was_carried_to_another_attempt_teaches_once():
    exam = make_exam()
    teacher, earlier = instructor_of(exam), grade(hand_in(exam), 3, 1)
    commented = answers_of(earlier)[0]
    Comment.objects.create(essay=commented, key="a", start=0, end=3, text="Which?", by=teacher)
    attempts.choose(hand_in(exam, [ANSWERS[0], "The days are short."], earlier.student))
    marked = Precedents(answers_of(hand_in(exam))[0], teacher).latest_first()
    assert [len(each.used) for each in marked if each.same_prompt] == [1]


def test_comments_that_were_edited_deleted_or_added_stay_so_whichever_attempt_is_chosen():
    exam = make_exam()
    teacher, earlier = instructor_of(exam), grade(hand_in(exam), 3, 1)

    def put(script, key, text):
        writing.put(answers_of(script)[0], writing.CommentEntry(0, 3, text, key=key), by=teacher)

    put(earlier, "edited", "Which?")
    put(earlier, "deleted", "Wrong.")
    later = hand_in(exam, [ANSWERS[0], "The days are short."], earlier.student)
    attempts.choose(later)
    put(later, "edited", "Which one?")
    put(later, "added", "Good.")
    writing.remove(answers_of(later)[0], "deleted", by=teacher)
    for script in (earlier, later):
        attempts.choose(script)
        assert [one.text for one in answers_of(script)[0].comments.all()] == ["Which one?", "Good."]


def test_an_assistant_is_asked_which_attempts_count_but_cannot_give_blanks_zero():
    exam, _ = graded_in_part_then_completed()
    client = signed_in(make_member(exam.course, Role.ASSISTANT))
    page = reverse("exam_blanks", args=[exam.pk])
    assert page in client.get(exam.get_absolute_url()).text
    client.post(page, {"count_later": client.get(page).context["later_token"]})
    assert [script.attempt for script in counting(exam)] == [2, 2, 1]
    shown = client.get(page)
    assert "An instructor confirms them" in shown.text
    client.post(page, {"token": shown.context["token"]})
    assert blanks.waiting(exam, instructor_of(exam)).count() == 1
