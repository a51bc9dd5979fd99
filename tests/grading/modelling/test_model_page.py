from dataclasses import replace
from importlib import import_module

import pytest
from django.apps import apps
from django.urls import reverse

from grading.models import Essay, Feedback, ModelDetail, Role
from grading.services.assignments import editing
from grading.services.assignments.conversion import Way
from grading.services.assignments.rescaling import ChoiceNeeded
from grading.services.essays import review_requests, storing
from grading.services.marks import releases
from grading.services.modelling import findings, retraining
from lsa_core import Scale
from tests.grading import factories

pytestmark = pytest.mark.django_db

ROWS = factories.sample_rows()


@pytest.fixture
def assignment(client):
    assignment = factories.trained_assignment(examples=16)
    client.force_login(factories.instructor_of(assignment))
    return assignment


def page_of(client, assignment):
    return client.get(reverse("model", args=[assignment.pk]))


def retrain(assignment):
    retraining.train_now(assignment)
    factories.run_jobs()
    assignment.refresh_from_db()


def test_with_no_model_the_page_says_what_is_missing(client):
    assignment = factories.make_assignment()
    client.force_login(factories.instructor_of(assignment))
    assert "at least 10 essays" in page_of(client, assignment).text


def test_the_report_says_it_in_plain_words_before_any_figure(client, assignment):
    page = page_of(client, assignment).text
    assert 0 < page.index("Within one point of your grade for") < page.index("QWK")
    for part in (
        "Length alone",
        "acceptance rules",
        "Essays by grade and suggested grade",
        "With 16:",
    ):
        assert part in page
    assert page.count('<circle class="graded"') == 16


def test_a_slip_in_a_grade_heads_the_disagreements_with_no_name_if_hidden(client):
    assignment = factories.trained_assignment(examples=30, hide_names=True)
    best = max(ROWS[30:], key=lambda row: (row["grade"], len(row["text"])))
    essay = factories.make_essay(assignment, best["text"])
    factories.give_grade(essay, 1)
    retrain(assignment)
    client.force_login(factories.instructor_of(assignment))
    response = page_of(client, assignment)
    assert response.context["disagreements"][0].essay == essay
    assert essay.student.name not in response.text
    storing.remove(assignment, [essay.pk])
    assert essay.get_absolute_url() not in page_of(client, assignment).text


def test_a_grade_given_beside_a_suggestion_is_not_judged_by_the_blind_ones(client, assignment):
    context = page_of(client, assignment).context
    worst, report = context["disagreements"][0].essay, context["report"]
    detail = ModelDetail.objects.get(version=assignment.model)
    seen = replace(report, blind=[pk != worst.pk for pk in detail.essay_ids])
    listed = [row.essay for row in findings.disagreements(assignment.essays.all(), detail, seen)]
    assert listed
    assert worst not in listed


def test_going_back_rescores_with_that_version_until_train_is_pressed(client, assignment):
    essay = factories.make_essay(assignment, ROWS[50]["text"])
    factories.add_examples(assignment, ROWS[16:20])
    retrain(assignment)
    assert "not in use" in client.get(reverse("model_version", args=[assignment.pk, 1])).text
    client.post(reverse("use_model_version", args=[assignment.pk, 1]))
    factories.run_jobs()
    assert Essay.objects.get(pk=essay.pk).assessment.model_number == 1
    client.post(reverse("train", args=[assignment.pk]))
    factories.run_jobs()
    assert Essay.objects.get(pk=essay.pk).assessment.model_number == 2


def test_an_assistant_reads_the_report_but_cannot_go_back(client, assignment):
    client.force_login(factories.make_member(assignment.course, Role.ASSISTANT))
    assert "Train again" not in page_of(client, assignment).text
    assert client.post(reverse("use_model_version", args=[assignment.pk, 1])).status_code == 404


def test_a_version_on_another_scale_shows_no_marks_and_cannot_be_used(client, assignment):
    letters = editing.Settings({"scale": Scale.labelled("FDCBA")})
    with pytest.raises(ChoiceNeeded) as asked:
        editing.change(assignment, letters)
    editing.change(assignment, letters, Way.CONVERT, asked.value.token)
    page = client.get(reverse("model_version", args=[assignment.pk, 1])).text
    assert "most disagrees with you" not in page
    response = client.post(reverse("use_model_version", args=[assignment.pk, 1]), follow=True)
    assert "trained on another scale" in response.text


def test_changed_scores_are_listed_unless_the_essay_must_be_graded_blind(client, assignment):
    student = factories.make_member(assignment.course)
    essay = factories.make_essay(assignment, ROWS[50]["text"], user=student)
    factories.run_jobs()
    released = releases.release_one(essay, by=factories.instructor_of(assignment))
    ModelDetail.objects.update(would_change={essay.pk: released.earned % 6 + 1})
    [change] = page_of(client, assignment).context["changes"]
    assert (change.essay, change.given) == (essay, released.earned)
    review_requests.ask(Essay.objects.get(pk=essay.pk), "Please read it again.")
    assert not page_of(client, assignment).context["changes"]


def test_coverage_tells_the_sections_that_the_class_wrote_about_from_the_rest(client, assignment):
    title, _, section = factories.sample_text("reading.md").split("\n# ")[2].partition("\n")
    factories.make_essay(assignment, section)
    factories.run_jobs()
    response = page_of(client, assignment)
    shares = response.context["coverage"].sections
    assert [share for name, share in shares if title in name] == [100]
    assert min(share for _, share in shares) == 0
    # The first engine's ticks were often untrue, and an archived course gets no new ones.
    upgrade = import_module("grading.migrations.0013_drop_ticks_without_sentences")
    Feedback.objects.update(data={"coverage": [{"title": title, "covered": True}], "readings": []})
    upgrade.drop_ticks(apps, None)
    assert page_of(client, assignment).context["coverage"].sections == []
