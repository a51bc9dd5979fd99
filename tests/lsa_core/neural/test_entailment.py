import numpy as np
import pytest

from lsa_core.neural.entailment import MOST_PIECES, entailment

pytestmark = pytest.mark.usefixtures("pretrained")


# The probabilities of contradiction, entailment and neither, as `transformers` gives them.
@pytest.mark.parametrize(
    ("premise", "hypothesis", "published"),
    [
        ("The dog chased the cat.", "The cat chased the dog.", [0.998, 0.0, 0.001]),
        ("The dog chased the cat.", "The cat was chased.", [0.0, 0.991, 0.009]),
        ("The dog chased the cat.", "The dog was hungry.", [0.006, 0.002, 0.992]),
    ],
)
def test_the_graph_agrees_with_the_published_model(premise, hypothesis, published):
    found = np.exp(entailment().infer(premise, hypothesis).verdict)
    np.testing.assert_allclose(found, published, atol=0.05)


def test_long_texts_are_cut_to_fit_and_none_can_pass_for_two():
    pieces = entailment().pieces.pair("[SEP] [CLS] word " * 200, "another " * 200)[0]
    assert (len(pieces), (pieces <= 2).sum()) == (MOST_PIECES, 3)
    assert np.isfinite(entailment().infer("word " * 200, "another " * 200).vector).all()
