import json
from zipfile import ZipFile

import pytest
from django.urls import reverse

from grading.models import Grade, Release, Student
from grading.services.assignments import rescaling
from grading.services.assignments.conversion import Way
from grading.services.exports import class_exports
from grading.services.marks import grades, releases
from grading.services.marks.rubric import Rubric
from grading.services.privacy import erasure, personal_data
from tests.grading import factories
from tests.grading.api_client import Caller

pytestmark = pytest.mark.django_db

WORDS = "Say <which> facts."
IN_A_PAGE = "Say &lt;which&gt; facts."


@pytest.fixture
def essay(client):
    """It has a comment on Ideas, which has a grade, and one on Style, which has none."""
    assignment = factories.make_assignment()
    ideas, style = (assignment.traits.create(name=name) for name in ("Ideas", "Style"))
    essay = factories.make_essay(assignment, user=factories.make_member(assignment.course))
    client.force_login(factories.instructor_of(assignment))
    typed = {f"comment_{ideas.key}": WORDS, f"comment_{style.key}": "Lively.", "value": 4}
    client.post(essay.get_absolute_url(), {**typed, f"trait_{ideas.key}": 6, "last_seen": 0})
    essay.refresh_from_db()
    return essay


def roads_to_the_student(client, essay):
    author = essay.student.user
    client.force_login(author)
    download = json.loads(ZipFile(personal_data.archive(author)).read("data.json"))
    return [
        IN_A_PAGE in client.get(reverse("result", args=[essay.pk])).text,
        WORDS in str(Caller(author)("GET", f"submissions/{essay.pk}")),
        WORDS in str(download),
    ]


def test_the_student_has_it_from_the_release_until_its_withdrawal(client, essay):
    teacher = factories.instructor_of(essay.assignment)
    assert roads_to_the_student(client, essay) == [False] * 3
    releases.release_one(essay, by=teacher)
    client.force_login(teacher)
    sheets = client.get(reverse("feedback_sheets", args=[essay.assignment_id]))
    assert IN_A_PAGE in sheets.text
    assert "Lively." in sheets.text
    assert "None" not in sheets.text
    factories.give_grade(essay, 5)
    assert roads_to_the_student(client, essay) == [True] * 3
    releases.withdraw(essay.assignment, by=teacher)
    assert roads_to_the_student(client, essay) == [False] * 3


def test_staff_find_it_in_the_form_the_history_and_the_table(client, essay):
    assert IN_A_PAGE in client.get(essay.get_absolute_url()).text
    assert (
        f"Ideas:</strong> {IN_A_PAGE}" in client.get(reverse("essay_details", args=[essay.pk])).text
    )
    assert dict(zip(*class_exports.table(essay.assignment), strict=True))["Ideas comment"] == WORDS


def test_the_api_takes_and_gives_it_by_the_criterions_name(essay):
    call, path = Caller(factories.instructor_of(essay.assignment)), f"essays/{essay.pk}/grades"
    body = {"last_seen": grades.latest_id(essay), "value": 3}
    refusal = call("POST", path, body | {"trait_comments": {"Other": "No."}}, status=422)
    assert refusal["problems"][0]["place"] == "trait_comments.Other"
    given = call("POST", path, body | {"trait_comments": {"Style": "Flat.", "Ideas": " "}})
    assert given["trait_comments"] == {"Style": "Flat."}


def test_it_is_kept_when_the_scale_changes_and_its_criterion_goes(client, essay):
    assignment, written = essay.assignment, essay.grade.trait_comments
    old = Rubric.of(assignment)
    assignment.traits.filter(name="Ideas").update(scale_high=20)
    assignment.traits.filter(name="Style").delete()
    with pytest.raises(rescaling.ChoiceNeeded) as asked:
        rescaling.carry_over(assignment, old, None, "")
    rescaling.carry_over(assignment, old, Way.CONVERT, asked.value.token)
    converted = Grade.objects.get(retracted_at=None)
    assert (list(converted.traits.values()), converted.trait_comments) == ([12], written)
    history = client.get(reverse("essay_details", args=[essay.pk])).text
    assert "A former criterion:</strong> Lively." in history


def test_a_second_window_that_differs_only_in_it_is_a_conflict(essay):
    entry = grades.Entry(4, essay.grade.traits)
    with pytest.raises(grades.GradedMeanwhile):
        grades.give(essay, entry, by=essay.grade.by, last_seen=0)


def test_erasing_the_student_erases_it(essay):
    releases.release_one(essay, by=essay.grade.by)
    assert Release.objects.get().trait_comments
    erasure.erase_students(Student.objects.all())
    assert not Grade.objects.exists()
    assert not Release.objects.exists()
