from dataclasses import asdict
from importlib import import_module

import pytest
from django.apps import apps
from django.urls import reverse

from grading.models import Essay, Feedback, Guide, Role, State
from grading.services.essays import adjustments, review_requests, submissions
from grading.services.marks import releases, results
from grading.services.marks.result_parts import Source, Status
from grading.services.modelling import feedback
from lsa_core import InputError
from lsa_core.screening.flags import Reason, flag
from tests.grading import factories

pytestmark = pytest.mark.django_db

SUBMISSIONS = {row["id"]: row["text"] for row in factories.sample_rows("submissions.csv")}


def hand_in(assignment, text=SUBMISSIONS["S01"], user=None):
    essay = submissions.submit(assignment, user or factories.make_member(assignment.course), text)
    factories.run_jobs()
    return fresh(essay)


def fresh(essay):
    return Essay.objects.get(pk=essay.pk)


def seen(essay):
    return results.result_of(fresh(essay))


def page(client, essay):
    client.force_login(essay.student.user)
    return client.get(reverse("result", args=[essay.pk])).text


def release(essay):
    releases.release_one(essay, by=factories.instructor_of(essay.assignment))


def test_nothing_is_seen_before_a_release_or_after_its_withdrawal(client):
    assignment = factories.trained_assignment(verdict="ready")
    essay = hand_in(assignment)
    hidden = seen(essay)
    assert {name for name, value in asdict(hidden).items() if value} == {"status"}
    factories.give_grade(essay, 5, comment="Not for your eyes yet")
    assert seen(essay) == hidden
    assert "Not for your eyes yet" not in page(client, essay)
    release(essay)
    assert "Not for your eyes yet" in page(client, essay)
    releases.withdraw(assignment, by=factories.instructor_of(assignment))
    assert seen(essay) == hidden


def test_a_released_score_is_explained_without_any_other_essay(client):
    essay = hand_in(factories.trained_assignment())
    release(essay)
    result, shown = seen(essay), page(client, essay)
    assert (result.mark.source, result.mark.point.value) == (Source.MODEL, essay.assessment.score)
    assert sum(part.amount for part in result.influences) == pytest.approx(essay.assessment.score)
    for heading in ("Scored by the model", "Why did I get", "What you covered", "Read this next"):
        assert heading in shown
    for other in essay.assignment.essays.exclude(pk=essay.pk):
        assert other.text[:40] not in shown + repr(result)


def test_a_persons_grade_shows_its_penalty_and_traits_but_not_the_models_score(client):
    assignment = factories.trained_assignment()
    trait = assignment.traits.create(name="Evidence", scale_high=4, levels={"3": "Uses a fact."})
    essay = hand_in(assignment)
    factories.give_grade(essay, 5, traits={trait.key: 3})
    adjustments.adjust(assignment, essay.student, by=factories.instructor_of(assignment), penalty=1)
    release(essay)
    result, shown = seen(essay), page(client, essay)
    assert (result.mark.point.value, result.mark.low, result.influences) == (4, None, [])
    for words in ("Graded by a person", "earned 5", "penalty of 1 point ", "Uses a fact."):
        assert words in shown


def test_a_letter_is_shown_as_a_letter(client):
    letters = {"scale_low": 0, "scale_high": 4, "scale_labels": list("FDCBA")}
    essay = hand_in(factories.make_assignment(**letters))
    factories.give_grade(essay, 3)
    release(essay)
    assert '<p class="score"><strong>B</strong></p>' in page(client, essay)


def test_practice_shows_as_much_as_the_verdict_allows(client):
    assignment = factories.trained_assignment(practice=True, verdict="ready")
    essay = hand_in(assignment)
    assert seen(essay).mark.point.value == essay.assessment.score
    assert "Automatic estimate" in page(client, essay)

    assignment.versions.update(verdict="unproven")
    ranged = seen(essay)
    assert (ranged.mark.point, ranged.mark.high.value) == (None, essay.assessment.high)
    assert {part.amount for part in ranged.influences} == {None}
    assert "only a range" in page(client, essay)

    assignment.versions.update(verdict="not_usable")
    bare = seen(essay)
    assert (bare.status, bare.mark, bare.influences) == (Status.FEEDBACK_ONLY, None, [])
    assert "What you covered" in page(client, essay)


def test_a_held_essay_has_no_estimate_and_a_copy_is_never_mentioned(client):
    assignment = factories.trained_assignment(practice=True, verdict="ready")
    repeated, first, second = (hand_in(assignment, SUBMISSIONS[k]) for k in ("S15", "S17", "S18"))
    for essay in (repeated, first, second):
        assert (seen(essay).status, seen(essay).mark) == (Status.HELD, None)
    assert "What did not count" in page(client, repeated)
    assert "another essay" not in page(client, second)
    assert first.student.name not in page(client, second)


def test_retraining_on_an_unreleased_grade_does_not_move_its_authors_estimate():
    assignment = factories.trained_assignment(practice=True, verdict="ready")
    essay = hand_in(assignment)
    before = seen(essay)
    factories.give_grade(essay, 1)
    factories.run_jobs(delayed=True)
    assert fresh(essay).assessment.learned_from
    assert (seen(essay).mark, seen(essay).influences) == (before.mark, before.influences)


def test_the_page_polls_until_the_result_comes_and_then_shows_progress(client):
    assignment = factories.trained_assignment(practice=True, verdict="ready")
    user = hand_in(assignment, SUBMISSIONS["S04"]).student.user
    essay = submissions.submit(assignment, user, SUBMISSIONS["S02"])
    assert "Reading your essay" in page(client, essay)
    news = reverse("result_news", args=[essay.pk]), {"awaited": "score", "waited": "9999"}
    assert "delay:10000ms" in client.get(*news).text
    factories.run_jobs()
    arrived = client.get(*news)
    assert arrived["HX-Retarget"] == "#result"
    assert "hx-get" not in arrived.text
    assert "Your progress" in arrived.text
    assert "Attempt 1" in arrived.text


def test_a_result_is_for_its_author_alone(client):
    essay = hand_in(factories.make_assignment(practice=True))
    client.force_login(factories.make_member(essay.assignment.course))
    for name in ("result", "result_news"):
        assert client.get(reverse(name, args=[essay.pk])).status_code == 404


def test_a_review_is_asked_once_and_its_reply_comes_back(client):
    assignment = factories.make_assignment()
    essay = hand_in(assignment)
    with pytest.raises(InputError, match=r"once this essay's mark is released"):
        review_requests.ask(essay, "Too soon")
    assistant = factories.make_member(assignment.course, Role.ASSISTANT)
    factories.give_grade(essay, 2, by=assistant)
    release(essay)
    client.force_login(essay.student.user)
    url = reverse("result", args=[essay.pk])
    assert "Say what you would like" in client.post(url, {"reason": " "}).text
    for _ in range(2):
        assert client.post(url, {"reason": "I gave <two> reasons."}).status_code == 302
    another = client.post(url, {"reason": "And another thing"}).text
    assert "already asked" in another
    assert "And another thing" in another
    assert (essay.requests.count(), fresh(essay).state) == (1, State.REQUESTED)

    factories.give_grade(essay, 5, by=assistant, reply="So you did.")
    answered = page(client, essay)
    assert "I gave &lt;two&gt; reasons." in answered
    assert "So you did." not in answered
    assert "already asked" in review_requests.why_not(fresh(essay))
    assert seen(essay).mark.point.value == 2
    release(essay)
    assert "So you did." in page(client, essay)
    assert seen(essay).mark.point.value == 5


def test_remarks_meant_for_staff_are_not_shown():
    essay = hand_in(factories.trained_assignment(practice=True))
    flags = [flag(Reason.UNSURE, 0, 9), flag(Reason.NEAR_COPY), flag(Reason.UNUSUAL)]
    essay.assessments.update(
        flags=[asdict(each) for each in (*flags, flag(Reason.REPEATED, 9, 20))]
    )
    assert [each["reason"] for each in seen(essay).flags] == ["unusual", "repeated"]
    factories.give_grade(essay, 5)
    release(essay)
    assert [each["reason"] for each in seen(essay).flags] == ["repeated"]


def test_each_tick_is_shown_with_its_sentence_and_no_break_or_all_clear(client):
    assignment = factories.make_assignment(practice=True)
    factories.add_reading(assignment)
    essay = hand_in(assignment, "Penguins huddle. There are two <solstices> and two equinoxes.")
    stray = {"start": 0, "end": 16, "kind": "sentence"}
    Feedback.objects.update(data=essay.feedback.data | {"breaks": [stray]})
    html = page(client, essay)
    assert "There are two &lt;solstices&gt; and two equinoxes.</q>" in html
    assert html.count("</q>") == 1
    assert "<mark" not in html
    assert "sudden jumps" not in html


def test_ticks_of_the_first_engine_are_dropped_and_then_remade():
    assignment = factories.make_assignment(practice=True)
    factories.add_reading(assignment)
    essay = hand_in(assignment, "There are two solstices and two equinoxes.")
    untrue = {"title": "The equator and the poles", "strength": 0.6, "covered": True}
    Feedback.objects.update(data={"coverage": [untrue], "breaks": [], "readings": []})
    Guide.objects.update(engine_version=1, inputs_digest="")
    import_module("grading.migrations.0013_drop_ticks_without_sentences").drop_ticks(apps, None)
    assert seen(essay).coverage == []
    feedback.rebuild_for_newer_engine()
    factories.run_jobs()
    assert seen(essay).has_feedback
    ticked = [section["title"] for section in seen(essay).coverage if section["covered"]]
    assert ticked == ["Solstices and equinoxes"]


def test_an_excused_students_request_is_not_said_to_be_waiting(client):
    essay = hand_in(factories.make_assignment(practice=True))
    review_requests.ask(essay, "Please look again.")
    assert "Waiting for a person" in page(client, essay)
    adjustments.adjust(essay.assignment, essay.student, by=None, excused=True)
    assert "Waiting for a person" not in page(client, essay)
    adjustments.adjust(essay.assignment, essay.student, by=None, excused=False)
    assert "Waiting for a person" in page(client, essay)


def test_staff_are_warned_beside_the_score_of_a_model_that_is_not_usable(client):
    essay = hand_in(assignment := factories.trained_assignment(verdict="not_usable"))
    client.force_login(factories.instructor_of(assignment))
    assert "not usable yet" in client.get(essay.get_absolute_url()).text
    assignment.versions.update(verdict="ready")
    assert "not usable yet" not in client.get(essay.get_absolute_url()).text


def test_an_excused_student_is_told_so_in_place_of_a_released_mark(client):
    essay = hand_in(factories.make_assignment())
    factories.give_grade(essay, 2)
    release(essay)
    adjustments.adjust(essay.assignment, essay.student, by=None, excused=True)
    assert "You are excused from this assignment" in page(client, essay)


def test_a_practice_essay_is_being_scored_until_it_is_also_checked_for_copying():
    assignment = factories.trained_assignment(verdict="ready", practice=True)
    essay = factories.make_essay(assignment, SUBMISSIONS["S01"])
    assert (seen(essay).status, seen(essay).feedback_coming) == (Status.SCORING, True)
    factories.run_jobs()
    assert (seen(essay).status, seen(essay).feedback_coming) == (Status.ESTIMATED, False)
    Essay.objects.filter(pk=essay.pk).update(needs_copy_check=True)
    assert (seen(essay).status, seen(essay).mark) == (Status.SCORING, None)


def test_a_score_shows_its_coverage_once_released_and_its_range_only_with_no_penalty():
    assignment = factories.trained_assignment(verdict="ready")
    [essay] = factories.scored_essays(assignment, 1)
    assert results.sections_covered([essay]) == {}
    release(essay)
    assert list(results.sections_covered([fresh(essay)])) == [essay.pk]
    assert (seen(essay).status, seen(essay).mark.low.value) == (
        Status.RELEASED,
        essay.assessment.low,
    )
    adjustments.adjust(assignment, essay.student, by=factories.instructor_of(assignment), penalty=1)
    release(essay)
    assert (seen(essay).mark.low, seen(essay).mark.high) == (None, None)
