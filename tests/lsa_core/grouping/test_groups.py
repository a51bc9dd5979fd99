"""Which answers are shown together."""

import random

import numpy as np
import pytest

from lsa_core.grouping import grade_chances, likeness
from lsa_core.grouping.answers import (
    MOST_CARDS,
    MOST_TAUGHT,
    MOST_WEIGHED,
    Graded,
    Key,
    WaitingAnswer,
)
from lsa_core.grouping.groups import next_group
from lsa_core.key_points.examining import examine
from lsa_core.key_points.marking import Scheme
from lsa_core.scale import Scale

SCALE = Scale(0, 2)
POINTS = ("Water leaves the cells by osmosis.", "The cells lose their turgor pressure.")
SAYINGS = ("Carrots are orange and grow underground", POINTS[0], " ".join(POINTS))


def class_of(size, seed=0):
    """Each answer's grade is its id's remainder by three."""
    chance = random.Random(seed)
    return [
        WaitingAnswer(at, f"{SAYINGS[at % 3]} See page {chance.randrange(10**6)}")
        for at in range(size)
    ]


def key_for(answers, **options):
    columns = [examine([each.text for each in answers], point) for point in POINTS]
    table = dict(zip((each.id for each in answers), zip(*columns, strict=True), strict=True))
    return Key(Scheme([1, 1]), lambda ids: {at: table[at] for at in ids if at in table}, **options)


def taught(answers, times=1):
    return [Graded(each.id, each.text, each.id % 3 * times) for each in answers]


def ids_in(group):
    return [at for card in group.cards for at in card]


def test_with_nothing_to_go_by_answers_in_like_words_come_together_unsuggested():
    group = next_group(class_of(45), [], SCALE)
    assert group.suggested is None
    assert len(group.cards) == MOST_CARDS
    assert len({at % 3 for at in ids_in(group)}) == 1


def test_one_grade_alone_is_no_ground_for_a_suggestion():
    answers = class_of(30)
    assert next_group(answers[1:], taught(answers[:1]), SCALE).suggested is None


@pytest.mark.parametrize(("scale", "times"), [(SCALE, 1), (Scale(0, 100), 50)])
def test_each_answer_comes_once_and_later_groups_have_learned_their_grade(scale, times):
    answers = class_of(60)
    graded, waiting = taught(answers[:6], times), answers[6:]
    while group := next_group(waiting, graded, scale):
        assert {at % 3 * times for at in ids_in(group)} == {group.suggested}
        assert group.example % 3 * times == group.suggested
        graded += taught((answers[at] for at in ids_in(group)), times)
        waiting = [each for each in waiting if each.id not in ids_in(group)]
    assert sorted(each.id for each in graded) == list(range(60))


def test_a_key_suggests_ticks_and_grades_before_any_is_given():
    answers = class_of(45)
    ticked = next_group(answers, [], SCALE, key_for(answers), by_ticks=True)
    assert {at % 3 for at in ids_in(ticked)} == {sum(ticked.suggested)}
    graded = next_group(answers, [], SCALE, key_for(answers))
    assert {at % 3 for at in ids_in(graded)} == {graded.suggested}


def test_a_checklist_alone_suggests_no_grade():
    answers = class_of(15)
    assert next_group(answers, [], SCALE, key_for(answers, sets_grade=False)).suggested is None


def test_answers_that_are_still_being_examined_wait_their_turn():
    answers = class_of(30)
    assert max(ids_in(next_group(answers, [], SCALE, key_for(answers[:4])))) < 4
    assert next_group(answers, [], SCALE, key_for([])).suggested is None


def test_an_exception_is_not_offered_what_it_was_taken_out_of():
    answers = class_of(10)
    last, key = answers[9], key_for(answers)
    assert next_group([last], taught(answers[:9]), SCALE).suggested == 0
    assert next_group([WaitingAnswer(9, last.text, [0])], taught(answers[:9]), SCALE).suggested == 1
    rejected = WaitingAnswer(9, last.text, [(False, False)])
    assert sum(next_group([rejected], [], SCALE, key, by_ticks=True).suggested) == 1


def test_an_answer_is_offered_the_grade_that_the_same_words_were_given():
    answers = class_of(30)
    odd = Graded(99, f"{SAYINGS[0]} See page 5", 2)
    assert next_group([WaitingAnswer(100, odd.text)], [*taught(answers), odd], SCALE).suggested == 2


def test_only_spacing_and_a_last_full_stop_are_overlooked_in_folding():
    texts = ["Aa", " Aa. ", "aa", "3", "-3", "A\na", "A a"]
    group = next_group([WaitingAnswer(*each) for each in enumerate(texts)], [], SCALE)
    assert sorted(group.cards) == [[0, 1], [2], [3], [4], [5, 6]]


@pytest.mark.parametrize("texts", [[""], ["?", "水", "\ud800", "x" * 5000]])
def test_awkward_answers_are_grouped_like_any_other(texts):
    waiting = [WaitingAnswer(*each) for each in enumerate(texts)]
    group = next_group(waiting, [Graded(8, "", 0), Graded(9, "a", 1)], SCALE)
    assert set(ids_in(group)) <= set(range(len(texts)))
    assert group.suggested in (0, 1)


def test_a_huge_class_is_weighed_a_part_at_a_time():
    answers, asked = class_of(3000), []
    key = Key(Scheme([1]), lambda ids: asked.extend(ids) or {})
    next_group(answers[1500:], taught(answers[:1500]), SCALE, key)
    assert len(asked) == MOST_WEIGHED + MOST_TAUGHT


def test_cosines_are_near_those_of_the_runs_counted_one_by_one():
    texts = [each.text for each in class_of(9)]
    padded = [f" {text.casefold()} " for text in texts]
    runs = [{t[at : at + n] for n in (3, 4, 5) for at in range(len(t) - n + 1)} for t in padded]
    has = np.array([[run in own for run in sorted(set().union(*runs))] for own in runs])
    vectors = has * (1 + np.log(len(texts) / has.sum(axis=0)))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    assert likeness.cosines(texts) == pytest.approx(vectors @ vectors.T, abs=0.1)


@pytest.mark.parametrize("seed", range(5))
def test_turning_the_grades_over_turns_their_chances_over(seed):
    texts = [each.text for each in class_of(30, seed)]
    grades = np.random.default_rng(seed).integers(0, 3, 20).astype(float)
    beliefs = grade_chances.from_wording(texts, likeness.cosines(texts), 20)
    chances, turned = (
        grade_chances.grade_chances(beliefs, each, SCALE.points, SCALE)
        for each in (grades, 2 - grades)
    )
    assert chances.min() >= 0
    assert chances.sum(axis=1) == pytest.approx(1)
    assert turned == pytest.approx(chances[:, ::-1])
