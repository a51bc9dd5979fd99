import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from grading.models import DismissedSuggestion, Student
from grading.services.marks.comments import bank, precedents, suggested, writing
from grading.services.privacy import erasure
from tests.grading.comments.commenting import comment, release, seen_by
from tests.grading.factories import give_grade, make_assignment, make_essay, make_member
from tests.grading.roads import signed_in

ADVICE = "Find a stronger word."
TEXT = "🌍 Maria Sample thinks that summer is very warm. Winter is not."


@pytest.fixture
def essay(assignment, student):
    return make_essay(assignment, TEXT, student)


@pytest.fixture
def saved(assignment, teacher):
    return bank.save(assignment.course, ADVICE, by=teacher)


def use(assignment, times=3, text="", **more):
    essays = [make_essay(assignment, f"Day {n} was very long. It ended.") for n in range(times)]
    return [comment(each, "very", text, **more) for each in essays]


def offered(user, essay):
    return signed_in(user).get(reverse("suggested_comments", args=[essay.pk])).json()["suggestions"]


def send(user, essay, suggestion, **fields):
    fields = suggestion | {"key": "k", "saved": suggestion["saved"] or ""} | fields
    answer = signed_in(user).post(reverse("essay_comments", args=[essay.pk]), fields)
    assert answer.status_code == 200


def test_the_third_use_teaches_at_once_and_only_what_is_taken_reaches_the_student(
    assignment, teacher, student, essay, saved
):
    use(assignment, 2, saved=saved)
    assert offered(teacher, essay) == []
    use(assignment, 1, saved=saved)
    [suggestion] = offered(teacher, essay)
    assert (suggestion["quote"], suggestion["saved"]) == ("very", saved.pk)
    release(essay)
    assert not essay.comments.exists()
    assert seen_by(student, essay) == []
    asked = signed_in(student).get(reverse("suggested_comments", args=[essay.pk]))
    assert asked.status_code in (403, 404)

    send(teacher, essay, suggestion)
    release(essay)
    assert seen_by(student, essay) == [("very", ADVICE)]
    assert offered(teacher, essay) == []


def test_the_same_words_typed_again_count_as_uses(assignment, teacher, assistant, essay):
    for text in (ADVICE, ADVICE.lower(), "Find a  stronger word"):
        use(assignment, 1, text)
    assert [(each["quote"], each["saved"]) for each in offered(teacher, essay)] == [("very", None)]
    assert offered(assistant, essay) == []


def test_a_dismissal_is_remembered_teaches_and_can_be_undone(assignment, teacher, essay, saved):
    use(assignment, saved=saved)
    other = make_essay(assignment, "Night is very dark. We sleep.")
    [suggestion] = offered(teacher, essay)
    for _ in range(2):
        send(teacher, essay, suggestion, dismiss="on")
    assert (DismissedSuggestion.objects.count(), essay.comments.count()) == (1, 0)
    bank.change(saved, text="Be exact.", criterion=None, shared=True, by=teacher)
    assert offered(teacher, essay) == offered(teacher, other) == []
    send(teacher, essay, suggestion, dismiss="on", remove="on")
    assert [each["text"] for each in offered(teacher, other)] == ["Be exact."]


def test_an_essay_graded_without_the_comment_counts_against_it(assignment, teacher, essay, saved):
    use(assignment, saved=saved)
    other = make_essay(assignment, "Night is very dark. We sleep.")
    assert offered(teacher, essay)
    give_grade(other, 3)
    assert offered(teacher, essay) == []


@pytest.mark.parametrize("gone", ["use", "saved comment", "student"])
def test_what_is_deleted_or_erased_teaches_no_more(assignment, teacher, essay, saved, gone):
    first, *_ = use(assignment, saved=saved)
    assert offered(teacher, essay)
    if gone == "use":
        writing.remove(first.essay, first.key, by=teacher)
    elif gone == "saved comment":
        bank.delete(saved, by=teacher)
    else:
        erasure.erase_students(Student.objects.filter(pk=first.essay.student_id))
    assert offered(teacher, essay) == []


def test_a_dismissal_is_erased_with_its_essay(assignment, teacher, student, essay, saved):
    use(assignment, saved=saved)
    send(teacher, essay, offered(teacher, essay)[0], dismiss="on")
    erasure.erase_students(student.students.all())
    assert not DismissedSuggestion.objects.exists()


def test_a_suggestion_stays_on_its_words_when_names_are_hidden(assignment, teacher, essay, saved):
    use(assignment, saved=saved)
    assignment.hide_names = True
    assignment.save()
    [suggestion] = offered(teacher, essay)
    assert suggestion["start"] != TEXT.index("very")
    send(teacher, essay, suggestion)
    assert essay.comments.get().start == TEXT.index("very")


def test_colleagues_learn_from_shared_comments_only(assignment, teacher, assistant, essay, saved):
    use(assignment, saved=saved)
    assert offered(assistant, essay)
    bank.change(saved, text=ADVICE, criterion=None, shared=False, by=teacher)
    assert offered(assistant, essay) == []


def test_the_next_assignment_starts_with_what_the_course_taught(assignment, teacher, saved):
    use(assignment, saved=saved)
    assert offered(teacher, make_essay(make_assignment(assignment.course), TEXT))
    elsewhere = make_assignment()
    assert offered(make_member(elsewhere.course, "assistant"), make_essay(elsewhere, TEXT)) == []


def test_more_marked_essays_take_no_more_queries(assignment, teacher, essay, saved):
    def queries():
        precedents._kept.clear()
        with CaptureQueriesContext(connection) as made:
            assert suggested.of(essay, teacher)
        return len(made)

    use(assignment, saved=saved)
    few = queries()
    use(assignment, 6, saved=saved)
    assert queries() <= few


def test_suggestions_are_switched_off_and_on_for_one_person(
    assignment, teacher, assistant, essay, saved
):
    use(assignment, saved=saved)
    page = reverse("saved_comments", args=[assignment.pk])
    answer = signed_in(teacher).post(page, {"suggestions": "off"}, follow=True)
    assert "Suggest comments again" in answer.text
    assert offered(teacher, essay) == []
    assert len(offered(assistant, essay)) == 1
    signed_in(teacher).post(page, {"suggestions": "on"})
    assert len(offered(teacher, essay)) == 1
