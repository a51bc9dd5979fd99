import time

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from lsa_core import proofread
from lsa_core.neural import runtime
from lsa_core.neural.catalog import ModelsMissing
from lsa_core.neural.encoder import GAP, MOST_WORDS, encoder
from lsa_core.neural.graph import in_8_bits, quantised


def words(sentence):
    first, *rest = sentence.split()
    return [first, *(GAP if word == "_" else f" {word}" for word in rest)]


def cosines(first, second):
    return (first * second).sum(1) / np.linalg.norm(first, axis=1) / np.linalg.norm(second, axis=1)


def test_the_converted_model_fills_gaps_as_a_reader_would(pretrained):
    run = [words("She poured a cup of _ and drank it"), words("He is very interested _ music")]
    likeliest = encoder().gap_fillers(run).argmax(axis=1)
    assert likeliest[0] in (
        encoder().pieces.of(drink)[0] for drink in (" coffee", " tea", " water")
    )
    assert likeliest[1] == encoder().pieces.of(" in")[0]


def test_a_sentence_sees_nothing_of_those_beside_it(pretrained):
    sentence = words("They sat on the bank all afternoon")
    alone = encoder().word_vectors([sentence])
    beside = encoder().word_vectors([words("Money loans interest cash"), sentence])[4:]
    within = encoder().word_vectors([words("Money loans interest cash") + sentence])[4:]
    assert cosines(alone, beside).min() > 0.99 > cosines(alone, within).min()


def test_the_longest_sentence_of_the_longest_words_fits_the_model(pretrained):
    vectors = encoder().word_vectors([[" 😀" * 40 + "\ud800"] * MOST_WORDS + [GAP]])
    assert vectors.shape[0] == MOST_WORDS + 1
    assert np.isfinite(vectors).all()


def test_a_text_cannot_pass_for_one_of_the_models_own_signs(pretrained):
    assert not {0, 2, encoder().pieces.of(GAP)[0]} & {
        piece for word in ("<s>", "</s>", "<mask>") for piece in encoder().pieces.of(word)
    }


def test_without_the_model_english_is_refused_with_the_way_out(monkeypatch, tmp_path):
    monkeypatch.setenv("LSA_MODELS_DIR", str(tmp_path))
    encoder.unload()
    with pytest.raises(ModelsMissing, match="Run `lsa download`"):
        proofread(["He go to school."])


@given(arrays(np.float32, (3, 7), elements=st.floats(-100, 100, width=32)))
def test_quantising_moves_no_weight_by_more_than_half_a_step(matrix):
    whole, scales = quantised(matrix, 63)
    assert np.abs(whole).max() <= 63
    assert (np.abs(whole * scales[:, None] - matrix) <= 0.501 * scales[:, None]).all()


def test_one_huge_column_does_not_cost_the_others_their_precision():
    chance = np.random.default_rng(0)
    inputs = chance.normal(size=(50, 64)).astype(np.float32)
    weights = chance.normal(size=(8, 64)).astype(np.float32)
    inputs[:, 0] *= 100
    weights[:, 0] /= 100

    def write(graph):
        given = graph.node("Identity", graph.input("inputs", np.float32, "rows", 64))
        graph.output("outputs", graph.linear(given, weights, np.ones(8, np.float32)))

    [outputs] = runtime.session(in_8_bits(write, {"inputs": inputs})).run(None, {"inputs": inputs})
    exact = inputs @ weights.T + 1
    assert np.linalg.norm(outputs - exact) < 0.04 * np.linalg.norm(exact)


def test_what_is_idle_is_let_go_and_loaded_again(monkeypatch):
    kept = runtime.KeptWhileUsed(object)
    first = kept()
    assert kept() is first
    monkeypatch.setattr(runtime.KeptWhileUsed, "idle_seconds", 0)
    deadline = time.monotonic() + 30
    while kept() is first:
        assert time.monotonic() < deadline
        time.sleep(0.01)
