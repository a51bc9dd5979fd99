"""Whatever staff and students do, in whatever order, a student has one mark."""

from contextlib import suppress

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from grading.models import Assignment, Essay, State, written_by
from grading.services.assignments import editing, rescaling
from grading.services.base import coursework, essay_state
from grading.services.essays import adjustments, attempts, storing
from grading.services.marks import releases
from lsa_core import InputError
from lsa_core.scale import Scale
from tests.grading import factories
from tests.grading.roads import Roads

NAMES = ("Ada Sample", "Ben Example", "Cy Specimen")
GROUP = NAMES[:2]
names, places, grades = st.sampled_from(NAMES), st.integers(0, 20), st.integers(1, 6)


def step(action, **arguments):
    return st.tuples(st.just(action), st.fixed_dictionaries(arguments))


TWICE = [
    step("submit_again", authors=st.sampled_from([GROUP, *zip(NAMES)]), copied=st.none() | places),
    step("grade", place=places, value=grades),
    step("release_all"),
]
ONCE = [
    step("penalise", name=names, penalty=st.sampled_from([1, 2, 0])),
    step("choose", place=places),
    step("release_one", place=places),
    step("excuse", name=names),
    step("lift_excusals"),
    step("withdraw", place=places),
    step("withdraw_all_and_change_the_scale"),
]
# Every sequence has every action. So few sequences of freely drawn ones would leave some out.
sequences = st.tuples(*TWICE, *TWICE, *ONCE).flatmap(st.permutations)


class Classroom:
    def __init__(self, roads):
        self.roads, self.by = roads, factories.instructor_of(roads.assignment)
        self.students = {one.name: one for one in roads.assignment.course.students.all()}
        self.texts = [row["text"] for row in factories.sample_rows()[24:]]
        self.grades, self.penalties, self.excused = {}, dict.fromkeys(NAMES, 0), set()
        # What the last step must have left as it was, or made so.
        self.marks, self.expected = {}, {}

    @property
    def assignment(self):
        return Assignment.objects.get(pk=self.roads.assignment.pk)

    def essay(self, place):
        essays = list(self.assignment.essays.exclude(student=None).order_by("pk"))
        return essays[place % len(essays)]

    def counting(self, name):
        pk = coursework.of(self.assignment, self.students[name].pk).counting_id
        return Essay.objects.get(pk=pk)

    def due_to(self, name):
        """What a person's grade of the attempt that counts comes to."""
        grade = self.grades.get(self.counting(name).pk)
        if grade is None or name in self.excused:
            return None
        return max(self.assignment.scale.low, grade - self.penalties[name])

    def may_change(self, essay):
        for author in essay.authors():
            self.expected.pop(author.name)

    def hand_in(self, authors, text):
        first, *partners = (self.students[name] for name in authors)
        storing.store(self.assignment, [Essay(student=first, text=text)], [partners])
        factories.run_jobs()

    def start(self, first_grade):
        self.hand_in(GROUP, self.texts.pop())
        self.hand_in(NAMES[2:], self.texts.pop())
        self.grade(0, first_grade)
        self.release_all()

    def submit_again(self, authors, copied):
        before = {name: self.counting(name) for name in authors}
        self.hand_in(authors, self.texts.pop() if copied is None else self.essay(copied).text)
        for name, essay in before.items():
            assert self.counting(name) == essay or essay.pk not in self.grades

    def grade(self, place, value):
        essay = self.essay(place)
        self.grades[essay.pk] = factories.give_grade(essay, value).value

    def adjust(self, name):
        terms = {"penalty": self.penalties[name], "excused": name in self.excused}
        adjustments.adjust(self.assignment, self.students[name], by=self.by, **terms)

    def penalise(self, name, penalty):
        changes = penalty != self.penalties[name]
        self.penalties[name] = penalty
        self.adjust(name)
        if changes and self.marks[name] is not None:
            assert self.counting(name).outdated

    def excuse(self, name):
        self.excused.add(name)
        self.adjust(name)

    def lift_excusals(self):
        while self.excused:
            self.adjust(name := self.excused.pop())
            self.expected.pop(name)

    def choose(self, place):
        essay = self.essay(place)
        attempts.choose(essay)
        assert all(self.counting(author.name) == essay for author in essay.authors())
        self.may_change(essay)

    def release_all(self):
        assignment = self.assignment
        releases.release_all(assignment, token=releases.preview(assignment).token, by=self.by)
        self.expected = {name: due for name in NAMES if (due := self.due_to(name))}

    def release_one(self, place):
        with suppress(InputError):
            releases.release_one(essay := self.essay(place), by=self.by)
            self.may_change(essay)

    def withdraw(self, place):
        releases.withdraw(self.assignment, [(essay := self.essay(place)).pk], by=self.by)
        self.may_change(essay)

    def withdraw_all_and_change_the_scale(self):
        releases.withdraw(self.assignment, by=self.by)
        self.expected = dict.fromkeys(NAMES)
        longer = editing.Settings({"scale": Scale(1, 10, 1)})
        try:
            editing.change(self.assignment, longer)
        except rescaling.ChoiceNeeded as asked:
            editing.change(self.assignment, longer, rescaling.Way.KEEP, asked.token)

    def every_road_gives_the_mark_that_a_person_decided(self):
        found = self.roads.marks()
        self.marks = {name: found.get(name) for name in NAMES}
        assert self.marks == self.marks | self.expected | dict.fromkeys(self.excused)
        self.expected = dict(self.marks)
        for name, mark in found.items():
            essay = self.counting(name)
            assert self.due_to(name) in (None, mark) or essay.outdated
            assert essay.state != State.RELEASED or self.due_to(name) in (None, mark)

    def nothing_derived_is_stale(self):
        essays = Essay.objects.filter(written_by(self.students.values())).order_by("pk")
        before = list(essays.values(*essay_state.DERIVED))
        essay_state.refresh(self.assignment, essays.values_list("pk", flat=True))
        assert list(essays.values(*essay_state.DERIVED)) == before


@pytest.mark.django_db
def test_every_road_agrees_on_each_students_mark():
    assignment = factories.trained_assignment(verdict="ready", model_pinned=True)
    users = [factories.make_member(assignment.course, name=name) for name in NAMES]
    roads = Roads(assignment, users)

    @settings(max_examples=5)
    @given(grades, sequences)
    def follow(first_grade, sequence):
        with transaction.atomic():
            room = Classroom(roads)
            for action, arguments in [("start", {"first_grade": first_grade}), *sequence]:
                getattr(room, action)(**arguments)
                room.every_road_gives_the_mark_that_a_person_decided()
                room.nothing_derived_is_stale()
            transaction.set_rollback(True)

    follow()
