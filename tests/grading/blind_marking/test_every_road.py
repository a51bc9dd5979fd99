"""Whatever shows staff a score must note it, or their next grade would pass for blind.

Two essays swap their scores. An answer that changes with that has given a score away.
"""

import re
from io import BytesIO
from zipfile import ZipFile, is_zipfile

import pytest
from django.db import transaction
from django.test import Client
from django.urls import reverse

from grading.access import Rule
from grading.models import Assessment, Role, Sighting, State, Student
from grading.services.base import essay_state
from grading.services.exams import setting
from grading.services.modelling import blind_checks, retraining
from lsa_core import Scale
from tests.grading import factories
from tests.grading.access.test_access import ALLOWED, routes
from tests.grading.api_client import Caller
from tests.grading.blind_marking.marking import ROWS
from tests.grading.exams.sitting import hand_in

pytestmark = pytest.mark.django_db

ARGUMENT = re.compile(r"<(?:\w+:)?(\w+)>")
# Tokens, keys and the clock differ between any two answers. On PostgreSQL so does a new group's id,
# as a rollback gives no id back.
NOISE = re.compile(
    rb"\w{32,}|\d{10}\.\d+|\d{4}-\d\d-\d\dT[\d:.]+|\d+\xc2\xa0minutes?"
    rb'|name="group" value="\d+"'
)


def scored_exam(course, verdict="ready"):
    """It has one question, whose model has scored the answers."""
    asked = setting.EditedQuestion(factories.sample_text("prompt.txt"), Scale(0, 6))
    exam = setting.create(course, {"title": "Sample exam", "blind_assistants": True}, [asked])
    [question] = exam.questions
    factories.add_examples(question, ROWS[:12])
    for text in sorted((row["text"] for row in ROWS[24:]), key=len)[-4:]:
        hand_in(exam, [text], Student.objects.create(course=course, name="Sample Student"))
    retraining.train_now(question)
    factories.run_jobs()
    question.versions.update(verdict=verdict, more=10 * (verdict == "unproven"))
    return exam, list(question.essays.filter(state=State.SCORED))


def give_scores(pairs, scores):
    for pair in pairs:
        for essay, score in zip(pair, scores, strict=True):
            Assessment.objects.filter(essay=essay).update(
                score=score, low=score - 1, high=score + 1, classic=score
            )
        essay_state.refresh(pair[0].assignment, [essay.pk for essay in pair])


def roads(role, places):
    """Each address that this role may read, among those that these ids can fill."""
    return {
        ARGUMENT.sub(lambda name, ids=ids: str(ids[name[1]]), route.path): route.operation
        for route in routes()
        if "GET" in route.methods and role in ALLOWED[route.rule] and route.rule is not Rule.PUBLIC
        for ids in places
        if set() < set(ARGUMENT.findall(route.path)) <= ids.keys()
    }


def read(client, url):
    """What it shows, and whether it noted a score as seen. Nothing that it did is kept."""
    with transaction.atomic():
        shown = client.get(url).getvalue()
        noted = Sighting.objects.exists()
        transaction.set_rollback(True)
    client.cookies.pop("messages", None)
    if is_zipfile(BytesIO(shown)):
        files = ZipFile(BytesIO(shown))
        shown = b"".join(map(files.read, files.namelist()))
    return NOISE.sub(b"", shown), noted


def walk(viewer, addresses, pairs):
    """The addresses that note a score as seen, and the others that give one away."""
    browser, program = Client(), Caller(viewer).client
    browser.force_login(viewer)

    def answers_with(scores, urls):
        give_scores(pairs, scores)
        return {url: read(program if addresses[url] else browser, url) for url in urls}

    before = answers_with((2, 5), addresses)
    noting = {url for url, (_, noted) in before.items() if noted}
    after = answers_with((5, 2), addresses.keys() - noting)
    # A page may also have changed with the clock, but then it does not change back.
    again = answers_with((2, 5), [url for url in after if after[url] != before[url]])
    return noting, {url for url in again if again[url] != after[url]}


def test_no_road_shows_a_score_without_noting_it_or_to_an_assistant_who_is_kept_blind():
    course = factories.make_course()
    assignment = factories.trained_assignment(course, examples=12, blind_assistants=True)
    essays = factories.scored_essays(assignment, 4)
    exam, answers = scored_exam(course)
    for essay in essays[2:]:
        factories.give_grade(essay, 3)
    assignment.versions.update(verdict="ready")
    Sighting.objects.all().delete()
    pairs = [essays[:2], essays[2:], answers[:2]]
    places = (
        {"course_id": course.pk, "assignment_id": assignment.pk, "essay_id": essays[0].pk},
        {"student_id": essays[0].student_id, "assignment_id": assignment.pk},
        {"essay_id": essays[2].pk},
        {"exam_id": exam.pk, "assignment_id": exam.pk, "script_id": answers[0].script_id},
    )
    noting, silent = walk(course.instructor, roads("instructor", places), pairs)
    assert not silent
    assert {essays[0].get_absolute_url(), reverse("exam_scripts", args=[exam.pk])} <= noting
    assistant = factories.make_member(course, Role.ASSISTANT)
    assert walk(assistant, roads("assistant", places), pairs) == (set(), set())


def test_an_exams_export_warns_that_it_would_end_blind_grading(client, monkeypatch):
    monkeypatch.setattr(blind_checks, "SMALL_CLASS", 2)
    exam, _ = scored_exam(factories.make_course(), "unproven")
    client.force_login(factories.instructor_of(exam))
    assert "do not count as blind" in client.get(reverse("exports", args=[exam.pk])).text
