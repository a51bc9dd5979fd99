"""One verdict, from all the grades that were given blind."""

import re

import pytest
from django.urls import reverse

from grading.models import Assessment, Essay, Grade, Role, State
from grading.services.assignments import editing
from grading.services.essays import review_requests
from grading.services.marks import graders, grades, releases, results, suggestions
from grading.services.modelling import blind_checks, score_bar
from lsa_core import InputError
from tests.grading import factories
from tests.grading.blind_marking.marking import (
    GRADE_OF,
    address,
    check,
    hub,
    model_of,
    save,
    scored_class,
    ungraded_class,
)

pytestmark = pytest.mark.django_db

SCORES = [1, 2, 3, 4, 5, 6, 2, 3, 4, 5]


@pytest.fixture
def large_class(client):
    """More than one teacher would read, with five essays graded and the rest scored."""
    assignment = ungraded_class(50)
    ranked = sorted(assignment.essays.all(), key=lambda essay: GRADE_OF[essay.text])
    for essay in ranked[5::10]:
        factories.give_grade(essay, GRADE_OF[essay.text])
    factories.run_jobs(delayed=True)
    client.force_login(factories.instructor_of(assignment))
    return assignment


def test_a_large_class_is_led_through_just_the_blind_grades_that_clear_it(client, large_class):
    more = model_of(large_class).more
    assert f"Grade {more} more essays blind" in hub(client, large_class).text
    assert releases.preview(large_class).scored == 0
    while model_of(large_class).verdict == "unproven":
        asked = large_class.model.more
        page = client.post(reverse("blind_check", args=[large_class.pk]), follow=True)
        assert f"about {asked} to go" in page.text
        while address(page) != large_class.get_absolute_url():
            assert page.context["suggestion"] is None
            assert score_bar.why_scores_are_barred(large_class)
            page = save(client, page, round(page.context["essay"].assessment.score))
    assert "You have graded enough" in page.text
    assert not large_class.essays.filter(blind=True).exists()
    assert releases.preview(large_class).scored == large_class.essays.filter(state="scored").count()


def test_accepted_suggestions_teach_the_model_but_never_clear_it(large_class):
    for essay in large_class.essays.filter(state=State.SCORED)[:30]:
        factories.give_grade(essay, essay.mark)
    factories.run_jobs(delayed=True)
    model = model_of(large_class)
    assert (model.graded_count, model.evidence["agreement"]["count"]) == (35, 5)
    assert model.verdict == "unproven"


def test_checks_are_drawn_only_from_essays_whose_score_the_grader_has_not_seen(client, large_class):
    teacher = factories.instructor_of(large_class)
    *seen, unseen = large_class.essays.filter(state=State.SCORED)
    suggestions.note_seen(teacher, seen)
    blind_checks.draw(large_class, teacher)
    assert list(blind_checks.waiting(large_class)) == [unseen]
    client.post(reverse("blind_check", args=[large_class.pk]), {"stop": ""})
    suggestions.note_all_seen(teacher, large_class)
    assert "A colleague who has not" in hub(client, large_class).text
    with pytest.raises(InputError, match="every ungraded essay in view"):
        blind_checks.draw(large_class, teacher)
    blind_checks.draw(large_class, factories.make_member(large_class.course, Role.ASSISTANT))
    assert blind_checks.waiting(large_class).count() == model_of(large_class).more


@pytest.mark.parametrize("once_in_view", [False, True])
def test_a_check_against_a_ready_model_bars_every_score_at_once(client, once_in_view):
    assignment, essays = scored_class(11, examples=24, practice=True)
    client.force_login(teacher := factories.instructor_of(assignment))
    assert model_of(assignment).verdict == "ready"
    if once_in_view:
        suggestions.note_all_seen(teacher, assignment)
    for essay, score in zip(essays, SCORES, strict=False):
        check(essay, score, 7 - score)
    assert releases.preview(assignment).scored == 0
    last = Essay.objects.get(pk=essays[-1].pk)
    assert results.result_of(last).mark is None
    with pytest.raises(InputError, match="Give this essay your own grade"):
        releases.release_one(last, by=teacher)
    assert client.get(last.get_absolute_url()).context["suggestion"] is None
    for name in ("assignment", "model", "release"):
        page = client.get(reverse(name, args=[assignment.pk]), {"now": ""}).text
        assert page.index("went against the model") < page.index("of your grade for")
    assert releases.preview(assignment).graded == 10

    for essay in essays[:10]:
        grades.retract(essay.grade, by=teacher)
    assert not score_bar.why_scores_are_barred(assignment)


def test_a_slip_corrected_blind_is_the_evidence_and_a_change_after_seeing_the_score_is_not(client):
    assignment, [essay] = scored_class(1)
    client.force_login(factories.instructor_of(assignment))
    near = model_of(assignment).evidence["near"]
    check(essay, 6, 1)
    save(client, client.get(f"{essay.get_absolute_url()}?picked&check"), 5)
    assert model_of(assignment).evidence["near"] == near + 1
    assert graders.compare(assignment)[0].against_model == graders.Lean(-1, 1)
    client.get(reverse("essay_details", args=[essay.pk]))
    save(client, client.get(essay.get_absolute_url()), 1)
    assert model_of(assignment).evidence["near"] == near + 1
    assert assignment.model.evidence["agreement"]["count"] == 13


def test_one_who_marks_blind_can_correct_a_slip_with_change_it(client):
    assignment, [essay] = scored_class(1)
    client.force_login(teacher := factories.instructor_of(assignment))
    suggestions.prefer_blind(teacher, True)
    Assessment.objects.filter(essay=essay).update(score=6)
    near = model_of(assignment).evidence["near"]
    after = save(client, client.get(essay.get_absolute_url()), 1)
    assert f'<a href="{essay.get_absolute_url()}">Change it</a>' in after.text
    save(client, client.get(essay.get_absolute_url()), 6)
    assert model_of(assignment).evidence["near"] == near + 1


def test_a_suggestion_that_another_accepted_is_no_evidence_when_a_blind_assistant_saves_it(client):
    assignment, [essay] = scored_class(1, blind_assistants=True)
    accepted = factories.give_grade(essay, essay.mark)
    client.force_login(factories.make_member(assignment.course, Role.ASSISTANT))
    save(client, client.get(essay.get_absolute_url()), f"{accepted.value:g}")
    assert essay.grades.count() == 2
    assert model_of(assignment).evidence["agreement"]["count"] == 12


def test_one_kind_of_models_scores_are_no_evidence_for_another():
    assignment, [essay] = scored_class(1)
    assert check(essay, 4, 4).score_then == 4
    editing.change(assignment, editing.Settings({"method": "classic"}))
    factories.run_jobs(delayed=True)
    assert Assessment.objects.filter(essay=essay).count() == 2
    assert Grade.objects.get(essay=essay).score_then is None


def test_the_overview_says_what_the_blind_grades_have_shown_so_far(client, large_class):
    def said():
        return re.search(
            r"for (\d+) of your (\d+) blind grades so far", hub(client, large_class).text
        )

    near, count = map(int, said().groups())
    assert count == 5
    first, second = large_class.essays.filter(state=State.SCORED)[:2]
    check(first, 3, 4)
    assert said().groups() == (str(near + 1), "6")
    check(second, 3, 5)
    assert said().groups() == (str(near + 1), "7")


def test_neither_a_review_that_a_student_asked_for_nor_a_second_opinion_is_evidence():
    assignment, [asked, seconded] = scored_class(2, practice=True)
    teacher = factories.instructor_of(assignment)
    review_requests.ask(asked, "Please look again.")
    assert not grades.give(asked, grades.Entry(4, reply="Done."), by=teacher).saw_score
    second = Grade(essay=seconded, value=4, reason=Grade.Reason.SECOND, score_then=4, by=teacher)
    grades.record_uploaded(assignment, [second])
    assert model_of(assignment).evidence["agreement"]["count"] == 12
