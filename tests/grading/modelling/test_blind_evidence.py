"""Which grades count as evidence for a model's verdict."""

import pytest

from grading.models import Grade, Role
from grading.services.modelling import blind_evidence, score_bar
from tests.grading.factories import make_assignment, make_essay, trained_assignment

pytestmark = pytest.mark.django_db


def given(essay, value, role=Role.INSTRUCTOR, reason=Grade.Reason.PICKED, **fields):
    return Grade.objects.create(essay=essay, value=value, role=role, reason=reason, **fields)


def test_the_evidence_is_this_assignments_prevailing_blind_grades():
    assignment = make_assignment()
    blind, seen, reminded, asked = (make_essay(assignment) for _ in range(4))
    given(blind, 2, Role.ASSISTANT)
    given(blind, 3)
    given(blind, 4, Role.ASSISTANT)
    given(blind, 5, saw_score=True)
    given(seen, 1, saw_score=True)
    given(reminded, 6, reason=Grade.Reason.SPOT_CHECK, saw_score=True)
    given(asked, 1, reason=Grade.Reason.REQUEST)
    given(make_essay(make_assignment()), 1)
    found = blind_evidence._blind_grades(assignment)
    assert [{pk: one.grade for pk, one in each.items()} for each in found] == [
        {blind.pk: 3},
        {blind.pk: 3, reminded.pk: 6},
    ]


def test_a_change_of_method_forgets_the_scores_of_its_own_assignment_alone():
    own, other = (given(make_essay(make_assignment()), 3, score_then=4) for _ in range(2))
    blind_evidence.forget_scores(own.essay.assignment)
    assert list(Grade.objects.filter(score_then=4)) == [other]


def test_each_assignments_scores_are_barred_by_its_own_models_verdict():
    verdicts = ("ready", "not_usable")
    ready, unusable = (trained_assignment(examples=12, verdict=each) for each in verdicts)
    assert score_bar.why_scores_are_barred(ready) == ""
    assert score_bar.why_scores_are_barred(unusable) == score_bar.UNUSABLE
