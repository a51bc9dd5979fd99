"""What ticks add up to, and what a change to the key does to them."""

import pytest

from grading.models import Grade, Role, State
from grading.services.assignments import editing, key_editing, rescaling
from grading.services.assignments.conversion import Way
from grading.services.assignments.key_editing import EditedKey, EditedPoint
from grading.services.base import answer_keys
from grading.services.marks import grades, history, releases
from lsa_core import InputError
from lsa_core.scale import Scale
from tests.grading.factories import give_grade, instructor_of, make_essay, make_member
from tests.grading.key_points.keyed import (
    MYTH,
    OSMOSIS,
    POINTS,
    change_key,
    draft_of,
    keyed_assignment,
    tick,
)

pytestmark = pytest.mark.django_db


def ticked(assignment, *rows):
    answers = [make_essay(assignment) for _ in rows]
    for answer, letters in zip(answers, rows, strict=True):
        tick(answer, letters)
    return answers


def marks(assignment):
    return list(assignment.essays.order_by("pk").values_list("mark", flat=True))


def test_ticks_add_up_under_a_cap_less_misconceptions():
    assignment = keyed_assignment([*POINTS, EditedPoint(MYTH, -1)], key={"cap": 2}, scale_high=2)
    ticked(assignment, "yyyn", "yxnn", "yyyy", "nnny")
    assert marks(assignment) == [2, 1, 1, 0]


def test_a_point_without_a_tick_is_no_zero():
    answer = make_essay(keyed_assignment())
    with pytest.raises(InputError, match="Tick every key point"):
        tick(answer, "yy")
    assert not tick(answer, "yy", value=2).by_points


def test_a_new_worth_changes_every_total_after_a_preview():
    assignment = keyed_assignment()
    first, *_ = ticked(assignment, "ynn", "nyy", "yyy")
    tick(make_essay(assignment), "ynn", value=3)
    releases.release_one(first, by=instructor_of(assignment))
    draft = draft_of(assignment, changed={0: {"worth": 4}})
    with pytest.raises(key_editing.PreviewNeeded) as asked:
        key_editing.save(assignment, draft)
    effect = asked.value.effect
    assert (effect.changes, effect.released, effect.by_hand) == (
        [("1", "2", 1), ("2", "1", 1)],
        1,
        1,
    )
    assert marks(assignment) == [1, 2, 3, 3]

    key_editing.save(assignment, draft, token=asked.value.token)
    assert key_editing.save(assignment, draft, token=asked.value.token) is None
    assert marks(assignment) == [2, 1, 3, 3]
    first.refresh_from_db()
    assert (first.outdated, first.release.value, first.grades.count()) == (True, 1, 2)
    assert "came to 2 when the key points changed" in history.of(first)[0].what


def test_a_preview_is_asked_again_if_its_effect_has_changed():
    assignment = keyed_assignment()
    ticked(assignment, "ynn")
    draft = draft_of(assignment, cap=1)
    with pytest.raises(key_editing.PreviewNeeded) as asked:
        key_editing.save(assignment, draft)
    ticked(assignment, "nyn")
    with pytest.raises(key_editing.PreviewNeeded):
        key_editing.save(assignment, draft, token=asked.value.token)


def test_an_outranked_grade_follows_too_and_stays_outranked():
    assignment = keyed_assignment()
    [answer] = ticked(assignment, "nyy")
    tick(answer, "ynn", by=make_member(assignment.course, Role.ASSISTANT))
    change_key(assignment, changed={0: None})
    answer.refresh_from_db()
    assert answer.mark == 3
    grades.retract(answer.grade, by=instructor_of(assignment))
    assert marks(assignment) == [0]


def test_the_scale_can_follow_the_points_marks():
    assignment = keyed_assignment()
    ticked(assignment, "yyy", "ynn")
    give_grade(make_essay(assignment), 2)
    change_key(assignment, changed={0: {"worth": 2.5}}, fit_scale=True)
    assert (assignment.scale, marks(assignment)) == (Scale(0, 4.5, 0.5), [4.5, 2.5, 2])
    change_key(assignment, changed={0: None}, fit_scale=True)
    assert (assignment.scale, marks(assignment)) == (Scale(0, 2, 0.5), [2, 0, 2])
    with pytest.raises(InputError, match="not on a scale"):
        change_key(assignment, changed={0: None}, fit_scale=True)
    assert assignment.key_points.count() == 2


@pytest.mark.parametrize(
    ("scale", "way", "by_hand"),
    [(Scale(0, 6), Way.KEEP, 1), (Scale(0, 6), Way.CONVERT, 3), (Scale(0, 2, 0.5), Way.KEEP, 1)],
)
def test_the_same_ticks_give_the_same_mark_before_and_after_a_change_of_scale(scale, way, by_hand):
    assignment = keyed_assignment(scale_high=2)
    ticked(assignment, "ynn")
    give_grade(make_essay(assignment), 1)
    settings = editing.Settings({"scale": scale})
    with pytest.raises(rescaling.ChoiceNeeded) as asked:
        editing.change(assignment, settings)
    editing.change(assignment, settings, way, asked.value.token)
    assignment.refresh_from_db()
    ticked(assignment, "ynn")
    third = scale.snap(scale.high / 3)
    assert marks(assignment) == [third, by_hand, third]


def test_a_checklist_never_changes_a_grade():
    assignment = keyed_assignment(key={"sets_grade": False})
    answer = make_essay(assignment)
    with pytest.raises(InputError, match="overall grade"):
        tick(answer, "ynn")
    tick(answer, "ynn", value=1)
    change_key(assignment, changed={0: {"worth": 9}})
    assert (marks(assignment), Grade.objects.count()) == ([1], 1)


def test_deleting_the_key_leaves_the_grades():
    assignment = keyed_assignment()
    [answer] = ticked(assignment, "yyn")
    assert change_key(assignment, changed=dict.fromkeys(range(3))).losing_ticks == 1
    assert answer_keys.of(assignment) is None
    assert (marks(assignment), answer.state) == ([2], State.GRADED)


def test_an_older_editor_does_not_undo_a_newer_key():
    assignment = keyed_assignment()
    seen, older = key_editing.version_of(answer_keys.of(assignment)), draft_of(assignment, cap=2)
    change_key(assignment, EditedPoint(MYTH, -1))
    with pytest.raises(editing.ChangedMeanwhile):
        key_editing.save(assignment, older, last_seen=seen)


@pytest.mark.parametrize(
    ("draft", "cause"),
    [
        (EditedKey([EditedPoint("?!")]), "Key point 1 has no words"),
        (EditedKey([EditedPoint(OSMOSIS, 0)]), "must be worth"),
        (EditedKey([EditedPoint(OSMOSIS, float("nan"))]), "must be worth"),
        (EditedKey([EditedPoint(MYTH, -1)]), "more than nothing"),
        (EditedKey([EditedPoint(OSMOSIS), EditedPoint(OSMOSIS.upper())]), "repeats"),
        (EditedKey([EditedPoint(OSMOSIS)], cap=0), "1 or more"),
        (EditedKey([EditedPoint(OSMOSIS, id=10**9)]), "deleted meanwhile"),
        (EditedKey([EditedPoint(f"Point {n}") for n in range(51)]), "limit is 50"),
    ],
)
def test_a_bad_key_is_refused_with_its_cause(draft, cause):
    assignment = keyed_assignment()
    with pytest.raises(InputError, match=cause):
        key_editing.save(assignment, draft)
    assert assignment.key_points.count() == 3


@pytest.mark.parametrize(
    ("added", "change"),
    [((), {"changed": {0: {"worth": 9}}}), ((), {"cap": 1}), ([EditedPoint("It bends.")], {})],
)
def test_a_change_that_will_move_totals_awaiting_a_new_point_is_previewed(added, change):
    assignment = keyed_assignment()
    ticked(assignment, "ynn")
    change_key(assignment, EditedPoint(MYTH, -1))
    with pytest.raises(key_editing.PreviewNeeded) as asked:
        key_editing.save(assignment, draft_of(assignment, *added, **change))
    assert (asked.value.effect.awaiting, asked.value.effect.changes) == (1, [])
    assert key_editing.save(assignment, draft_of(assignment, changed={0: {"text": "It leaves."}}))
    assert marks(assignment) == [1]
