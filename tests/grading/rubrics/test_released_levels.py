"""What a bulk release gives out for criteria, and what its sheets cost."""

import numpy as np
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from grading.models import Assessment, Essay
from grading.services.base import essay_state
from grading.services.marks import releases
from lsa_core import EssayScorer
from lsa_core.scale import Scale, Trait
from tests.grading.comments.commenting import release
from tests.grading.factories import instructor_of, make_assignment, make_essay
from tests.lsa_core.scoring.sample_class import ESSAYS, GRADES

LEVELS = {"10": "Strong", "8": "Secure", "5": "Partial", "0": "Absent"}


def test_a_totals_criteria_are_scored_on_their_levels_and_add_up_to_it():
    traits = [Trait(name, Scale(0, 10), level_names=LEVELS) for name in ("Claim", "Style")]
    given = np.array([0, 0, 5, 5, 8, 8, 10])[GRADES[:30].astype(int)]
    scorer = EssayScorer((0, 20), method="classic", traits=traits, overall="total")
    scorer.fit(ESSAYS[:30], trait_grades={"Claim": given, "Style": given})
    assessed = scorer.assess(ESSAYS[30:60])
    for found in assessed:
        assert {trait.score for trait in found.traits.values()} <= {0, 5, 8, 10}
        assert found.score == sum(trait.score for trait in found.traits.values())
    assert len({found.score for found in assessed}) > 1


@pytest.mark.django_db
def test_a_score_between_two_levels_is_released_as_the_nearer():
    essay = make_essay(assignment := make_assignment())
    trait = assignment.traits.create(name="Claim", level_names=LEVELS)
    numbers = dict.fromkeys(("score", "low", "high", "classic", "doubt", "neighbour_score"), 4)
    scored = Assessment.objects.create(
        essay=essay,
        model_number=1,
        held=False,
        learned_from=False,
        traits={trait.key: {"score": 7}},
        **numbers,
    )
    Essay.objects.update(assessment=scored, needs_copy_check=False)
    essay_state.refresh(assignment)
    given = releases.release_one(essay, by=instructor_of(assignment))
    assert (given.value, given.traits) == (4, {trait.key: 8})


@pytest.mark.django_db
def test_sheets_read_the_dismissals_once(client):
    assignment = make_assignment()
    for number in range(3):
        release(make_essay(assignment, f"Essay {number}."))
    client.force_login(instructor_of(assignment))
    with CaptureQueriesContext(connection) as queries:
        assert "Essay 2." in client.get(reverse("feedback_sheets", args=[assignment.pk])).text
    assert sum('FROM "grading_dismissal"' in query["sql"] for query in queries) == 1
