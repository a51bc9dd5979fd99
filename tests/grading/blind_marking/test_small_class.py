"""Pick five, mark the rest with suggestions, take a second look, release."""

from datetime import timedelta

import pytest
from django.urls import reverse

from grading.models import Essay, Grade, Job, ModelDetail, ModelVersion, Role, State
from grading.services.marks import releases, second_look
from grading.services.modelling import measuring, model_sources, retraining, score_bar, versions
from lsa_core import InputError
from tests.grading import factories
from tests.grading.api_client import Caller
from tests.grading.blind_marking.marking import (
    GRADE_OF,
    address,
    hub,
    model_of,
    save,
    scored_class,
    ungraded_class,
)

pytestmark = pytest.mark.django_db


@pytest.fixture
def quick(settings):
    settings.QUICK_TRAINING_WORDS = 120_000


def test_a_class_of_28_goes_from_five_picks_through_suggestions_to_a_second_look(client, quick):
    assignment = ungraded_class(28)
    client.force_login(teacher := factories.instructor_of(assignment))
    assert "Grade 5 essays" in hub(client, assignment).text
    client.get(start := reverse("grade_next", args=[assignment.pk]))
    factories.run_jobs()
    page = client.get(start, follow=True)
    for done in range(5):
        assert f"{done} of 5 graded" in page.text
        assert page.context["suggestion"] is None
        factories.run_jobs()
        page = save(client, page)
    assert not any(essay.grade.saw_score for essay in model_sources.graded_essays(assignment))
    assert "picked" not in address(page)
    factories.run_jobs()
    assert model_of(assignment).graded_count == 5
    assert "Mark the other 23 essays" in hub(client, assignment).text

    scored = assignment.essays.filter(state=State.SCORED)
    slip = max(scored, key=lambda essay: (GRADE_OF[essay.text], essay.mark))
    page = client.get(slip.get_absolute_url())
    assert page.context["suggestion"].value == slip.mark
    save(client, page, 1)
    for essay in assignment.essays.filter(grade=None):
        factories.give_grade(essay, GRADE_OF[essay.text])
    factories.run_jobs()
    assert model_of(assignment).evidence["agreement"]["count"] == 5
    assert hub(client, assignment).context["now"].step == "second_look"

    look = reverse("second_look", args=[assignment.pk])
    doubt = client.get(look).context["doubts"][0]
    assert (doubt.essay, doubt.grade) == (slip, 1)
    assert min(grade for _, grade in doubt.like) > 2
    assert address(save(client, client.get(f"{slip.get_absolute_url()}?second_look"))) == look
    for other in client.get(look).context["doubts"]:
        assert other.essay != slip
        second_look.keep(other.essay.grade, by=teacher)
    assert "Release 28 marks" in hub(client, assignment).text


@pytest.fixture
def doubted():
    """An assistant's grade that the last training found out of line."""
    assignment, (essay, like) = scored_class(2)
    assistant = factories.make_member(assignment.course, Role.ASSISTANT)
    grade = factories.give_grade(essay, 1, assistant)
    factories.give_grade(like, 5)
    row = {"essay_id": essay.pk, "trait": None, "grade": 1, "score": 5, "like": [like.pk]}
    ModelDetail.objects.update(out_of_line=[row])
    return assignment, grade


def test_a_kept_grade_does_not_come_back_even_with_a_new_comment(client, doubted):
    assignment, grade = doubted
    [item] = Caller(grade.by)("GET", f"assignments/{assignment.pk}/second-look")["items"]
    assert (item["grade_id"], item["expected"], len(item["like"])) == (grade.pk, 5, 1)
    client.force_login(grade.by)
    kept = client.post(reverse("keep_grade", args=[grade.pk]), follow=True)
    assert not kept.context["doubts"]
    factories.give_grade(grade.essay, 1, grade.by, comment="It is off the question.")
    assert not second_look.waiting(assignment, factories.instructor_of(assignment))
    with pytest.raises(InputError, match="has changed"):
        second_look.keep(grade, by=grade.by)


def test_the_overall_grade_is_shown_when_several_criteria_are_out_of_line(doubted):
    assignment, grade = doubted
    Grade.objects.filter(pk=grade.pk).update(traits={"a": 1, "b": 1})
    [overall] = second_look.waiting(assignment, grade.by)
    one, another = (overall | {"trait": key} for key in "ab")
    ModelDetail.objects.update(out_of_line=[one, overall])
    assert second_look.waiting(assignment, grade.by) == [one]
    ModelDetail.objects.update(out_of_line=[one, overall, another])
    assert second_look.waiting(assignment, grade.by) == [overall]


def test_the_export_page_asks_for_blind_grades_only_while_an_essay_has_no_grade(client):
    assignment, (essay,) = scored_class(1)
    assignment.essays.filter(counts=True).exclude(pk=essay.pk).delete()
    ModelVersion.objects.update(verdict=ModelVersion.Verdict.UNPROVEN)
    client.force_login(factories.instructor_of(assignment))
    assert "blind" in client.get(reverse("exports", args=[assignment.pk])).text
    factories.give_grade(essay, 3)
    assert "blind" not in client.get(reverse("exports", args=[assignment.pk])).text


def test_an_assistant_looks_again_only_at_their_own_grades_and_not_if_kept_blind(doubted):
    assignment, grade = doubted
    other = factories.make_member(assignment.course, Role.ASSISTANT)
    assert not second_look.waiting(assignment, other)
    with pytest.raises(InputError, match="Only an instructor"):
        second_look.keep(grade, by=other)
    assignment.blind_assistants = True
    assert not second_look.waiting(assignment, grade.by)
    assert second_look.waiting(assignment, factories.instructor_of(assignment))


def test_the_pause_before_retraining_grows_with_its_cost_up_to_the_longest(settings):
    assignment = ungraded_class(1)
    settings.QUICK_TRAINING_WORDS, settings.RETRAIN_PAUSE_SECONDS = 1000, 16
    for words, seconds in ((1000, 0), (2000, 8), (16_000, 15)):
        Essay.objects.update(word_count=words)
        assert retraining.pause(assignment) == timedelta(seconds=seconds)


def test_suggestions_come_before_the_report_but_are_not_released_without_it(
    client, quick, monkeypatch
):
    assignment, (first, second) = scored_class(2, examples=24)
    assert not score_bar.why_scores_are_barred(assignment)
    with monkeypatch.context() as patch:
        patch.setattr(measuring, "measure", lambda *_: 1 / 0)
        factories.give_grade(first, first.mark)
        factories.run_jobs()
    assert Essay.objects.get(pk=second.pk).assessment.model_number == 2
    assert not model_of(assignment).is_measured
    assert releases.preview(assignment).scored == 0
    client.force_login(factories.instructor_of(assignment))
    for name in ("assignment", "model", "release"):
        assert client.get(reverse(name, args=[assignment.pk]), {"now": ""}).status_code == 200
    with pytest.raises(InputError, match="never checked"):
        versions.go_back(assignment.model)

    factories.run_jobs(delayed=True)
    assert not Job.objects.filter(state__in=Job.OPEN).exists()
    assert model_of(assignment).verdict == ModelVersion.Verdict.READY
    assert releases.preview(assignment).scored == 1


def test_marking_goes_on_during_the_first_training_and_the_model_learns_from_it(client, quick):
    assignment = ungraded_class(12)
    ranked = sorted(assignment.essays.all(), key=lambda essay: GRADE_OF[essay.text])
    factories.run_jobs()
    for essay in ranked[2::2]:
        factories.give_grade(essay, GRADE_OF[essay.text])
    client.force_login(factories.instructor_of(assignment))
    page, onward = hub(client, assignment), reverse("review_next", args=[assignment.pk])
    assert (page.context["now"].step, model_of(assignment)) == ("training", None)
    assert f'href="{onward}">Go on marking meanwhile' in page.text
    page = client.get(onward, follow=True)
    assert (page.context["essay"].grade, page.context["suggestion"]) == (None, None)
    save(client, page)
    factories.run_jobs()
    assert model_of(assignment).graded_count == 6
