"""Exactly which rows each rule of `access` gives to each kind of person."""

from inspect import getmembers, isfunction, signature

import pytest

from grading import access
from grading.models import NearCopy, Role
from grading.services.people import courses
from tests.grading.exams.sitting import answers_of, hand_in, make_exam
from tests.grading.factories import make_assignment, make_course, make_essay, make_member

pytestmark = pytest.mark.django_db

INSTRUCTOR = {"instructor"}
STAFF = {"assistant", "instructor"}
STUDENTS = {"author", "partner", "classmate"}
MEMBERS = STAFF | STUDENTS
# Both of the staff were once students here, and one student has left the course.
WRITERS = ("author", "assistant", "instructor", "leaver")


def of_each_writer(*kinds, people=STAFF):
    """Rows on each writer's work, which an assistant never gets if it is their own."""
    return {
        f"{writer}'s {kind}": people - ({writer} & {"assistant"})
        for writer in WRITERS
        for kind in kinds
    }


GIVEN = {
    "courses_of": {"course": MEMBERS},
    "courses_staffed_by": {"course": STAFF},
    "courses_taught_by": {"course": INSTRUCTOR},
    "assignments_of": {"assignment": MEMBERS, "exam": MEMBERS, "question": STAFF},
    "assignments_set_for": {"assignment": STUDENTS},
    "assignments_staffed_by": {"assignment": STAFF, "question": STAFF},
    "assignments_taught_by": {"assignment": INSTRUCTOR, "question": INSTRUCTOR},
    "gradebook_items_set_for": {"assignment": STUDENTS, "exam": STUDENTS},
    "gradebook_items_staffed_by": {"assignment": STAFF, "exam": STAFF},
    "gradebook_items_taught_by": {"assignment": INSTRUCTOR, "exam": INSTRUCTOR},
    "exams_of": {"exam": MEMBERS},
    "exams_set_for": {"exam": STUDENTS},
    "exams_staffed_by": {"exam": STAFF},
    "exams_taught_by": {"exam": INSTRUCTOR},
    "essays_written_by": {"author's essay": {"author", "partner"}},
    "scripts_written_by": {"author's script": {"author"}},
    "essays_staffed_by": of_each_writer("essay", "answer"),
    "scripts_staffed_by": of_each_writer("script"),
    "essays_taught_by": of_each_writer("essay", "script", "answer", people=INSTRUCTOR),
    "essays_readable_by": of_each_writer("essay", "answer")
    | {"author's essay": STAFF | {"author", "partner"}},
    "memberships_taught_by": {"membership": INSTRUCTOR},
    "students_taught_by": {"student": INSTRUCTOR},
    "domain_texts_readable_by": {"shared reading": MEMBERS, "staff's reading": STAFF},
    "domain_texts_taught_by": {"shared reading": INSTRUCTOR, "staff's reading": INSTRUCTOR},
    "imports_taught_by": {"import": INSTRUCTOR, "exam's import": INSTRUCTOR},
    "grades_staffed_by": of_each_writer("grade"),
    "key_points_staffed_by": {"key point": STAFF},
    "comments_staffed_by": of_each_writer("comment"),
    "saved_comments_usable_by": {"shared comment": STAFF, "private comment": {"assistant"}},
    "dismissals_restorable_by": of_each_writer("dismissal") | {"dismissed word": INSTRUCTOR},
    "copies_staffed_by": {"copy": STAFF},
}


def furnished_course():
    """Its people by name, and a name for each of its rows."""
    course = make_course()
    people = {name: make_member(course) for name in (*MEMBERS, "leaver")}
    assignment, exam = make_assignment(course), make_exam(course)
    rows = {course: "course", assignment: "assignment", exam: "exam"}
    rows |= dict.fromkeys(exam.questions, "question")
    essays = {}
    for writer in WRITERS:
        essays[writer] = essay = make_essay(assignment, user=people[writer])
        script = hand_in(exam, student=essay.student)
        work = dict.fromkeys(answers_of(script), "answer") | {
            essay: "essay",
            script: "script",
            essay.grades.create(value=3): "grade",
            essay.comments.create(start=0, end=1, text="Good."): "comment",
            assignment.dismissals.create(essay=essay, kind="spelling"): "dismissal",
        }
        rows |= {row: f"{writer}'s {kind}" for row, kind in work.items()}
    essays["author"].partners.add(people["partner"].students.get())
    courses.enrol(course, people["assistant"], Role.ASSISTANT)
    courses.enrol(course, people["instructor"], Role.INSTRUCTOR)
    courses.remove(people["leaver"].memberships.get())
    rows |= dict.fromkeys(course.memberships.all(), "membership")
    rows |= dict.fromkeys(course.students.all(), "student")
    return people, rows | {
        course.domain_texts.create(staff_only=False): "shared reading",
        course.domain_texts.create(staff_only=True, digest="other"): "staff's reading",
        assignment.imports.create(): "import",
        course.exam_imports.create(): "exam's import",
        assignment.key_points.create(text="A point."): "key point",
        course.saved_comments.create(owner=people["instructor"]): "shared comment",
        course.saved_comments.create(owner=people["assistant"], shared=False): "private comment",
        assignment.dismissals.create(word="obliquity"): "dismissed word",
        NearCopy.objects.create(first=essays["author"], second=essays["leaver"], share=1): "copy",
    }


def test_each_rule_gives_exactly_these_rows_to_exactly_these_people():
    people, names = furnished_course()
    furnished_course()
    found = {}
    for rule, function in getmembers(access, isfunction):
        takes = signature(function)
        if list(takes.parameters) == ["user"] and "QuerySet" in str(takes.return_annotation):
            for person, user in people.items() if not rule.startswith("_") else ():
                for row in function(user):
                    name = names.get(row, "another course's")
                    found.setdefault(rule, {}).setdefault(name, set()).add(person)
    assert found == GIVEN


def test_a_closed_prompt_is_for_staff_and_for_those_who_handed_in_that_very_assignment():
    people, names = furnished_course()
    [course] = [row for row, name in names.items() if name == "course"]
    course.assignments.update(is_open=False)
    make_assignment(course, is_open=False)
    readers = [
        {person for person, user in people.items() if access.may_read_prompt(one, user)}
        for one in course.assignments.filter(exam=None).order_by("pk")
    ]
    assert readers == [STAFF | {"author", "partner"}, STAFF | {"author"}, STAFF]
