"""Files that release 0.1.0 made, and what it made of some texts with them."""

import json
from dataclasses import asdict
from io import BytesIO

import numpy as np
import pytest

from lsa_core import EssayScorer, SemanticSpace
from lsa_core.applications.corpus import Corpus
from lsa_core.applications.feedback import Guide
from tests.fixtures.make_models import FOLDER

EXPECTED = json.loads((FOLDER / "expected.json").read_text())
SCORERS = ["classic", "full", "total", "no_mechanics", "german"]


def saved_again(scorer):
    file = BytesIO()
    scorer.save(file)
    file.seek(0)
    return EssayScorer.load(file)


@pytest.mark.parametrize("name", SCORERS)
def test_an_older_scorer_gives_the_same_scores_ranges_and_explanations(name):
    loaded, texts = EssayScorer.load(FOLDER / f"{name}.npz"), EXPECTED[name]["texts"]
    for scorer in (loaded, saved_again(loaded)):
        for assessment, old in zip(scorer.assess(texts), EXPECTED[name]["results"], strict=True):
            new = asdict(assessment)
            assert [each.index for each in assessment.neighbours] == old["neighbours"]
            assert new["traits"] == old["traits"]
            for field in old.keys() - {"neighbours", "traits"}:
                assert new[field] == pytest.approx(old[field], abs=1e-4), field


def test_an_older_space_places_texts_as_it_did():
    vectors = SemanticSpace.load(FOLDER / "space.npz").transform(EXPECTED["queries"])
    assert vectors == pytest.approx(np.array(EXPECTED["space"]), abs=1e-5)


def test_an_older_corpus_finds_the_same_passages():
    corpus = Corpus.load(FOLDER / "corpus.npz")
    for query, old in zip(EXPECTED["queries"], EXPECTED["corpus"], strict=True):
        found = {match.passage.text[:30]: match.score for match in corpus.search(query, 2)}
        assert found == pytest.approx(dict(old), abs=1e-5)


def test_an_older_guide_gives_feedback_on_the_same_sections():
    feedback = Guide.load(FOLDER / "guide.npz").feedback(EXPECTED["full"]["texts"][0])
    assert [each.title for each in feedback.coverage] == EXPECTED["guide"]
