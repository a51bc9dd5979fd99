from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from lsa_core import InputError, SemanticSpace
from lsa_core.applications import plots, similarity
from lsa_core.applications.corpus import Corpus
from lsa_core.applications.dimensions import reconstruction_errors
from lsa_core.applications.growth import vocabulary_growth
from lsa_core.applications.quizzes import Question, accuracy, exam_scores
from lsa_core.applications.word_maps import word_map
from lsa_core.space.cosine import cosines
from tests.grading.factories import sample_text


def topical_passages(topics, count, words_each=30, length=20):
    """Each passage draws all its words, such as t3w7, from one topic."""
    random = np.random.default_rng(0)
    return [
        " ".join(f"t{number % topics}w{word}" for word in random.integers(words_each, size=length))
        for number in range(count)
    ]


@pytest.fixture(scope="module")
def book():
    return Corpus.of_documents([("The seasons", sample_text("reading.md"))])


def test_search_finds_passages_that_share_no_word_with_the_query():
    corpus = Corpus.of_texts(topical_passages(4, 40, length=6), SemanticSpace(8))
    found = [match.passage.text for match in corpus.search("t2w5", count=10)]
    assert all(text.startswith("t2") for text in found)
    assert any("t2w5" not in text.split() for text in found)
    assert corpus.search("zebra") == []


def test_recommendations_serve_each_taste_and_leave_out_what_was_liked():
    texts = topical_passages(4, 16)
    found = Corpus.of_texts(texts).recommend(texts[:2], count=6)
    assert sorted(int(match.passage.title) for match in found) == [5, 6, 9, 10, 13, 14]


def test_a_saved_corpus_opens_as_a_corpus_or_as_a_space(book, tmp_path):
    book.save(tmp_path / "book.npz")
    assert Corpus.load(tmp_path / "book.npz").search("ocean") == book.search("ocean")
    SemanticSpace.load(tmp_path / "book.npz").save(tmp_path / "bare.npz")
    with pytest.raises(InputError, match="without its passages"):
        Corpus.load(tmp_path / "bare.npz")


def test_nearest_words_are_ranked_by_similarity(book):
    words, scores = zip(*similarity.nearest_words(book.space, "oceans", 30), strict=True)
    assert "ocean" not in words
    assert list(scores) == sorted(scores, reverse=True)
    assert scores == pytest.approx([book.space.similarity("ocean", w) for w in words], abs=1e-4)


def test_an_unknown_word_is_refused_by_name(book):
    with pytest.raises(InputError, match="'zebra'"):
        similarity.similarity_matrix(book.space, ["ocean", "zebra"])


def test_a_word_meets_a_passage_as_t_and_d_scaled_by_root_sigma():
    texts = topical_passages(2, 8, words_each=6, length=9)
    space = SemanticSpace(3, "none").fit(texts)
    d, sigma, t = np.linalg.svd(space.weigh(texts).toarray())
    root = np.sqrt(sigma[:3])
    expected = cosines(t[:3, 0] * root, d[2, :3] * root)
    assert similarity.word_in_text(space, space.words_[0], texts[2]) == pytest.approx(
        expected, 1e-4
    )


def test_a_map_with_room_keeps_every_distance(book):
    words = ["ocean", "torch", "equator"]
    true = pdist(similarity.directions(book.space, words))
    np.testing.assert_allclose(pdist(word_map(book.space, words)), true, atol=1e-5)
    assert word_map(book.space, ["ocean", "oceans"]).tolist() == [[0, 0], [0, 0]]


def test_an_exam_is_answered_from_the_book_even_when_it_asks_what_is_not_so(book):
    exam = [
        Question("The Earth's closest point to the Sun is", ["a lag", "perihelion", "Polaris"], 1),
        Question("Which of these is not inside the Arctic Circle?",
                 ["polar night", "midnight Sun", "Singapore"], 2),
        Question("Zebras are", ["striped", "spotted"], 0),
    ]  # fmt: skip
    assert accuracy(exam, exam_scores(book, exam)) == pytest.approx(2.5 / 3)


@pytest.mark.parametrize("topics", [3, 7])
def test_held_out_counts_find_the_true_number_of_topics(topics):
    errors = reconstruction_errors(topical_passages(topics, 210), most=20)
    assert errors.argmin() + 1 == topics
    assert errors.min() < 1


def test_vocabulary_grows_with_reading():
    test = [Question(f"t{t}w0", [f"t{(t + k) % 10}w1" for k in range(4)], 0) for t in range(10)]
    growth = vocabulary_growth(topical_passages(10, 480, words_each=12, length=8), test, 10)
    assert growth.words_read == [240, 480, 960, 1920, 3840]
    assert growth.accuracies[0] < growth.indirect_accuracy < growth.accuracies[-1]


def test_labels_stay_text_and_do_not_overlap():
    labels = ["<script>&\x00", *"abcdefgh"]
    places = np.zeros((9, 2))
    picture = ElementTree.fromstring(plots.map_svg(labels, places))
    assert [text.text for text in picture.findall("{*}text")] == ["<script>&", *"abcdefgh"]
    assert len({(pin.label_x, pin.label_y) for pin in plots.pins(labels, places, 400, 300)}) == 9
