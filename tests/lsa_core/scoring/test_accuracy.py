"""Floors on real data, a little under what is measured, so that a change cannot lose accuracy."""

import numpy as np
import pytest

from benchmarks import asap, data
from benchmarks.ranges import coverage
from lsa_core import EssayScorer
from lsa_core.evaluation.agreement import qwk

pytestmark = pytest.mark.usefixtures("shared")


@pytest.mark.parametrize(
    ("method", "graded", "floor"), [("classic", 600, 0.73), ("full", 600, 0.77), ("full", 30, 0.7)]
)
def test_agreement_on_asap_stays_above_its_floor(method, graded, floor):
    prompt = asap.prompt(4)
    scorer = EssayScorer(prompt.scale, method=method).fit(
        prompt.essays[:graded],
        prompt.grades[:graded],
        domain_texts=prompt.sources,
        prompt=prompt.question,
        ungraded=prompt.essays[graded:300],
    )
    assessments, grades = scorer.assess(prompt.essays[1000:]), prompt.grades[1000:]
    assert qwk(grades, np.array([each.score for each in assessments])) > floor
    assert 0.85 < coverage(assessments, grades) < 0.98
    assert np.mean([each.held for each in assessments]) < 0.04


@pytest.mark.parametrize(("name", "code"), [("german", "de"), ("czech", "cs")])
def test_learners_of_other_languages_are_ranked(name, code):
    rows = np.random.default_rng(0).permutation(data.rows(f"merlin/{name}.csv"))[:300]
    essays, grades = [row["text"] for row in rows], np.array([float(row["score"]) for row in rows])
    scorer = EssayScorer((1, 6)).fit(essays[:150], grades[:150])
    assert scorer.language_ == code
    assert qwk(grades[150:], scorer.predict(essays[150:])) > 0.65


@pytest.mark.parametrize("code", ["es", "pt", "zh"])
def test_content_is_learned_in_each_language(code):
    """Passages from a few news stories get a point, and only their words can tell which."""
    rows = data.rows("parallel_ntrex/passages.csv")[:160]
    essays = np.array([row[code] for row in rows], object)
    _, story = np.unique([row["doc_id"] for row in rows], return_inverse=True)
    grades, folds, right = story % 2, np.arange(len(rows)) % 4, []
    for test in (folds == fold for fold in range(4)):
        scorer = EssayScorer((0, 1)).fit(essays[~test], grades[~test])
        assert scorer.language_ == code
        right.extend(scorer.predict(essays[test]) == grades[test])
    assert np.mean(right) > 0.7
