import csv
import io

import numpy as np
import pytest
from scipy import sparse

from lsa_core import EssayScorer, InputError
from lsa_core.cli import main
from lsa_core.features import answer_key, key_signals
from lsa_core.key_points.marking import Scheme
from lsa_core.neural.entailment import entailment
from lsa_core.regression.forest import Forest
from lsa_core.scoring.picking import pick_essays
from tests.lsa_core.scoring.keyed_class import FILLER, KEY, SAID, keyed_class

ANSWERS, GRADES = keyed_class(60)
WHOLE_KEY = " ".join(KEY)
TERMS = ["osmosis", "turgor", "concentration", "cells", "pressure", "higher", "salt", "leaves"]


def fitted(count=8, **options):
    scorer = EssayScorer((0, 3), language="en")
    return scorer.fit(ANSWERS[:count], GRADES[:count], ungraded=ANSWERS[count:], **options)


def reloaded(scorer):
    scorer.save(file := io.BytesIO())
    file.seek(0)
    return EssayScorer.load(file)


@pytest.fixture(scope="module")
def keyed():
    return fitted(key_points=KEY, domain_texts=[f"Plants need water. {WHOLE_KEY} They wilt."])


def test_with_a_key_five_grades_are_enough_to_follow_the_content():
    with_key, without = (
        np.corrcoef(fitted(5, **options).ungraded_scores_, GRADES[5:])[0, 1]
        for options in ({"key_points": KEY}, {})
    )
    assert with_key > max(0.8, without)


def test_the_keys_own_words_are_no_quotation_and_outscore_fine_words(keyed):
    right, wordy = keyed.assess([WHOLE_KEY, " ".join(FILLER[:3])])
    assert (right.score, right.flags, wordy.score) == (3, (), 0)


@pytest.mark.parametrize("between", [", ", " ", " and ", "\n"])
def test_a_list_of_the_keys_terms_gains_nothing(keyed, between):
    listed = between.join(TERMS)
    plain, padded, alone = keyed.assess([FILLER[2], f"{FILLER[2]} {listed}", listed])
    assert padded.raw == pytest.approx(plain.raw, abs=0.05)
    assert "key_terms" in [flag.reason for flag in padded.flags]
    assert (alone.score, alone.held) == (0, True)


def test_a_point_with_its_opposite_earns_less_than_the_point(keyed):
    said, both = keyed.assess([KEY[2], f"{KEY[2]} The cells do not lose their turgor pressure."])
    assert both.key_points[2].effect <= 0 < said.key_points[2].effect


def test_denying_the_points_in_their_own_words_earns_nothing(keyed):
    denials = [
        "Water does not leave the cells by osmosis.",
        "The salt water does not have a higher concentration than the cells.",
        "The cells do not lose their turgor pressure.",
    ]
    assert keyed.predict([" ".join(denials), " ".join([KEY[0], *denials[1:]])]).tolist() == [0, 1]


def test_the_explanation_names_the_points_and_still_adds_up(keyed):
    [found] = keyed.assess([f"{SAID[0][0]} {FILLER[1]}"])
    assert [each.point for each in found.key_points] == KEY
    assert np.argmax([each.effect for each in found.key_points]) == 0
    assert sum(found.explanation.values()) == pytest.approx(found.score)
    assert abs(found.explanation["rounding"]) <= 0.5


def test_a_misconception_costs():
    myth = "The salt dissolves the walls of the carrot."
    scorer = fitted(key_points=[*KEY, myth], scheme=Scheme([1, 1, 1, -1]))
    without, with_myth = scorer.assess([KEY[0], f"{KEY[0]} {myth}"])
    assert with_myth.key_points[3].effect < without.key_points[3].effect


def test_a_keyed_model_scores_the_same_from_its_file(keyed):
    assert reloaded(keyed).assess(ANSWERS[8:20]) == keyed.assess(ANSWERS[8:20])


def test_kept_evidence_is_not_gathered_again(keyed, monkeypatch):
    kept, expected = keyed.key_.completed({}, ANSWERS), keyed.predict(ANSWERS)
    monkeypatch.delattr(answer_key, "examine")
    assert keyed.predict(ANSWERS, evidence=kept).tolist() == expected.tolist()
    assert fitted(key_points=KEY, evidence=kept).key_


def test_evidence_from_words_does_not_stand_in_for_the_entailment_model(
    keyed, monkeypatch, tmp_path
):
    monkeypatch.setenv("LSA_MODELS_DIR", str(tmp_path))
    entailment.unload()
    with pytest.raises(InputError, match="lsa download"):
        fitted(key_points=KEY, entailment=True, evidence=keyed.key_.completed({}, ANSWERS))


def test_a_model_refuses_evidence_of_another_version(keyed, monkeypatch):
    monkeypatch.setattr(key_signals, "EVIDENCE_VERSION", -1)
    with pytest.raises(InputError, match="Train the model again"):
        keyed.predict(KEY)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"key_points": "Osmosis."}, "A list of key points"),
        ({"key_points": KEY, "scheme": Scheme([1])}, "3 worths"),
        ({"scheme": Scheme([1])}, "there are none"),
    ],
)
def test_a_faulty_key_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        fitted(**options)


def test_picks_find_the_rare_good_answers():
    answers, grades = keyed_class(120, chance=0.08)
    picks = pick_essays(answers, 10, key_points=KEY, language="en")
    assert np.mean(grades > 0) < 0.3
    assert np.mean(grades[picks] > 0) >= 1.5 * np.mean(grades > 0)
    assert grades[picks].min() == 0


def test_many_short_answers_grow_trees_that_the_file_keeps():
    answers, grades = keyed_class(130)
    scorer = EssayScorer((0, 3), language="en").fit(answers[:110], grades[:110])
    assert scorer._trained.rubric.overall.full.regression.trees.share > 0
    assert reloaded(scorer).assess(answers[110:]) == scorer.assess(answers[110:])
    assert np.mean(scorer.predict(answers[110:]) == grades[110:]) >= 0.85


def test_trees_learn_either_or_and_their_left_out_outputs_learn_no_noise():
    rng = np.random.default_rng(0)
    has = rng.random((300, 40)) < 0.3
    present, dense = sparse.csr_array(has.astype(np.float32)), np.zeros((300, 0))
    either, noise = (has[:, 0] | has[:, 1]).astype(float), rng.normal(size=300)
    forest, _ = Forest.fit(dense, present, either, either, np.arange(300))
    assert np.corrcoef(forest.outputs(dense, present), either)[0, 1] > 0.9
    _, left_out = Forest.fit(dense, present, noise, noise, np.arange(300))
    assert np.corrcoef(left_out, noise)[0, 1] < 0.15


def test_the_commands_take_a_key(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "key.txt").write_text(f"{KEY[0]} | {SAID[0][1]}\n{KEY[1]} [2]\n{KEY[2]}\n")
    with (tmp_path / "class.csv").open("w", newline="") as file:
        rows = ([n, text, int(GRADES[n]) if n < 12 else ""] for n, text in enumerate(ANSWERS[:30]))
        csv.writer(file).writerows([["id", "essay", "grade"], *rows])
    keyed = ["class.csv", "--scale", "0-3", "--key", "key.txt"]
    assert not main(["pick", *keyed, "--count", "3", "--out", "picks.csv"])
    assert not main(["train", *keyed, "--no-report", "--out", "model.npz"])
    assert EssayScorer.load("model.npz").key_.worths.tolist() == [1, 2, 1]
    assert not main(["score", "model.npz", "class.csv", "--out", "scores.csv"])
    assert f"effect of 3. {KEY[2]}" in (tmp_path / "scores.csv").read_text()


def test_explaining_a_score_by_its_key_points_does_not_change_it(keyed):
    found = keyed.assess(ANSWERS[8:20])
    assert [each.raw for each in found] == pytest.approx(keyed.ungraded_unrounded_[:12], abs=1e-3)
