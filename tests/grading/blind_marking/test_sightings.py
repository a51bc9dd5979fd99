"""A grade is blind only if no road has shown its grader the score."""

import pytest
from django.urls import reverse

from grading.models import Grade, Role, Sighting
from grading.services.assignments import duplication
from grading.services.marks import grades, releases
from grading.services.modelling import blind_checks
from tests.grading import factories
from tests.grading.api_client import Caller
from tests.grading.blind_marking.marking import save, scored_class

pytestmark = pytest.mark.django_db


def give(essay, by):
    return grades.give(essay, grades.Entry(3), by=by)


def test_every_road_to_a_score_ends_that_persons_blindness_and_nobody_elses(client):
    assignment, [essay] = scored_class(1, verdict="ready")
    here, own = f"assignments/{assignment.pk}", f"essays/{essay.pk}"
    pages = [
        *(reverse(name, args=[essay.pk]) for name in ("review", "essay_details")),
        *(reverse(name, args=[assignment.pk]) for name in ("dashboard", "release")),
    ]
    calls = [f"{here}/essays", f"{here}/release", own, f"{own}/assessment"]
    files = [f"{here}/grades.csv", f"{here}/grades.xlsx"]
    client.force_login(teacher := factories.instructor_of(assignment))
    call = Caller(teacher)
    for road in (*pages, *calls, *files):
        Sighting.objects.all().delete()
        answer = client.get(road) if road in pages else call.client.get(f"/api/v1/{road}")
        assert answer.status_code == 200, road
        assert Sighting.objects.filter(essay=essay, user=teacher).exists(), road

    assistant = factories.make_member(assignment.course, Role.ASSISTANT)
    client.force_login(assistant)
    for name in ("assignment", "model"):
        client.get(reverse(name, args=[assignment.pk]))
    assert Caller(assistant)("GET", f"{own}?with_score=false")["score"] is None
    assert Caller(assistant)("GET", f"{here}/essays?with_scores=false")["items"][0]["score"] is None
    assert (give(essay, assistant).saw_score, give(essay, teacher).saw_score) == (False, True)


def test_one_click_turns_suggestions_off_and_what_was_seen_stays_seen(client):
    assignment, (seen, unseen) = scored_class(2, verdict="ready")
    client.force_login(factories.instructor_of(assignment))
    assert client.get(seen.get_absolute_url()).context["suggestion"]
    page = client.post(reverse("choose_blind", args=[seen.pk]), {"blind": ""}, follow=True)
    assert page.context["suggestion"] is None
    assert "Likely range" not in client.get(reverse("dashboard", args=[assignment.pk])).text
    save(client, page)
    client.post(unseen.get_absolute_url(), {"value": 3, "last_seen": 0})
    assert [Grade.objects.get(essay=essay).saw_score for essay in (seen, unseen)] == [True, False]


def test_a_large_classs_list_hides_unproven_suggestions_until_asked(client, monkeypatch):
    monkeypatch.setattr(blind_checks, "SMALL_CLASS", 2)
    assignment, essays = scored_class(4, verdict="unproven")
    client.force_login(factories.instructor_of(assignment))
    url = reverse("dashboard", args=[assignment.pk])
    for order in ("low", "high"):
        hidden = client.get(url, {"order": order})
        assert (hidden.context["essays"], hidden.context["counts"].bars) == (essays, [])
    assert "Likely range" not in hidden.text
    assert not Sighting.objects.exists()
    assert "Likely range" in client.get(url, {"suggestions": ""}).text
    assert Sighting.objects.count() == 4


def test_an_assistant_who_is_kept_blind_is_shown_no_score_by_any_road(client):
    assignment, (scored, graded, released) = scored_class(3, verdict="ready")
    teacher = Caller(factories.instructor_of(assignment))
    teacher("PATCH", f"assignments/{assignment.pk}", {"blind_assistants": True})
    factories.give_grade(graded, 3)
    releases.release_one(released, by=factories.instructor_of(assignment))
    client.force_login(assistant := factories.make_member(assignment.course, Role.ASSISTANT))
    call = Caller(assistant)
    for essay in (scored, graded, released):
        page = client.get(essay.get_absolute_url())
        assert page.context["opening"].blind
        assert not page.context["opening"].may_choose
        details = client.get(reverse("essay_details", args=[essay.pk]))
        assert "score" not in details.context
        assert not any("score" in event.what for event in details.context["history"])
        shown = call("GET", f"essays/{essay.pk}")
        assert (shown["score"], shown["released"]) == (None, None)
        call("GET", f"essays/{essay.pk}/assessment", status=409)
    listed = call.every(f"assignments/{assignment.pk}/essays")
    assert {(row["score"], row["released"]) for row in listed} == {(None, None)}
    table = client.get(reverse("dashboard", args=[assignment.pk]), {"suggestions": ""}).text
    assert "Likely range" not in table
    assert table.count('data-label="Released"></td>') == 3
    assert "most disagrees" not in client.get(reverse("model", args=[assignment.pk])).text
    assert not give(scored, assistant).saw_score


def test_a_grade_is_no_more_blind_for_being_uploaded_or_copied_to_next_term(client):
    assignment, [essay] = scored_class(1, blind_assistants=True)
    client.force_login(teacher := factories.instructor_of(assignment))
    client.get(reverse("dashboard", args=[assignment.pk]), {"suggestions": ""})
    uploaded = Grade(essay=essay, value=3, reason=Grade.Reason.UPLOADED, by=teacher)
    grades.record_uploaded(assignment, [uploaded])
    copy = duplication.copy(assignment, assignment.course, title="Next term", by=teacher)
    assert copy.blind_assistants
    assert copy.essays.filter(grade__saw_score=True).count() == 1
