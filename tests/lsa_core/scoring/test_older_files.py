"""Files that release 0.1.0 made, and what it made of some texts with them."""

import json
from dataclasses import asdict
from io import BytesIO

import numpy as np
import pytest

from lsa_core import ENGINE_VERSION, EssayScorer, InputError, SemanticSpace
from lsa_core.applications.corpus import Corpus
from lsa_core.applications.feedback import Guide
from lsa_core.features import style
from lsa_core.features.measures import PART_OF
from lsa_core.model_file import read_model, write_model
from lsa_core.scoring.vectorizer import _text_hashes
from lsa_core.text.words import tokenize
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
            for trait in new["traits"].values():
                del trait["raw"]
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


def test_every_measure_is_as_that_release_had_it():
    trained = EssayScorer.load(FOLDER / "full.npz")._trained
    counted = trained.preprocessor.counted(EXPECTED["full"]["texts"])
    tokens = tokenize(counted.texts)
    hashes = _text_hashes(trained.vectorizer.space.weigh(tokens), tokens.lengths)
    essays = style.StyleInput(counted.texts, tokens, hashes, counted.quoted)
    values, _ = trained.vectorizer.style.unstandardised(essays)
    assert trained.vectorizer.style.measure_names == list(EXPECTED["measures"])
    assert pytest.approx(np.array(list(EXPECTED["measures"].values())), abs=1e-5) == values.T


def test_a_scorer_knows_which_engine_trained_it(scorer):
    assert saved_again(EssayScorer.load(FOLDER / "full.npz")).engine_version_ == 1
    assert saved_again(scorer).engine_version_ == ENGINE_VERSION


def test_a_measure_that_is_added_later_leaves_a_file_as_it_was(monkeypatch):
    older, texts = saved_again(EssayScorer.load(FOLDER / "full.npz")), EXPECTED["full"]["texts"]
    before, measure = older.assess(texts), style.measure
    monkeypatch.setitem(PART_OF, "new", "length")
    monkeypatch.setattr(
        style,
        "measure",
        lambda prose, *a, **k: {"new": prose.stream.sizes} | measure(prose, *a, **k),
    )
    assert saved_again(older).assess(texts) == before


@pytest.mark.parametrize(
    ("change", "needs"),
    [
        (lambda header, _: header["model"]["groups"].append("rhyme"), "group of features 'rhyme'"),
        (lambda _, arrays: arrays["style.measures"].put(3, "wit"), "measure 'wit'"),
        (lambda header, _: header["settings"].update(method="oracle"), "method 'oracle'"),
        (lambda header, _: header["settings"].update(mercy=1), "setting 'mercy'"),
    ],
)
def test_a_file_that_names_something_unknown_is_refused(tmp_path, change, needs):
    path = tmp_path / "model.npz"
    EssayScorer.load(FOLDER / "full.npz").save(path)
    header, arrays = read_model(path, "scorer")
    change(header, arrays)
    write_model(path, "scorer", header, arrays)
    with pytest.raises(InputError, match=f"needs the {needs}, which this version"):
        EssayScorer.load(path)
