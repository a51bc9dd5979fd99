"""The page on which groups are graded, with no script, and the ways to it."""

import pytest
from django.urls import reverse
from lxml import html

from grading.models import AnswerGroup, Grade, Role, SavedComment, Trait
from tests.grading.answer_groups.grouping import add_answers, answered, deserved, essays_in
from tests.grading.exams.sitting import hand_in, make_exam
from tests.grading.factories import (
    give_grade,
    instructor_of,
    make_essay,
    make_member,
    run_jobs,
)
from tests.grading.key_points.keyed import keyed_assignment

pytestmark = pytest.mark.django_db


def opened(client, assignment, user, query=""):
    client.force_login(user)
    return client.get(reverse("answer_groups", args=[assignment.pk]) + query)


def fields_of(page):
    return dict(html.fromstring(page.text).get_element_by_id("grade").form_values())


def send(client, page, **changed):
    form = html.fromstring(page.text).get_element_by_id("grade")
    return client.post(form.action, fields_of(page) | changed, follow=True)


def test_a_group_is_graded_and_undone_with_all_that_was_entered(client):
    assignment, teacher = answered(size=5)
    entered = {"value": "2", "comment": "Say why.", "out_0": "on", "own_1": "3"}
    page = send(client, opened(client, assignment, teacher), **entered, keep_comment="on")
    assert "Gave 3 answers the grade 2. Graded 1 exception. Took out 1 for later." in page.text
    assert SavedComment.objects.get().text == "Say why."
    assert page.context["bank"][0]["text"] == "Say why."
    undo = reverse("undo_group", args=[assignment.pk])
    page = client.post(undo, {"group": page.context["last"].id}, follow=True)
    assert "4 grades taken back" in page.text
    again = {name: value.strip() for name, value in fields_of(page).items()}
    assert entered.items() <= again.items()


def test_with_no_grade_chosen_nothing_is_saved_and_nothing_entered_is_lost(client):
    assignment, teacher = answered(size=5)
    page = send(client, opened(client, assignment, teacher), comment="Say why.", out_2="on")
    assert "Choose the grade for these answers." in page.text
    assert (fields_of(page)["out_2"], fields_of(page)["comment"].strip()) == ("on", "Say why.")
    assert not Grade.objects.exists()


def test_a_few_key_points_are_ticked_for_the_group_and_add_up_to_its_grade(client):
    assignment, teacher = answered(keyed_assignment(), size=9)
    run_jobs()
    page = opened(client, assignment, teacher)
    while page.context["group"]:
        page = send(client, page)
    assert "Every answer is graded" in page.text
    for essay in assignment.essays.all():
        assert (essay.grade.value, essay.grade.by_points) == (deserved(essay), True)
    point = assignment.key_points.first()
    total = client.get(reverse("group_total", args=[assignment.pk]), {f"point_{point.key}": "on"})
    assert total.text == "1"


def test_answers_that_have_not_been_checked_get_no_zero_by_default(client):
    assignment, teacher = answered(keyed_assignment(), size=9)
    page = send(client, opened(client, assignment, teacher, "?now"))
    assert page.context["group"].suggested is None
    assert "Tick the points that these answers make" in page.text
    assert not Grade.objects.exists()
    send(client, page, no_point="on")
    assert set(Grade.objects.values_list("value", "by_points")) == {(0, True)}


def test_the_way_of_grouping_is_kept_for_the_next_group(client):
    assignment, teacher = answered(keyed_assignment(), size=9)
    run_jobs()
    page = send(client, opened(client, assignment, teacher, "?by=grade"))
    assert "suggested_value" in fields_of(page)
    assert not Grade.objects.filter(by_points=True)


def test_criteria_are_suggested_as_a_like_answer_was_given_them(client):
    assignment, teacher = answered(size=15, overall="total")
    trait = Trait.objects.create(assignment=assignment, name="Cause", scale_low=0, scale_high=3)
    for essay in assignment.essays.order_by("pk")[:9]:
        give_grade(essay, None, traits={trait.key: deserved(essay)})
    page = opened(client, assignment, teacher)
    send(client, page)
    for essay in essays_in(page.context["group"]):
        assert essay.grade.traits == {trait.key: deserved(essay)}


def test_hidden_names_stay_hidden_and_answers_stay_text(client):
    assignment, teacher = answered(size=0, hide_names=True)
    author = make_member(assignment.course, name="Quentin Sample")
    make_essay(assignment, "I, Quentin Sample, say <script>alert(1)</script> osmosis.", author)
    page = opened(client, assignment, teacher)
    assert "[name hidden]" in page.text
    for shown in (page, send(client, page, value="1")):
        assert "Quentin" not in shown.text
        assert "<script>alert" not in shown.text


def test_a_blind_assistant_sees_no_suggested_tick(client):
    assignment, _ = answered(keyed_assignment(blind_assistants=True), size=6)
    run_jobs()
    page = opened(client, assignment, make_member(assignment.course, Role.ASSISTANT))
    assert "card-ticks" not in page.text
    assert "<mark" not in page.text
    assert not [name for name in fields_of(page) if name.startswith(("point_", "suggested_"))]


def test_stopping_gives_the_group_back(client):
    assignment, teacher = answered(size=3)
    opened(client, assignment, teacher)
    client.post(reverse("stop_groups", args=[assignment.pk]))
    assert not AnswerGroup.objects.exists()


@pytest.mark.parametrize(
    ("words", "is_offered", "leads"), [(20, True, True), (90, True, False), (200, False, False)]
)
def test_the_hub_leads_to_groups_when_answers_are_short(client, words, is_offered, leads):
    assignment, teacher = answered(size=0)
    add_answers(assignment, [f"{at} " * words for at in range(13)])
    client.force_login(teacher)
    hub = client.get(assignment.get_absolute_url()).text
    assert (reverse("answer_groups", args=[assignment.pk]) in hub) == is_offered
    assert ("Or one at a time" in hub) == leads


def test_an_exams_question_is_graded_in_groups_without_its_blanks(client):
    exam = make_exam()
    scripts = [hand_in(exam, [f"Osmosis {at}" * bool(at), "Because."]) for at in range(14)]
    first, second = exam.questions
    client.force_login(instructor_of(exam))
    assert reverse("answer_groups", args=[first.pk]) in client.get(exam.get_absolute_url()).text
    for question in (first, second):
        page = opened(client, question, instructor_of(exam))
        while page.context["group"]:
            page = send(client, page, value="1")
    for script in scripts:
        script.refresh_from_db()
    assert [script.mark for script in scripts] == [None, *[2] * 13]
