"""Who is dealt which answers, what a group's grade records, and undoing it."""

from dataclasses import replace
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext

from grading.models import AnswerGroup, Essay, Grade, GroupedAnswer, Role, Sighting, Student
from grading.services.base import essay_state
from grading.services.marks import dashboard, grades, history, releases
from grading.services.marks.answer_groups import dealing, deciding, waiting
from grading.services.marks.answer_groups.deciding import GroupDecision
from grading.services.marks.answer_groups.passing_over import explained
from grading.services.privacy import erasure
from lsa_core import InputError
from tests.grading.answer_groups.grouping import (
    add_answers,
    answered,
    deserved,
    essays_in,
    grade_next,
)
from tests.grading.factories import give_grade, make_essay, make_member, run_jobs
from tests.grading.key_points.keyed import (
    POINTS,
    RIGHT,
    EditedPoint,
    change_key,
    keyed_assignment,
    tick,
)

pytestmark = pytest.mark.django_db

TWO = GroupDecision(grades.Entry(2))


def values_in(group):
    return [essay.grade and essay.grade.value for essay in essays_in(group)]


def test_the_rest_get_a_persons_grade_and_comment_that_is_never_blind():
    assignment, teacher = answered(size=45)
    group = grade_next(assignment, teacher, 2, "Say why.", taken_out={0}, own_grades={1: 3})
    assert values_in(group) == [None, 3, *[2] * 10]
    _, own, *rest = essays_in(group)
    assert (own.grade.comment, {each.grade.comment for each in rest}) == ("", {"Say why."})
    recorded = set(Grade.objects.values_list("by", "role", "reason", "saw_score", "teaches"))
    assert recorded == {(teacher.pk, Role.INSTRUCTOR, Grade.Reason.GROUP, True, True)}
    told = " ".join(event.what for event in history.of(rest[0]))
    assert "graded it 2 in a group of like answers, and so not blind" in told


def test_later_groups_come_with_the_grade_that_like_answers_were_given():
    assignment, teacher = answered(size=60)
    for essay in assignment.essays.order_by("pk")[:6]:
        give_grade(essay, deserved(essay))
    while group := dealing.deal(assignment, teacher):
        assert {deserved(essay) for essay in essays_in(group)} == {group.suggested}
        assert Sighting.objects.filter(essay__in=essays_in(group)).count() == group.members.count()
        grade_next(assignment, teacher)
    assert not assignment.essays.filter(grade=None)


def test_identical_answers_share_a_card_and_its_grade():
    assignment, teacher = answered(size=0)
    add_answers(assignment, ["Osmosis"] * 20 + ["Osmosis."])
    group = grade_next(assignment, teacher, 1)
    assert set(group.members.values_list("card", flat=True)) == {0}
    assert values_in(group) == [1] * 21


def test_an_exception_comes_back_once_and_is_then_marked_singly():
    assignment, teacher = answered(size=3)
    misfit = essays_in(grade_next(assignment, teacher, 1, taken_out={0}, own_grades={1: 2}))[0]
    again = dealing.deal(assignment, teacher)
    assert (essays_in(again), again.suggested) == ([misfit], 2)
    deciding.give(again, GroupDecision(grades.Entry(), taken_out={0}), by=teacher)
    assert dealing.deal(assignment, teacher) is None
    assert waiting.left(assignment, teacher).singly == 1
    assert dashboard.next_to_review(assignment, teacher) == misfit


def test_answers_that_need_a_look_of_their_own_are_in_no_group():
    assignment, teacher = answered(size=0)
    plain, graded, drawn, shared_out = add_answers(assignment, ["One", "Two", "Three", "Four"])
    add_answers(assignment, ["", " \n", "word " * 301])
    make_essay(assignment, "Half", problem="Only a part was read.", read_in_part=True)
    make_essay(assignment, "Mine", teacher)
    make_essay(assignment, "An example", student=None)
    give_grade(graded, 1)
    drawn.picks.create(reason=Grade.Reason.SPOT_CHECK)
    essay_state.refresh(assignment)
    Essay.objects.filter(pk=shared_out.pk).update(
        grader=make_member(assignment.course, Role.ASSISTANT)
    )
    assert essays_in(dealing.deal(assignment, teacher)) == [plain]


def test_two_graders_are_never_shown_the_same_answers():
    assignment, teacher = answered(size=20)
    assistant = make_member(assignment.course, Role.ASSISTANT)
    first, second = dealing.deal(assignment, teacher), dealing.deal(assignment, assistant)
    assert len({*essays_in(first), *essays_in(second)}) == 20
    assert dealing.deal(assignment, teacher) == first
    assert set(dashboard.queue(assignment, assistant)) == set(essays_in(second))
    with pytest.raises(InputError, match="no longer open"):
        deciding.give(first, TWO, by=assistant)


def test_a_group_that_was_left_open_passes_to_a_colleague_and_only_they_can_grade_it():
    assignment, teacher = answered(size=5)
    assistant = make_member(assignment.course, Role.ASSISTANT)
    left_open = dealing.deal(assignment, teacher)
    assert dealing.deal(assignment, assistant) is None
    AnswerGroup.objects.update(shown_at=F("shown_at") - timedelta(minutes=16))
    taken_over = dealing.deal(assignment, assistant)
    assert len(deciding.give(left_open, TWO, by=teacher).passed_over) == 5
    assert deciding.give(taken_over, TWO, by=assistant).together == 5


def test_what_changed_while_the_group_was_open_is_passed_over():
    assignment, teacher = answered(size=5)
    group = dealing.deal(assignment, teacher)
    graded, replaced, held, *_ = essays_in(group)
    give_grade(graded, 0, make_member(assignment.course, Role.ASSISTANT))
    later = make_essay(assignment, "A later attempt.", student=replaced.student)
    Essay.objects.filter(pk=held.pk).update(problem="It could not be read.")
    essay_state.refresh(assignment)
    outcome = deciding.give(group, replace(TWO, own_grades={0: 1}), by=teacher)
    assert (outcome.together, outcome.own_grades, outcome.taken_out) == (2, 0, 0)
    assert {one.essay: one.why for one in explained(group, outcome.passed_over)} == {
        graded: "Graded meanwhile, and that grade stands.",
        replaced: "Another attempt now counts.",
        held: "Held meanwhile, and still to be graded. It could not be read.",
    }
    assert values_in(group) == [0, None, None, 2, 2]
    assert essays_in(dealing.deal(assignment, teacher)) == [later]


def test_a_group_sent_twice_is_graded_once_and_a_different_grade_is_refused():
    assignment, teacher = answered(size=5)
    group = dealing.deal(assignment, teacher)
    assert deciding.give(group, TWO, by=teacher) == deciding.give(group, TWO, by=teacher)
    with pytest.raises(InputError, match="another window"):
        deciding.give(group, GroupDecision(grades.Entry(1)), by=teacher)
    assert Grade.objects.count() == 5


def test_one_grade_off_the_scale_saves_none():
    assignment, teacher = answered(size=5)
    with pytest.raises(InputError, match="not on the scale"):
        grade_next(assignment, teacher, 2, own_grades={4: 9})
    assert not Grade.objects.exists()


def test_a_change_to_the_key_stops_an_open_group_from_being_saved():
    assignment, teacher = answered(keyed_assignment(), size=6)
    run_jobs()
    group = dealing.deal(assignment, teacher)
    change_key(assignment, EditedPoint("The carrot bends."))
    with pytest.raises(InputError, match="changed while"):
        deciding.give(group, TWO, by=teacher)
    assert dealing.deal(assignment, teacher).meaning != group.meaning


def test_totals_from_before_a_new_point_do_not_teach_that_it_is_missing():
    assignment, teacher = answered(keyed_assignment(POINTS[:2], scale_high=3), size=0)
    *earlier, _ = add_answers(assignment, [f"{RIGHT} See page {at}." for at in range(25)])
    for answer in earlier:
        tick(answer, "nn")
    change_key(assignment, replace(POINTS[2], worth=4))
    run_jobs()
    assert list(dealing.deal(assignment, teacher).suggested) == [False, False, True]


def test_a_blind_assistant_gets_no_suggestion_and_stays_blind_to_what_they_take_out():
    assignment, teacher = answered(keyed_assignment(blind_assistants=True), size=18)
    run_jobs()
    assistant = make_member(assignment.course, Role.ASSISTANT)
    assert dealing.deal(assignment, assistant).suggested is None
    assert not Sighting.objects.exists()
    assert dealing.deal(assignment, teacher).suggested is not None


def test_an_earlier_group_is_undone_and_shown_again_but_later_decisions_stand():
    assignment, teacher = answered(size=45)
    first, second = grade_next(assignment, teacher, 2), grade_next(assignment, teacher, 1)
    changed, released, confirmed, seconded, *rest = essays_in(first)
    give_grade(changed, 3)
    releases.release_one(released, by=teacher)
    Grade.objects.filter(essay=confirmed).update(kept=True)
    give_grade(seconded, 0, make_member(assignment.course, Role.ASSISTANT))
    assert deciding.undo(assignment, first.pk, by=teacher) == deciding.Undone(8, 4)
    assert values_in(first) == [3, 2, 2, 2, *[None] * 8]
    assert values_in(second) == [1] * 12
    assert essays_in(dealing.deal(assignment, teacher)) == rest
    with pytest.raises(InputError, match="undone already"):
        deciding.undo(assignment, first.pk, by=teacher)
    with pytest.raises(InputError, match="no longer open"):
        deciding.give(first, TWO, by=teacher)


def test_an_assistant_undoes_only_their_own_groups_and_an_instructor_any():
    assignment, teacher = answered()
    assistant = make_member(assignment.course, Role.ASSISTANT)
    own, theirs = grade_next(assignment, assistant), grade_next(assignment, teacher)
    with pytest.raises(InputError, match="not yours"):
        deciding.undo(assignment, theirs.pk, by=assistant)
    assert deciding.undo(assignment, own.pk, by=teacher).taken_back == 12


def test_erasure_takes_a_student_out_of_their_group_and_the_rest_can_be_undone():
    assignment, teacher = answered(size=5)
    group = grade_next(assignment, teacher)
    erasure.erase_students(Student.objects.filter(pk=essays_in(group)[0].student_id))
    assert GroupedAnswer.objects.count() == 4
    assert deciding.undo(assignment, group.pk, by=teacher).taken_back == 4


def test_a_larger_group_or_class_takes_no_more_queries():
    def queries(size):
        assignment, teacher = answered(size=size)
        with CaptureQueriesContext(connection) as made:
            deciding.undo(assignment, grade_next(assignment, teacher).pk, by=teacher)
        return len(made)

    assert queries(60) <= queries(6)
