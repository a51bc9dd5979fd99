import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from lsa_core import InputError, SemanticSpace, limits
from lsa_core.space.weighting import entropy_weights
from tests.grading.factories import sample_rows

ESSAYS = [row["text"] for row in sample_rows()]

# The example of Deerwester and others (1990), as the twelve chosen words of each of its titles.
NINE_TITLES = [
    "human interface computer",
    "survey user computer system response time",
    "EPS user interface system",
    "System human system EPS",
    "user response time",
    "trees",
    "graph trees",
    "Graph minors trees",
    "Graph minors survey",
]


@pytest.fixture(scope="module")
def space():
    return SemanticSpace(20).fit(ESSAYS[:40])


def test_the_nine_titles_give_their_published_values():
    values = SemanticSpace(weighting="none").fit(NINE_TITLES).singular_values_
    assert values.round(2).tolist() == [3.34, 2.54, 2.35, 1.64, 1.5, 1.31, 0.85, 0.56, 0.36]

    space = SemanticSpace(2, "none", ["Human", "user", "minors", *" ".join(NINE_TITLES).split()])
    rebuilt = space.fit_transform(NINE_TITLES) @ space.term_vectors_.T
    assert np.corrcoef(rebuilt.T)[0, 1:3].round(2).tolist() == [0.94, -0.83]


def test_an_even_word_weighs_nothing_and_a_word_of_one_passage_one():
    counts = sparse.csr_array([[3.0, 5, 1], [3, 0, 1], [3, 0, 0], [3, 0, 0]])
    assert entropy_weights(counts).tolist() == [0, 1, 0.5]


@given(arrays(float, (5, 4), elements=st.integers(0, 9)))
def test_weights_follow_their_definition(counts):
    p = counts / counts.sum(axis=0).clip(min=1)
    expected = 1 + (p * np.log(np.where(p > 0, p, 1))).sum(axis=0) / np.log(5)
    np.testing.assert_allclose(entropy_weights(sparse.csr_array(counts)), expected, atol=1e-6)


def test_plain_passages_are_the_rows_of_d_sigma():
    space = SemanticSpace(10, stem=False, normalize=False, power=0)
    vectors = space.fit_transform(ESSAYS)
    np.testing.assert_allclose(vectors.T @ vectors, np.diag(space.singular_values_**2), atol=1e-3)
    assert np.array_equal(vectors, space.transform(ESSAYS))


def test_few_texts_give_few_dimensions_and_every_vector_that_width():
    space = SemanticSpace(300).fit([*ESSAYS[:12], ESSAYS[0], ""])
    vectors = space.transform(["", "zebra", ESSAYS[20]])
    assert vectors.shape == (3, 12)
    assert vectors.any(axis=1).tolist() == [False, False, True]
    assert space.transform([]).shape == (0, 12)
    assert space.similarity("zebra", "tilt") == 0


def test_a_text_has_the_same_vector_alone_or_in_any_batch(space):
    together = space.transform(ESSAYS[40:])
    assert np.array_equal(together, np.vstack([space.transform([e]) for e in ESSAYS[40:]]))


def test_forms_of_a_word_are_one_and_are_shown_as_a_real_word(space):
    assert space.similarity("axis tilted", "axis Tilts") == pytest.approx(1)
    assert "energy" in space.words_


def test_chinese_passages_make_a_space():
    space = SemanticSpace(2).fit(
        ["我喜欢苹果和香蕉", "香蕉是水果", "火车和汽车很快", "汽车在公路上"]
    )
    assert space.similarity("苹果", "水果") > space.similarity("苹果", "公路") + 0.3


def test_it_works_in_a_pipeline_and_a_grid_search():
    pipeline = make_pipeline(SemanticSpace(), Ridge(alpha=0.01))
    search = GridSearchCV(pipeline, {"semanticspace__dimensions": np.array([1, 8])}, cv=3)
    search.fit(np.array(ESSAYS), [float(row["grade"]) for row in sample_rows()])
    assert search.best_score_ > 0.3
    fitted = search.best_estimator_[0]
    assert len(fitted.get_feature_names_out()) == fitted.dimensions
    with pytest.raises(NotFittedError):
        clone(fitted).transform(["tilt"])


@pytest.mark.parametrize(
    "settings", [{}, {"weighting": "none"}, {"vocabulary": ("tilt", "sun"), "power": np.int64(1)}]
)
def test_a_saved_space_is_the_same_space(settings, tmp_path):
    space = SemanticSpace(5, **settings).fit(iter(ESSAYS))
    space.save(tmp_path / "space")
    loaded = SemanticSpace.load(tmp_path / "space")
    assert np.array_equal(loaded.transform(ESSAYS), space.transform(ESSAYS))
    assert loaded.words_ == space.words_


@pytest.mark.parametrize(
    ("settings", "passages", "cause"),
    [
        ({}, [], "no words"),
        ({}, ["", "..."], "no words"),
        ({}, ["a cat", "a cat"], "tells these passages apart"),
        ({}, [""] * (limits.PASSAGES + 1), "limit is 500,000"),
        ({"dimensions": 0}, ESSAYS, "whole number"),
        ({"weighting": "tfidf"}, ESSAYS, "'tfidf'"),
        ({"language": "Klingon"}, ESSAYS, "'Klingon'"),
        ({"vocabulary": ["two words"]}, ESSAYS, "'two words'"),
    ],
)
def test_bad_input_is_refused_with_its_cause(settings, passages, cause):
    with pytest.raises(InputError, match=cause):
        SemanticSpace(**settings).fit(passages)
