"""The scorers that each release since 0.1.0 saved, and what it made of some texts with them."""

import json

import pytest

from lsa_core import EssayScorer
from tests.fixtures.make import FOLDER

FILES = [path for path in sorted(FOLDER.glob("*/models/*.npz")) if "0.1.0" not in path.parts]


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parts[-3]}-{path.stem}")
def test_a_released_scorer_scores_as_it_did(path, request):
    expected = json.loads(path.with_name("expected.json").read_text())[path.stem]
    if path.stem == "neural":
        request.getfixturevalue("pretrained")
    found = EssayScorer.load(path).assess(expected["texts"])
    for new, old in zip(found, expected["results"], strict=True):
        # The encoder's arithmetic differs a little from one processor to another.
        assert new.raw == pytest.approx(old["raw"], abs=0.1 if path.stem == "neural" else 1e-4)
        if path.stem != "neural":
            assert (new.score, new.low, new.high) == (old["score"], old["low"], old["high"])
            assert [each.effect for each in new.key_points] == pytest.approx(
                [each["effect"] for each in old["key_points"]], abs=1e-4
            )
            assert {name: each.score for name, each in new.traits.items()} == {
                name: each["score"] for name, each in old["traits"].items()
            }
