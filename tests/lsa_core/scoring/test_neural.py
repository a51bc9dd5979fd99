"""The neural method, with the real language model."""

import socket
from io import BytesIO

import numpy as np
import pytest

from lsa_core import EssayScorer, InputError, proofread
from lsa_core.evaluation.cross_validation import evaluate
from lsa_core.features.language_model import Language
from lsa_core.neural.catalog import ModelsMissing
from lsa_core.neural.encoder import encoder
from lsa_core.proofreading.reading import read
from lsa_core.scoring import vectorizer
from lsa_core.scoring.picking import pick_essays
from lsa_core.scoring.preprocessing import counted
from lsa_core.screening.screened import Screened
from lsa_core.version import READER_VERSION
from tests.lsa_core.scoring.sample_class import ESSAYS, GRADES, PROMPT, READING, SCALE

GRADED = 24
CORRECT = (
    "The seasons happen because the axis of the Earth is tilted. In June the north leans towards "
    "the Sun, so the light arrives at a steep angle and the days are long. In December it leans "
    "away, and the same light is spread over more ground. Distance does not matter much, since the "
    "south has summer while the north has winter."
)
FAULTY = (
    "The seasons happens becuase axis of the Earth are tilted. In June the north lean towords "
    "the Sun, so the light arrive on a steep angel and the days is long. In December it leans "
    "away, and the same light is spred over more grounds. Distance do not matter much, since the "
    "south have summer while the north have winter."
)
LONG_WORDS = (
    " The substantial implication of hemisphere are demonstrate a extraordinary circumstances."
    " This considerations is more significanter because it demonstrate to perspective."
)


@pytest.fixture(scope="module")
def readings(pretrained):
    texts = [*ESSAYS[:GRADED], CORRECT, FAULTY]
    return dict(zip(texts, read(texts, correct=False), strict=True))


def fitted(readings, grades=GRADES[:GRADED], method="neural", **settings):
    return EssayScorer(SCALE, method=method, **settings).fit(
        ESSAYS[:GRADED], grades, domain_texts=[READING], prompt=PROMPT, readings=readings
    )


@pytest.fixture(scope="module")
def scorer(readings):
    return fitted(readings)


@pytest.fixture
def no_encoder(readings, scorer, monkeypatch, tmp_path):
    monkeypatch.setenv("LSA_MODELS_DIR", str(tmp_path))
    encoder.unload()


def saved_and_loaded(scorer):
    scorer.save(file := BytesIO())
    file.seek(0)
    return EssayScorer.load(file)


def test_errors_lower_the_score_and_the_explanation_says_so(scorer):
    correct, faulty = scorer.assess([CORRECT, FAULTY])
    assert len(proofread([FAULTY])[0]) >= 5
    assert faulty.raw < correct.raw
    assert faulty.explanation["mechanics"] < min(correct.explanation["mechanics"], -0.1)
    assert sum(faulty.explanation.values()) == pytest.approx(faulty.score, abs=1e-5)


def test_errors_earn_nothing_even_where_the_grades_reward_them(readings):
    texts = ESSAYS[:GRADED]
    rates = Language.of(texts, [()] * GRADED, readings).error_rate
    grades = np.interp(rates, [rates.min(), rates.max()], SCALE).round()
    weights = fitted(readings, grades)._trained.rubric.overall.full.regression.weights
    assert weights["errors"].values == 0
    weights = fitted(readings, sum(SCALE) - grades)._trained.rubric.overall.full.regression.weights
    assert weights["errors"].values < 0


def test_long_words_in_faulty_sentences_are_not_counted_as_vocabulary(scorer):
    def long_words(text):
        style = scorer._trained.vectorizer.style
        unscreened = counted([text], [Screened(text, text, ())])
        [measures] = scorer._trained.vectorizer.read(unscreened).observations.measures
        return measures[style.measure_names.index("very long words")]

    assert long_words(CORRECT + LONG_WORDS) == long_words(CORRECT)
    assert long_words(CORRECT + " The difference in temperature is substantial.") > long_words(
        CORRECT
    )


def test_without_mechanics_nothing_that_sees_errors_is_used(no_encoder):
    neural, full = (fitted({}, method=method, mechanics=False) for method in ("neural", "full"))
    assert neural.assess([CORRECT, FAULTY]) == full.assess([CORRECT, FAULTY])
    assert neural.assess([FAULTY])[0].explanation["mechanics"] == 0
    assert neural.reader_version_ is None


def test_text_that_does_not_count_does_not_dilute_the_errors(scorer):
    pasted = " ".join(max(READING.splitlines(), key=len).split(". ")[:1]) + "."
    texts = [FAULTY, f"Name: Sam Lee\n\n{FAULTY} {pasted} {pasted}"]
    found = counted(texts, scorer._trained.preprocessor.screened(texts))
    alone, padded = Language.of(texts, found.left_out, {}).error_rate
    assert padded == pytest.approx(alone, abs=0.03)
    assert Language.of(texts, [(), ()], {}).error_rate[1] < alone - 0.1


def test_kept_readings_give_the_same_result_as_new_ones(scorer, readings):
    assert scorer.assess([FAULTY, ""], readings=readings) == scorer.assess([FAULTY, ""])
    assert scorer.assess([CORRECT, FAULTY])[1] == scorer.assess([FAULTY])[0]


def test_with_kept_readings_the_encoder_is_not_needed(no_encoder, readings):
    scorer = fitted(readings)
    assert scorer.predict([FAULTY], readings=readings) in scorer.scale_.points
    assert list(evaluate(scorer).methods) == ["neural", "classic", "length"]
    assert len(pick_essays(ESSAYS[:GRADED], 5, method="neural", readings=readings)) == 5


def test_a_model_that_needs_the_encoder_never_scores_without_it(scorer, no_encoder):
    loaded = saved_and_loaded(scorer)
    for work in (loaded.predict, loaded.assess, lambda _: fitted({})):
        with pytest.raises(ModelsMissing, match="lsa download"):
            work([CORRECT])


def test_a_saved_model_names_its_reader_and_refuses_another(scorer, readings, monkeypatch):
    loaded = saved_and_loaded(scorer)
    assert loaded.reader_version_ == READER_VERSION
    assert loaded.assess([FAULTY], readings=readings) == scorer.assess([FAULTY], readings=readings)
    monkeypatch.setattr(vectorizer, "READER_VERSION", READER_VERSION + 1)
    with pytest.raises(InputError, match="Train the model again"):
        loaded.predict([FAULTY], readings=readings)


def test_other_languages_are_told_to_use_the_full_method():
    with pytest.raises(InputError, match=r"only English.*German.*full method"):
        fitted({}, language="de")
    with pytest.raises(InputError, match="only English"):
        pick_essays(ESSAYS[:5], 2, language="de", method="neural")


def test_training_and_scoring_open_no_connection(readings, monkeypatch):
    attempts = []
    for name in ("connect", "connect_ex", "sendto"):
        monkeypatch.setattr(socket.socket, name, lambda *arguments: attempts.append(arguments))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *arguments: attempts.append(arguments))
    encoder.unload()
    fitted(dict(list(readings.items())[1:])).assess([CORRECT])
    assert not attempts
