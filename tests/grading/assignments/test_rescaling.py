"""Penalties and totals under a new scale or rubric."""

import random
from importlib import import_module

import pytest
from django.apps import apps
from django.urls import reverse

from grading.models import Essay, Grade, State
from grading.services.assignments import duplication, editing, rescaling
from grading.services.assignments.conversion import RubricChange, Way, carried
from grading.services.assignments.editing import Settings
from grading.services.essays import adjustments
from grading.services.marks import history, releases
from grading.services.marks.rubric import PERCENT, Rubric, letter_for
from lsa_core import InputError, Scale, Trait
from tests.grading.factories import give_grade, instructor_of, make_assignment, make_essay

pytestmark = pytest.mark.django_db

LETTERS = Scale.labelled("FDCBA")
SIGNED = Scale.labelled(["F", "D", "C-", "C", "C+", "B-", "B", "B+", "A-", "A"])


def change(assignment, settings, way=Way.CONVERT):
    """Answer the question, and return it."""
    with pytest.raises(rescaling.ChoiceNeeded) as asked:
        editing.change(assignment, settings)
    editing.change(assignment, settings, way, asked.value.token)
    assignment.refresh_from_db()
    return asked.value


def totalled(scale, trait_scale, names="ABC"):
    assignment = make_assignment(scale=scale, overall="total")
    for name in names:
        assignment.traits.create(name=name, scale=trait_scale)
    return assignment


def graded(assignment, *values, **entry):
    essay = make_essay(assignment)
    keys = [trait.key for trait in assignment.traits.all()]
    give_grade(essay, None, traits=dict(zip(keys, values, strict=True)), **entry)
    return essay


def mark(essay):
    return Essay.objects.get(pk=essay.pk).mark


@pytest.mark.parametrize(
    ("old", "grade", "penalty", "new", "now", "converted"),
    [
        (LETTERS, 3, 1, PERCENT, "C (B less 1 step)", "75 (85 less 10)"),
        (LETTERS, 1, 1, PERCENT, "F (D less 1 step)", "50 (65 less 15)"),
        (PERCENT, 85, 10, LETTERS, "75 (85 less 10)", "C (B less 1 step)"),
        (PERCENT, 81, 3, LETTERS, "78 (81 less 3)", "C (B less 1 step)"),
        (PERCENT, 88, 3, LETTERS, "85 (88 less 3)", "B (B less 0 steps)"),
    ],
)
def test_a_penalised_mark_converts_as_a_mark(old, grade, penalty, new, now, converted):
    essay = make_essay(make_assignment(scale=old))
    assignment, teacher = essay.assignment, instructor_of(essay.assignment)
    give_grade(essay, grade)
    adjustments.adjust(assignment, essay.student, by=teacher, penalty=penalty)
    shown = change(assignment, Settings({"scale": new})).examples[-1]
    assert (shown.now, shown.converted) == (now, converted)
    releases.release_one(essay, by=teacher)
    assert new.label(essay.releases.get().value) == converted.split()[0]


def test_a_penalty_of_ten_points_cannot_be_kept_as_ten_letters():
    assignment = totalled(PERCENT, Scale(0, 4))
    student = graded(assignment, 4, 4, 3).student
    adjustments.adjust(assignment, student, by=instructor_of(assignment), penalty=10)
    assert not change(assignment, Settings({"scale": LETTERS})).can_keep


def test_any_penalty_leads_to_the_converted_mark():
    draw = random.Random(0)
    scales = [LETTERS, SIGNED, PERCENT, Scale(1, 6), Scale(0, 20, 0.5), Scale(50, 100, 5)]
    for _ in range(500):
        old, new = draw.sample(scales, 2)
        earned, penalty = draw.choice(old.points), draw.choice(old.points) - old.low
        rubrics = (Rubric(scale, {}, {}, by_percent=False) for scale in (old, new))
        taken = RubricChange(*rubrics).penalty(penalty, earned, Way.CONVERT)
        expected = carried(float(old.snap(earned - penalty)), old, new, Way.CONVERT)
        assert new.contains(new.high - taken)
        assert new.snap(carried(earned, old, new, Way.CONVERT) - taken) == expected


@pytest.mark.parametrize(
    ("scale", "percents", "letters"),
    [
        (LETTERS, [0, 50, 59, 60, 69, 70, 89, 90, 100], "F F F D D C B A A"),
        (SIGNED, [59, 70, 79, 80, 85, 89, 90, 96], "F C- C+ B- B B+ A- A"),
    ],
)
def test_letters_follow_the_usual_percentages(scale, percents, letters):
    assert [scale.label(letter_for(percent, scale)) for percent in percents] == letters.split()


def test_totals_out_of_100_become_letters_by_percentage_now_and_later():
    assignment = totalled(PERCENT, Scale(0, 4), "AB")
    half, good = graded(assignment, 2, 2), graded(assignment, 4, 3)
    question = change(assignment, Settings({"scale": LETTERS}))
    assert [(one.now, one.converted) for one in question.examples] == [("50", "F"), ("88", "B")]
    copy = duplication.copy(
        assignment, assignment.course, title="Again", by=instructor_of(assignment)
    )
    essays = half, good, graded(assignment, 2, 2), graded(copy, 2, 2)
    assert [LETTERS.label(mark(essay)) for essay in essays] == list("FBFF")


@pytest.mark.parametrize("way", [Way.CONVERT, Way.KEEP])
def test_totals_follow_the_traits_that_remain(way):
    assignment = totalled(PERCENT, Scale(0, 4), "ABCD")
    essays = [graded(assignment, 3, 3, 3, last) for last in (0, 3, 4)]
    assert (
        change(assignment, Settings(removed_traits=[assignment.traits.last().pk]), way).grades == 3
    )
    assert list(map(mark, essays)) == [75, 75, 75]


@pytest.mark.parametrize("top", [4, 5])
def test_a_new_trait_sends_totals_back_to_be_finished(client, top):
    assignment = totalled(Scale(0, 4), Scale(0, 1), "ABCD")
    essay = graded(assignment, 1, 1, 1, 1, comment="Well argued")
    settings = Settings({"scale": Scale(0, top)}, traits=[(None, Trait("E", Scale(0, 1)))])
    assert change(assignment, settings).leaves_unfinished
    essay.refresh_from_db()
    assert (essay.state, essay.mark) == (State.WAITING, None)

    client.force_login(instructor_of(assignment))
    form = client.get(reverse("review", args=[essay.pk])).context["form"]
    shown = {field.label: field.value() for field in form.visible_fields()}
    assert shown == dict.fromkeys("ABCD", "1") | {
        "E": None,
        **{f"Comment on {name}": None for name in "ABCDE"},
        "Comment for the student": "Well argued",
    }


def test_a_released_total_is_never_set_aside_for_a_new_trait():
    assignment = totalled(PERCENT, Scale(0, 4))
    releases.release_one(graded(assignment, 3, 3, 3), by=instructor_of(assignment))
    with pytest.raises(InputError, match="Withdraw"):
        editing.change(assignment, Settings(traits=[(None, Trait("D", Scale(0, 4)))]))


def test_history_does_not_credit_a_converted_grade_to_its_grader():
    essay = make_essay(make_assignment())
    give_grade(essay, 5)
    change(essay.assignment, Settings({"scale": PERCENT}))
    teacher = instructor_of(essay.assignment)
    assert [event.what for event in history.of(Essay.objects.get())][:3] == [
        f"{teacher}'s grade became 80 when the scale or rubric changed.",
        "The scale was changed from 1 to 6.",
        f"{teacher} graded it 5, blind (review).",
    ]


def test_the_upgrade_marks_converted_grades_and_those_of_held_essays():
    held = make_essay(make_assignment())
    give_grade(held, 1)
    give_grade(make_essay(held.assignment), 5)
    change(held.assignment, Settings({"scale": PERCENT}))
    Essay.objects.filter(pk=held.pk).update(held=True)
    Grade.objects.update(carried="")
    import_module("grading.migrations.0007_mark_held_and_converted_grades").mark_grades(apps, None)
    assert list(Grade.objects.values_list("value", "teaches", "carried")) == [
        (1, False, ""),
        (5, True, ""),
        (0, False, "converted"),
        (80, True, "converted"),
    ]
