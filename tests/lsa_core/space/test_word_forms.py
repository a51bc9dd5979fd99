import io

import numpy as np
import pytest

from lsa_core import SemanticSpace
from lsa_core.applications.similarity import analogy, nearest_words, similarity_matrix
from lsa_core.space.cosine import unit_rows

SUBJECTS = [
    ("hard solid", "rock granite stone quarry chisel"),
    ("hardly scarcely", "rain drought desert ever falls"),
    ("walk jump", "today children park playground now"),
    ("walked jumped", "yesterday soldiers trench battle then"),
]


def passages():
    random = np.random.default_rng(0)
    return [
        " ".join([word, *random.choice(context.split(), 3, replace=False)])
        for pair, context in SUBJECTS
        for word in pair.split() * 12
    ]


@pytest.fixture(scope="module")
def space():
    return SemanticSpace(4, language="en").fit(passages())


def test_a_derived_form_is_nearer_its_synonym_than_its_stems(space):
    assert space.similarity("hardly", "scarcely") > space.similarity("hardly", "solid") + 0.4
    assert space.similarity("Hard!", "solid") > space.similarity("hard", "scarcely") + 0.4


def test_a_form_lies_at_its_folded_in_counts_drawn_towards_its_stem(space):
    texts = passages()
    matrix = unit_rows(space.weigh(texts).toarray())
    values = space.singular_values_
    documents = matrix @ space.term_vectors_ / values
    counts = np.array([text.split().count("hardly") for text in texts])
    own = unit_rows(np.log1p(counts) @ documents / values * values**space.power)
    expected = unit_rows(own * 12 / 16 + unit_rows(space.transform(["hard"])[0]) / 2)
    assert unit_rows(space.place(["hardly"]))[0] == pytest.approx(expected, abs=1e-3)


def test_texts_and_unseen_forms_lie_where_their_stems_do(space):
    texts = ["hardly rain", "walking", "granite", "unheard", ""]
    stems_alone = SemanticSpace(4, language="en", word_forms=False).fit(passages())
    assert np.array_equal(space.place(texts), stems_alone.transform(texts))
    assert np.array_equal(space.transform(["hardly"]), stems_alone.place(["hard"]))


def test_the_nearest_words_have_one_form_of_a_stem_and_the_cosines_of_a_comparison(space):
    nearest = dict(nearest_words(space, "scarcely", 30))
    assert "hard" not in nearest
    compared = similarity_matrix(space, ["scarcely", "hardly"])[0, 1]
    assert nearest["hardly"] == pytest.approx(compared, abs=1e-3)


def test_an_analogy_of_endings_may_be_answered_by_another_form(space):
    assert "jumped" in dict(analogy(space, "walk", "walked", "jump", 7))
    assert "jumped" not in dict(analogy(space, "rock", "trench", "jump", 30))


def test_a_saved_space_has_the_same_forms(space):
    file = io.BytesIO()
    SemanticSpace(4, language="en").fit(passages()).save(file)
    file.seek(0)
    assert np.array_equal(SemanticSpace.load(file).place(["hardly"]), space.place(["hardly"]))


def test_a_file_from_before_word_forms_compares_stems(space):
    header, arrays = space.to_arrays()
    del header["forms"], header["settings"]["word_forms"], arrays["space_forms"]
    assert SemanticSpace.from_arrays(header, arrays).similarity("hard", "hardly") > 0.9999
