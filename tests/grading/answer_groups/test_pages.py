"""The page on which groups are graded, with no script, and the ways to it."""

from dataclasses import asdict
from datetime import timedelta

import pytest
from django.db.models import F
from django.urls import reverse
from lxml import html

from grading.models import AnswerGroup, Grade, NearCopy, Role, SavedComment, Trait
from grading.services.base import essay_state
from grading.services.marks.answer_groups import dealing
from lsa_core.screening.flags import MESSAGES, Reason, flag
from tests.grading.answer_groups.grouping import add_answers, answered, deserved, essays_in
from tests.grading.exams.sitting import fresh, hand_in, make_exam
from tests.grading.factories import (
    give_grade,
    instructor_of,
    make_essay,
    make_member,
    run_jobs,
)
from tests.grading.key_points.keyed import POINTS, EditedPoint, keyed_assignment

pytestmark = pytest.mark.django_db

MORE_POINTS = (
    EditedPoint("The membrane is partly permeable."),
    EditedPoint("Fresh rain would revive it."),
)


def opened(client, assignment, user, query=""):
    client.force_login(user)
    return client.get(reverse("answer_groups", args=[assignment.pk]) + query)


def fields_of(page):
    return dict(html.fromstring(page.text).get_element_by_id("grade").form_values())


def send(client, page, **changed):
    form = html.fromstring(page.text).get_element_by_id("grade")
    return client.post(form.action, fields_of(page) | changed, follow=True)


def hold(assignment, essays):
    """As a model does with what it cannot judge."""
    flags = [asdict(flag(Reason.UNUSUAL, holds=True))]
    scores = dict.fromkeys(("score", "low", "high", "classic", "doubt", "neighbour_score"), 0)
    for essay in essays:
        found = essay.assessments.create(model_number=1, held=True, flags=flags, **scores)
        assignment.essays.filter(pk=essay.pk).update(assessment=found)
    essay_state.refresh(assignment)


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


def test_a_card_never_shows_ticks_that_come_to_another_grade_than_enter_gives(client):
    assignment, teacher = answered(keyed_assignment([*POINTS, *MORE_POINTS], scale_high=5), size=36)
    run_jobs()
    # This teacher gives one kind of answer more than its points come to.
    for essay in assignment.essays.order_by("pk")[:24]:
        give_grade(essay, {1: 4}.get(deserved(essay), deserved(essay)))
    page, doubted = opened(client, assignment, teacher), set()
    while page.context["group"]:
        cards = [card for card, _, _ in page.context["cards"]]
        assert ("Unsure" in page.text) == any(card.is_doubtful for card in cards)
        page = send(client, page)
        for card in cards:
            given = fresh(card.essays[0]).grade.value
            doubted.add(card.is_doubtful)
            if card.is_doubtful:
                assert card.ticks is None
            else:
                assert sum(tick == "made" for _, _, tick in card.ticks) == given
    assert doubted == {True, False}


def test_held_answers_come_last_with_their_reason_and_no_suggestion(client):
    assignment, teacher = answered(keyed_assignment(), size=3)
    junk = add_answers(assignment, ["idk", "idk", "asdf jkl"])
    first, second = add_answers(assignment, ["The same words.", "The very same words."])
    run_jobs()
    NearCopy.objects.create(first=first, second=second, share=0.9)
    hold(assignment, junk)
    page = opened(client, assignment, teacher)
    while page.context["group"].suggested is not None:
        assert not any(essay.held for essay in essays_in(page.context["group"]))
        page = send(client, page)
    assert set(essays_in(page.context["group"])) == set(junk)
    assert page.text.count(MESSAGES[Reason.UNUSUAL]) == 2
    assert "Tick the points that these answers make" in send(client, page).text
    page = send(client, page, no_point="on")
    given = Grade.objects.filter(essay__in=junk).values_list("value", "by", "teaches")
    assert list(given) == [(0, teacher.pk, False)] * 3
    assert (page.context["group"], page.context["left"].singly) == (None, 2)


def test_an_answer_that_is_held_meanwhile_does_not_get_the_suggested_grade(client):
    assignment, teacher = answered(keyed_assignment(), size=6)
    run_jobs()
    page = opened(client, assignment, teacher)
    held, other = essays_in(page.context["group"])
    hold(assignment, [held])
    said = send(client, page).text
    assert "1 answer did not get your grade" in said
    assert f'<a href="{held.get_absolute_url()}">{held.student.name}</a>: Held meanwhile' in said
    assert Grade.objects.get().essay == other


def test_a_hold_is_not_blamed_in_a_group_that_has_no_suggestion(client):
    assignment, teacher = answered(size=3)
    hold(assignment, assignment.essays.all())
    page = opened(client, assignment, teacher)
    AnswerGroup.objects.update(shown_at=F("shown_at") - timedelta(minutes=16))
    dealing.deal(assignment, make_member(assignment.course, Role.ASSISTANT))
    said = send(client, page, value="2").text
    assert "Passed to a colleague" in said
    assert "Held meanwhile" not in said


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
