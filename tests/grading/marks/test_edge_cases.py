"""Marks that a slip would get wrong for only a few: zeroes, extensions, partners, old drafts."""

import json
from datetime import timedelta
from zipfile import ZipFile

import pytest
from django.utils import timezone

from grading.models import Essay, State
from grading.services.assignments.conversion import Way
from grading.services.assignments.editing import Settings
from grading.services.base import essay_state
from grading.services.essays import attempts
from grading.services.exports import class_exports
from grading.services.marks import releases, results
from grading.services.privacy import personal_data
from lsa_core import Scale
from tests.grading import factories
from tests.grading.exams import sitting
from tests.grading.factories import give_grade, run_jobs, sample_rows
from tests.grading.marks.test_student_marks import ADA, BEN, Room
from tests.grading.modelling.test_changes_meanwhile import change

pytestmark = pytest.mark.django_db

DAY = timedelta(days=1)
LONG = max((row["text"] for row in sample_rows()[24:]), key=len)


def exported(assignment, *columns):
    header, *lines = class_exports.table(assignment)
    return {line[1]: [line[header.index(name)] for name in columns] for line in lines}


def scored(essay, score, **fields):
    """As if a model had given it this score."""
    numbers = dict.fromkeys(("score", "low", "high", "classic"), score)
    found = essay.assessments.create(
        model_number=1, doubt=1, **{"held": False, **fields}, **numbers
    )
    Essay.objects.filter(pk=essay.pk).update(assessment=found, needs_copy_check=False)
    essay_state.refresh(essay.assignment, [essay.pk])
    return sitting.fresh(essay)


def test_zero_is_a_grade_a_score_and_a_mark_like_any_other():
    room = Room(scale_low=0)
    graded, suggested = scored(room.hand_in(ADA), 5), scored(room.hand_in(BEN), 0)
    give_grade(graded, 0)
    assert (graded.state, graded.mark) == (State.GRADED, 0)
    assert (suggested.state, suggested.mark) == (State.SCORED, 0)
    assert exported(room.assignment, "grade", "score", "to release") == {
        ADA: [0, 5, 0],
        BEN: [None, 0, None],
    }
    for essay in (graded, suggested):
        releases.release_one(essay, by=room.by, expected=0)
    assert room.marks() == {ADA: 0, BEN: 0}


@pytest.mark.parametrize(
    ("days_ago", "fields", "late", "late_with_extension"),
    [
        (4, {}, False, False),
        (2, {}, True, False),
        (0, {}, True, True),
        (0, {"dated": False}, False, False),
        (0, {"dated": False, "marked_late": True}, True, False),
        (0, {"marked_late": True}, True, True),
    ],
)
def test_an_extension_forgives_all_lateness_but_a_known_time_beyond_it(
    days_ago, fields, late, late_with_extension
):
    now = timezone.now()
    room = Room(due_at=now - 3 * DAY)
    essay = room.hand_in(ADA, submitted_at=now - days_ago * DAY, **fields)
    room.adjust(ADA, due_at=now - DAY)
    assert (essay.late, sitting.fresh(essay).late) == (late, late_with_extension)


def test_going_back_to_an_attempt_that_was_released_gives_back_its_mark():
    room, drafts = Room(), []
    for grade in (5, 2):
        drafts.append(room.hand_in(ADA, grade=grade))
        attempts.choose(drafts[-1])
        room.release()
    attempts.choose(drafts[0])
    assert room.marks() == {ADA: 5}


@pytest.mark.parametrize(("late", "extended"), [(ADA, BEN), (BEN, ADA)])
def test_the_table_and_the_download_have_each_members_own_lateness_penalty_and_mark(late, extended):
    room = Room(due_at=timezone.now() - DAY)
    room.hand_in(ADA, BEN, grade=5)
    room.adjust(late, penalty=2)
    room.adjust(extended, due_at=timezone.now() + DAY)
    columns = ("late", "penalty", "to release", "mark")
    assert exported(room.assignment, *columns) == {
        late: ["yes", 2, 3, None],
        extended: ["no", None, 5, None],
    }
    room.release()
    assert exported(room.assignment, *columns) == {
        late: ["yes", 2, None, 3],
        extended: ["no", None, None, 5],
    }
    for name, expected in ((late, (True, 2, 3)), (extended, (False, 0, 5))):
        archive = ZipFile(personal_data.archive(room.students[name].user))
        [essay] = json.loads(archive.read("data.json"))["essays"]
        mark = essay["result"]["mark"]
        assert (essay["late"], mark["penalty"], mark["point"]["value"]) == expected


def test_the_table_has_no_score_that_is_held_or_set_aside():
    room = Room()
    scored(room.hand_in(ADA), 5, held=True)
    drawn = room.hand_in(BEN)
    drawn.picks.create(reason="spot_check")
    scored(drawn, 4)
    columns = ("score", "score low", "score high", "to release")
    assert exported(room.assignment, *columns) == {ADA: [None] * 4, BEN: [None] * 4}


def test_a_script_is_held_or_set_aside_only_until_that_answer_is_graded():
    script = sitting.hand_in(sitting.make_exam())
    first, second = sitting.answers_of(script)

    def now():
        return Essay.objects.values_list("state", "held", "blind", "mark").get(pk=script.pk)

    scored(first, 3, held=True)
    scored(second, 1.5)
    assert now() == (State.HELD, True, False, None)
    give_grade(first, 0)
    assert now() == (State.SCORED, False, False, 1.5)
    second.picks.create(reason="spot_check")
    essay_state.refresh(second.assignment, [second.pk])
    assert now() == (State.WAITING, False, True, None)
    give_grade(second, 0.5)
    assert now() == (State.GRADED, False, False, 0.5)


@pytest.mark.parametrize("since", ["the scale changed", "the new model failed its check"])
def test_an_earlier_models_estimate_is_not_shown_once_it_cannot_be_trusted(since):
    room = Room(factories.trained_assignment(examples=12, practice=True, verdict="ready"))
    essay = room.hand_in(ADA, text=LONG)
    run_jobs()
    give_grade(essay, 4)
    assert results.mark_of(sitting.fresh(essay))
    if since == "the scale changed":
        change(room.assignment, Settings({"scale": Scale(0, 100)}), Way.CONVERT)
    run_jobs(delayed=True)
    verdict = "ready" if since == "the scale changed" else "not_usable"
    room.assignment.versions.filter(number=2).update(verdict=verdict)
    essay = sitting.fresh(essay)
    assert (essay.assessment.learned_from, results.mark_of(essay)) == (True, None)
