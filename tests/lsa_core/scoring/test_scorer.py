import io
import json
import textwrap
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from unittest.mock import Mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from lsa_core import EssayScorer, InputError, Scale, Trait, threads
from lsa_core.scale import weighted_total
from lsa_core.screening.flags import Reason
from lsa_core.text.word_stream import blocks
from tests.lsa_core.scoring.sample_class import ESSAYS, GRADES, PROMPT, READING, SCALE, TRAIT_GRADES
from tests.lsa_core.screening import samples

NEW = ESSAYS[45:]
LONG_READING = f"{samples.READING} In spring the foragers leave again at first light."
TRAITS = [Trait(name, Scale(0, 4), weight) for name, weight in [("science", 2), ("clarity", 1)]]


def reloaded(scorer):
    file = io.BytesIO()
    scorer.save(file)
    file.seek(0)
    return EssayScorer.load(file)


def test_scores_follow_the_grades_of_unseen_essays(scorer):
    assert np.corrcoef(scorer.predict(NEW), GRADES[45:])[0, 1] > 0.7


def test_an_essays_result_is_the_same_alone_or_in_any_batch(scorer):
    texts = [*NEW, "", ". and so", ESSAYS[0]]
    together = scorer.assess(texts)
    assert together == [scorer.assess([text])[0] for text in texts]
    assert together == scorer.assess(texts[::-1])[::-1]
    assert scorer.predict(texts).tolist() == [each.score for each in together]


def test_the_same_inputs_give_the_same_model(scorer):
    again = clone(scorer).fit(ESSAYS[:45], GRADES[:45], domain_texts=[READING], prompt=PROMPT)
    assert again.assess(NEW) == scorer.assess(NEW)


def test_the_model_is_the_same_in_many_blocks_on_two_cores(scorer, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    expected = scorer.assess(ESSAYS)
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    monkeypatch.setattr(threads, "ThreadPoolExecutor", pools := Mock(wraps=ThreadPoolExecutor))
    monkeypatch.setattr(blocks, "__defaults__", (5000,))
    again = clone(scorer).fit(ESSAYS[:45], GRADES[:45], domain_texts=[READING], prompt=PROMPT)
    while_fitting = pools.call_count
    assert again.assess(ESSAYS) == expected
    assert while_fitting
    assert pools.call_count > while_fitting or scorer.method == "classic"


def test_a_saved_scorer_assesses_alike(scorer):
    loaded = reloaded(scorer)
    assert loaded.assess(NEW) == scorer.assess(NEW)
    assert loaded.get_params() == scorer.get_params()


@given(text=st.text(st.characters(), max_size=60))
def test_any_text_gets_a_score_in_its_range_that_its_explanation_adds_up_to(scorer, text):
    for assessment in scorer.assess([text, f"{NEW[len(text) % len(NEW)]} {text}"]):
        json.dumps(asdict(assessment), allow_nan=False)
        assert scorer.scale_.contains(assessment.score)
        assert assessment.low <= assessment.score <= assessment.high
        assert sum(assessment.explanation.values()) == pytest.approx(assessment.score)
        assert sum(assessment.classic_explanation.values()) == pytest.approx(assessment.classic)
        assert abs(assessment.explanation["rounding"]) <= 0.501


def test_neighbours_are_the_ten_nearest_with_their_grades(scorer):
    neighbours = scorer.assess(NEW[:1])[0].neighbours
    cosines = [each.cosine for each in neighbours]
    assert len(neighbours) == 10
    assert cosines == sorted(cosines, reverse=True)
    assert all(each.grade == GRADES[each.index] for each in neighbours)


@pytest.mark.parametrize("text", ["", " \n", "?!"])
def test_a_blank_essay_is_held_at_the_foot_of_the_scale(scorer, text):
    (assessment,) = scorer.assess([text])
    assert (assessment.held, assessment.score) == (True, SCALE[0])
    assert assessment.flags[0].reason is Reason.BLANK


def test_an_essay_far_longer_than_any_graded_is_held():
    scorer = EssayScorer(SCALE, method="classic").fit(ESSAYS[:45], GRADES[:45])
    assert scorer.assess([" ".join(NEW)])[0].flags[0].reason is Reason.UNUSUAL
    assert not any(each.held for each in scorer.assess(NEW))


@pytest.fixture(scope="module")
def by_length():
    """A class that is graded by the number of its sentences."""
    sentences = np.tile(np.arange(8, 14), 6)
    essays = [samples.essay(seed, count) for seed, count in enumerate(sentences)]
    return EssayScorer((8, 13)).fit(essays, sentences, domain_texts=[LONG_READING])


def test_an_essay_is_held_only_if_its_doubted_text_would_have_raised_its_score(by_length):
    texts = [f"{samples.essay(100, count)} {samples.OFF_TOPIC}" for count in (10, 16)]
    middling, full_marks = by_length.assess(texts)
    assert middling.flags[-1].reason is full_marks.flags[-1].reason is Reason.OFF_TOPIC
    assert [flag.reason for flag in middling.flags if flag.holds] == [Reason.LOWERED]
    assert not full_marks.held


@pytest.mark.parametrize(("words", "quoted"), [(45, 45), (46, 0)])
def test_a_long_stretch_of_a_reading_is_no_quotation(by_length, words, quoted):
    taken = " ".join(LONG_READING.split()[:words])
    counted = by_length._trained.preprocessor.counted([f'{samples.essay(100)} "{taken}"'])
    assert counted.quoted.tolist() == [quoted]


@pytest.mark.parametrize("method", ["classic", "full"])
def test_a_writers_own_grade_is_no_evidence_for_their_essay(method):
    essay, authors = ESSAYS[0], list(range(45))
    revised, results = f"{essay} That is what I think.", []
    for grade in SCALE:
        grades = np.r_[grade, GRADES[1:45]]
        scorer = EssayScorer(SCALE, method=method).fit(ESSAYS[:45], grades, authors=authors)
        results.append(scorer.assess([essay.upper(), revised], authors=[None, 0]))
    for low, high in zip(*results, strict=True):
        assert 0 not in [each.index for each in low.neighbours]
        assert abs(high.raw - low.raw) < 0.1 * (SCALE[1] - SCALE[0])
    assert not results[0][1].held


def test_duplicates_and_one_authors_essays_are_one_family():
    essays, authors = [*ESSAYS[:12], ESSAYS[0].upper()], [None, "a", "a", *[None] * 10]
    scorer = EssayScorer(SCALE, method="classic").fit(essays, GRADES[:13], authors=authors)
    assert scorer.families_[[0, 1]].tolist() == scorer.families_[[12, 2]].tolist()
    assert len(set(scorer.families_)) == 11


@pytest.mark.parametrize("method", ["classic", "full"])
def test_near_copies_do_not_make_random_grades_look_certain(method):
    grades = np.random.default_rng(0).integers(0, 11, 30)
    essays = [f"{essay} Thanks{copy}." for copy in range(3) for essay in ESSAYS[:30]]
    scorer = EssayScorer((0, 10), method=method).fit(essays, np.tile(grades, 3))
    assert np.mean([each.high - each.low for each in scorer.assess(NEW)]) > 6


def test_many_near_copies_with_one_grade_are_one_family():
    long_essays = sorted(ESSAYS, key=len)[-6:]
    essays = [f"{essay} Thanks{copy}." for copy in range(10) for essay in long_essays]
    scorer = EssayScorer((0, 5), method="classic").fit(essays, list(range(6)) * 10)
    assert len(set(scorer.families_)) == 6


def test_the_same_few_words_from_many_students_are_good_evidence():
    answers = ["The tilt of the axis", "How close the Sun is", "Clouds", "The axis is tilted"]
    scorer = EssayScorer((0, 1)).fit(answers * 5, [1, 0, 0, 1] * 5)
    assessments = scorer.assess(answers)
    assert [(each.score, each.held) for each in assessments] == [(g, False) for g in (1, 0, 0, 1)]


def test_held_out_scores_do_not_depend_on_the_held_out_grades(scorer):
    changed = np.r_[GRADES[:35], GRADES[35:45][::-1]]
    other = clone(scorer).fit(ESSAYS[:45], changed, domain_texts=[READING], prompt=PROMPT)
    first, second = (each.held_out(np.arange(35), np.arange(35, 45)) for each in (scorer, other))
    assert set(first.raw) == {scorer.method, "classic", "length"}
    for method in first.raw:
        assert first.raw[method].tolist() == second.raw[method].tolist()


def test_holding_out_survives_a_few_equal_grades(scorer):
    train = np.flatnonzero(GRADES[:45] == 3)[:5]
    for scores in scorer.held_out(train, np.arange(40, 45)).scores.values():
        assert np.abs(scores - 3).max() <= 1
        assert np.median(scores) == 3


def test_it_works_in_a_pipeline_under_cross_validation(scorer):
    pipeline = make_pipeline(FunctionTransformer(list), clone(scorer))
    assert cross_val_score(pipeline, np.array(ESSAYS), GRADES, cv=2).min() > 0.3


def test_an_untrained_scorer_says_so():
    with pytest.raises(NotFittedError):
        EssayScorer((0, 4)).predict(["An essay."])


def test_repeats_and_wrapping_change_nothing_in_the_full_score():
    scorer = EssayScorer(SCALE).fit(ESSAYS[:45], GRADES[:45])
    essay = " ".join(NEW[0].split())
    plain, *others = scorer.assess([essay, f"{essay} {essay}", textwrap.fill(essay, 40)])
    assert [each.raw for each in others] == [plain.raw] * 2


@pytest.mark.parametrize("method", ["classic", "full"])
def test_words_past_the_limit_do_not_count(method):
    scorer = EssayScorer(SCALE, method=method, word_limit=40).fit(ESSAYS[:45], GRADES[:45])
    essay = max(NEW, key=len)
    whole, longer = reloaded(scorer).assess([essay, f"{essay} {NEW[1]}"])
    assert whole.raw == longer.raw
    assert Reason.PAST_LIMIT in [flag.reason for flag in whole.flags]


def test_without_mechanics_capitals_and_punctuation_do_not_count():
    scorer = EssayScorer(SCALE, mechanics=False).fit(ESSAYS[:45], GRADES[:45])
    careless = NEW[0].lower().replace(",", "").replace(". ", " ")
    careful, other = scorer.assess([NEW[0], careless])
    assert careful.raw == other.raw
    assert careful.explanation["mechanics"] == 0


def test_labels_are_learned_as_their_points():
    scale = Scale.labelled("FEDCBAS")
    labels = [scale.label(grade).lower() for grade in GRADES]
    scorer = EssayScorer(scale, method="classic").fit(ESSAYS, labels)
    assert reloaded(scorer).grades_.tolist() == GRADES.tolist()


@pytest.mark.parametrize("method", ["classic", "full"])
def test_the_total_is_that_of_the_trait_scores_rounded_once(method):
    scorer = EssayScorer((0, 12), method=method, traits=TRAITS, overall="total")
    scorer.fit(ESSAYS[:45], trait_grades={k: v[:45] for k, v in TRAIT_GRADES.items()})
    for each in reloaded(scorer).assess(NEW):
        scores = {name: trait.score for name, trait in each.traits.items()}
        assert each.score == weighted_total(TRAITS, scores, Scale(0, 12))
        assert each.low <= each.score <= each.high
        assert abs(each.explanation["rounding"]) <= 1.501


def test_a_trait_is_learned_from_the_essays_that_have_it_if_there_are_enough():
    science, clarity = (grades[:45].copy() for grades in TRAIT_GRADES.values())
    science[::3], clarity[2:] = np.nan, np.nan
    scorer = EssayScorer(SCALE, traits=TRAITS)
    scorer.fit(ESSAYS[:45], GRADES[:45], trait_grades={"science": science, "clarity": clarity})
    assessments = scorer.assess(NEW)
    assert list(assessments[0].traits) == ["science"]
    scores = [each.traits["science"].score for each in assessments]
    assert np.corrcoef(scores, TRAIT_GRADES["science"][45:])[0, 1] > 0.6
    assert np.isfinite(scorer.held_out(np.arange(0, 45, 3), np.array([1])).traits["science"])


TEN, VARIED = ESSAYS[:10], [0, 1, 2, 3, 4] * 2


@pytest.mark.parametrize(
    ("essays", "grades", "message"),
    [
        (TEN[:9], VARIED[:9], "at least 10 graded essays, and has 9"),
        ([*TEN[:9], " "], VARIED, "has 9, not counting 1 blank"),
        (TEN, [3] * 10, "the same grade, 3"),
        (TEN[:1] * 10, VARIED, "the same text"),
        (TEN, VARIED[:9], "10 essays but 9 grades"),
        (TEN, [0, 2.5, *VARIED[2:]], "Essay 2: The grade '2.5' is not on the scale of 0 to 4"),
        (TEN, [0, "B+", *VARIED[2:]], "Essay 2: The grade 'B\\+'"),
        (TEN, [0, np.inf, *VARIED[2:]], "Essay 2: The grade 'inf'"),
        (TEN, [0, 1, None, *VARIED[3:]], "Essay 3 has no grade"),
        ([*TEN[:9], None], VARIED, "Text 10 is not a string"),
        (
            [*TEN[:9], "word " * 50_001],
            VARIED,
            "essay 10 has 50,001 words, past the limit of 50,000",
        ),
        (["An essay."] * 50_001, VARIED, "the limit is 50,000"),
    ],
)
def test_bad_input_is_refused_with_its_place_and_cause(essays, grades, message):
    with pytest.raises(InputError, match=message):
        EssayScorer((0, 4)).fit(essays, grades)


@pytest.mark.parametrize(
    "settings",
    [
        {"method": "best"},
        {"language": "Klingon"},
        {"overall": "total"},
        {"word_limit": 0},
        {"scale": ("F", "P")},
    ],
)
def test_impossible_settings_are_refused(settings):
    with pytest.raises(InputError):
        EssayScorer(**{"scale": (0, 4), **settings}).fit(TEN, VARIED)
