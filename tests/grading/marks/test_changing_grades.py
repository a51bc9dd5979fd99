"""Who may give a grade or take one back, and which grades a change leaves alone."""

import pytest

from grading.models import Grade, Membership, Role, State
from grading.services.essays import review_requests
from grading.services.marks import grades
from lsa_core import InputError
from tests.grading.exams.sitting import fresh
from tests.grading.factories import (
    give_grade,
    instructor_of,
    make_assignment,
    make_essay,
    make_member,
)
from tests.grading.marks.test_release_rules import excuse, graded, release, withdraw

pytestmark = pytest.mark.django_db


@pytest.fixture
def assignment():
    return make_assignment()


@pytest.fixture
def instructor(assignment):
    return instructor_of(assignment)


@pytest.fixture
def assistant(assignment):
    return make_member(assignment.course, Role.ASSISTANT)


def test_a_student_who_joins_the_staff_cannot_touch_their_own_grade(assignment):
    author = make_member(assignment.course)
    grade = graded(assignment, user=author).grade
    ungraded = make_essay(assignment, user=author)
    Membership.objects.filter(user=author).update(role=Role.INSTRUCTOR)
    for act in (
        lambda: give_grade(grade.essay, 6, by=author),
        lambda: grades.retract(grade, by=author),
        lambda: grades.set_teaching(grade, False, by=author),
    ):
        with pytest.raises(InputError, match="your own essay"):
            act()
    assert grades.give_together(assignment, {ungraded.pk: grades.Entry(6)}, by=author) == {}
    assert grades.retract_untouched(assignment, Grade.objects.all(), by=author) == 0


def test_an_instructor_may_take_back_an_assistants_grade_once(assignment, instructor, assistant):
    grade = give_grade(essay := make_essay(assignment), 4, by=assistant)
    grades.retract(grade, by=instructor)
    when = essay.grades.get().retracted_at
    grades.retract(grade, by=instructor)
    assert (fresh(essay).grade, essay.grades.get().retracted_at) == (None, when)
    assert grades.latest_id(essay) == 0


def test_a_grade_that_the_student_has_is_withdrawn_before_it_is_taken_back(assignment, instructor):
    release(essay := graded(assignment))
    with pytest.raises(InputError, match="Withdraw its release"):
        grades.retract(essay.grade, by=instructor)
    withdraw(essay)
    grades.retract(essay.grade, by=instructor)
    assert fresh(essay).grade is None


def test_a_grader_is_told_that_the_grade_they_saw_was_taken_back(assignment, instructor):
    seen = give_grade(essay := graded(assignment), 5)
    grades.retract(seen, by=instructor)
    with pytest.raises(grades.GradedMeanwhile, match="taken back"):
        grades.give(essay, grades.Entry(5), by=instructor, last_seen=seen.pk)


def test_undoing_many_grades_spares_each_that_has_been_acted_on(assignment, instructor, assistant):
    names = ("plain", "followed", "mended", "kept", "out", "withdrawn", "undone")
    essays = {name: graded(assignment) for name in names} | {"elsewhere": graded(make_assignment())}
    ids = {name: essay.grade_id for name, essay in essays.items()}
    give_grade(essays["followed"], 5)
    grades.retract(give_grade(essays["mended"], 5), by=instructor)
    grades.retract(essays["undone"].grade, by=instructor)
    Grade.objects.filter(pk=ids["kept"]).update(kept=True)
    release(essays["out"])
    review_requests.ask(fresh(essays["out"]), "Why?")
    release(essays["withdrawn"])
    withdraw(essays["withdrawn"])
    given = Grade.objects.filter(pk__in=ids.values())
    assert grades.retract_untouched(assignment, given, by=assistant) == 0
    assert grades.retract_untouched(assignment, given, by=instructor) == 3
    standing = {name for name, pk in ids.items() if given.get(pk=pk).retracted_at is None}
    assert standing == {"followed", "kept", "out", "elsewhere"}


def test_a_groups_grade_passes_over_an_answer_that_has_one(assignment, instructor):
    marked, waiting = graded(assignment), make_essay(assignment)
    entries = dict.fromkeys((marked.pk, waiting.pk), grades.Entry(2))
    assert list(grades.give_together(assignment, entries, by=instructor)) == [waiting.pk]
    assert [fresh(each).mark for each in (marked, waiting)] == [4, 2]


def test_a_form_starts_from_the_graders_own_later_grade_or_else_the_one_that_counts(
    assignment, instructor, assistant
):
    essay, other = make_essay(assignment), make_member(assignment.course, Role.ASSISTANT)
    assert grades.starting_point(essay, assistant) is None
    give_grade(essay, 2, by=assistant)
    counting = give_grade(essay, 4)
    assert grades.starting_point(essay, assistant) == counting
    later = give_grade(essay, 3, by=assistant)
    assert [grades.starting_point(essay, one) for one in (assistant, other)] == [later, counting]
    grades.retract(later, by=assistant)
    assert grades.starting_point(essay, assistant) == counting


def test_an_assistants_answer_to_a_request_waits_and_is_corrected_with_its_reply(
    assignment, assistant
):
    give_grade(essay := make_essay(assignment), 3, by=assistant)
    release(essay)
    review_requests.ask(fresh(essay), "Why?")
    give_grade(essay, 4, by=assistant, reply="Looked again.")
    assert (essay.state, essay.release.value) == (State.GRADED, 3)
    give_grade(essay, 5)
    assert (essay.state, essay.release.value) == (State.RELEASED, 5)
    assert essay.requests.get().reply == "Looked again."


def test_answering_an_excused_students_request_releases_nothing(assignment):
    release(essay := graded(assignment))
    review_requests.ask(fresh(essay), "Why?")
    excuse(essay)
    give_grade(essay, 5, reply="Looked again.")
    assert (essay.state, essay.releases.count()) == (State.EXCUSED, 1)


@pytest.mark.parametrize("entry", [{"traits": {"0": 1}}, {"trait_comments": {"0": "Clear."}}])
def test_nothing_is_stored_for_a_criterion_that_the_rubric_lacks(assignment, entry):
    with pytest.raises(InputError, match="does not have"):
        give_grade(make_essay(assignment), 4, **entry)
    assert not Grade.objects.exists()
