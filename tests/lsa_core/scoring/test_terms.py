"""Each term of the full method does its own job, and shows in its own part of the explanation."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
from scipy import sparse

from lsa_core import EssayScorer
from lsa_core.features import groups
from lsa_core.features.group import FeatureGroup
from lsa_core.features.groups.index import QualityIndex
from lsa_core.features.observations import Observations
from lsa_core.features.parts import PARTS
from lsa_core.regression.ridge import Design, fit_ridge
from lsa_core.scoring import full
from lsa_core.scoring import scorer as scorer_module
from lsa_core.scoring.classic import neighbour_term
from lsa_core.scoring.explanation import output_parts
from tests.lsa_core.scoring.sample_class import ESSAYS, GRADES, SCALE
from tests.lsa_core.scoring.test_older_files import saved_again


@pytest.fixture(scope="module")
def trained():
    return EssayScorer(SCALE).fit(ESSAYS[:45], GRADES[:45])._trained


def read(trained, texts):
    return trained.vectorizer.read(trained.preprocessor.counted(texts))


@pytest.mark.parametrize(
    ("name", "part"),
    [
        ("letters", "length"),
        ("uncommon words", "vocabulary"),
        ("sentences", "sentences"),
        ("commas", "mechanics"),
    ],
)
def test_a_measure_moves_its_own_part_of_the_explanation_and_no_other(trained, name, part):
    style, essay = trained.vectorizer.style, read(trained, ESSAYS[45:46]).observations
    weights = trained.rubric.overall.full.regression.weights
    high = np.equal([style.measure_names], name).astype(float)
    typical, raised = (
        output_parts(
            trained.vectorizer.features, weights, replace(essay, measures=each), explained=True
        )[0]
        for each in (0 * high, high)
    )
    assert np.sign((raised - typical).round(9)).tolist() == [each == part for each in PARTS]


def test_better_graded_neighbours_raise_the_content_by_a_share_of_the_classic_term(trained):
    model, essay = trained.rubric.overall, read(trained, ESSAYS[45:46])
    nearest = model.classic.graded.nearest(essay.points)
    before, after = (
        model.full.regression.parts(trained.vectorizer.features, essay, each, explained=True)[0]
        for each in (nearest, replace(nearest, grades=nearest.grades + 1))
    )
    slope = model.classic.regression.slopes[0]
    assert slope > 0.1
    assert after - before == pytest.approx([0, 0.15 * slope, 0, 0, 0, 0])


def test_the_features_learn_only_what_the_neighbours_leave(trained, monkeypatch):
    monkeypatch.setattr(full, "NEIGHBOURS_SHARE", 0)
    without = EssayScorer(SCALE).fit(ESSAYS[:45], GRADES[:45])._trained
    essays = read(trained, ESSAYS[:45])
    shared, alone = (
        output_parts(
            each.vectorizer.features,
            each.rubric.overall.full.regression.weights,
            essays.observations,
            explained=False,
        ).sum(axis=1)
        for each in (trained, without)
    )
    model = trained.rubric.overall
    given = model.full.regression.neighbour_weight * neighbour_term(
        model.classic.graded.nearest(essays.points)
    )
    assert np.polyfit(given, alone - shared, 1)[0] == pytest.approx(1, abs=0.5)


def test_the_index_credits_what_the_better_written_essays_talk_about(trained):
    style = trained.vectorizer.style
    quality, topics = np.tile([1.0, -1], 50)[:, None], np.tile(np.eye(2), (50, 1))
    measures = quality * np.equal(style.measure_names, "letters")
    essays = Observations(measures, topics, sparse.csr_array((100, 0)), *np.zeros((3, 100, 0)))
    alike_in_style = replace(essays, measures=0 * measures)
    features = QualityIndex.fit(essays, style).features(alike_in_style)
    assert features[:2, 0] == pytest.approx([0.3, -0.3], abs=0.01)


def test_a_few_words_that_decide_the_grade_are_singled_out():
    """One fit alone spreads the weight over all the words, and finds under 0.6 of it."""
    rng = np.random.default_rng(0)
    has_word = (rng.random((200, 300)) < 0.3).astype(np.float32)
    design = Design(np.zeros((200, 0), np.float32), sparse.csr_array(has_word), np.full(300, 0.126))
    grades = has_word[:, :2].sum(axis=1)
    fit = fit_ridge(design, [300], np.array([0.5, 0.25]), grades, np.arange(200))
    assert fit.weights[:2] == pytest.approx([1, 1], abs=0.2)


@dataclass(frozen=True)
class FirstDimension(FeatureGroup):
    name = "first dimension"
    prior = 0.3
    part = "mechanics"

    def features(self, essays):
        return essays.meaning[:, :1]


def test_a_new_group_needs_only_its_class_to_be_learned_explained_and_saved(monkeypatch):
    monkeypatch.setitem(scorer_module.METHODS, "full", (*groups.FULL_METHOD, FirstDimension))
    monkeypatch.setitem(groups.BY_NAME, FirstDimension.name, FirstDimension)
    scorer = EssayScorer(SCALE, mechanics=False).fit(ESSAYS[:30], GRADES[:30])
    assessments = scorer.assess(ESSAYS[45:])
    assert all(each.explanation["mechanics"] for each in assessments)
    assert saved_again(scorer).assess(ESSAYS[45:]) == assessments
