"""Students' several attempts, as 0.1.0 stored them, after the upgrade."""

from datetime import timedelta

import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from grading.models import Adjustment, Assignment, Essay
from grading.services.base import coursework, essay_state, locks
from grading.services.marks import student_marks

FIRST = ("grading", "0001_initial")
DUE = timezone.now() - timedelta(days=1)
# What happened to each attempt. Then the one that now counts, the one that staff are asked about,
# the student's mark, and whether that is out of date. An attempt's grade is its number.
STUDENTS = {
    "plain": (["", ""], 2, None, None, False),
    "graded, then again": (["graded", ""], 1, 2, None, False),
    "released, then twice more": (["graded released", "", "graded"], 1, 3, 1, False),
    "both released": (["graded released", "graded released"], 2, None, 2, False),
    "first chosen": (["chosen", "graded"], 1, None, None, False),
    "second chosen": (["graded released", "graded chosen"], 2, None, 1, True),
    "regraded": (["graded released regraded", ""], 1, 2, 1, True),
    "excused": (["graded excused", "excused"], 1, None, None, False),
    "practice": (["graded released", ""], 2, None, 1, False),
    "penalised while late": (["", "late penalised"], 2, None, None, False),
    "penalised on time": (["penalised"], 1, None, None, False),
}


@pytest.fixture
def old(transactional_db):
    """The models of 0.1.0, with their tables in place of today's."""
    with connection.schema_editor() as editor:
        for model in apps.get_app_config("grading").get_models():
            editor.delete_model(model)
    MigrationRecorder(connection).migration_qs.filter(app="grading").delete()
    call_command("migrate", *FIRST, verbosity=0)
    yield MigrationLoader(connection).project_state(FIRST).apps
    call_command("migrate", verbosity=0)


def store(assignment, student, attempts):
    """In 0.1.0 the chosen attempt counted, or else the latest."""
    counting = max(range(len(attempts)), key=lambda index: ("chosen" in attempts[index], index))
    for index, happened in enumerate(map(str.split, attempts)):
        number, late = index + 1, "late" in happened
        essay = assignment.essays.create(
            student=student,
            attempt=number,
            chosen="chosen" in happened,
            counts=index == counting,
            listed=index == counting,
            late=late,
            submitted_at=DUE + timedelta(hours=number if late else number - 10),
        )
        if "graded" in happened:
            essay.grade = essay.grades.create(value=number, reason="review")
            essay.state, essay.mark = "graded", number
        if "released" in happened:
            given = {"grade": essay.grade, "earned": number, "value": number, "automatic": False}
            essay.state, essay.release = "released", essay.releases.create(**given)
        if "regraded" in happened:
            essay.grade = essay.grades.create(value=6, reason="review")
            essay.state, essay.mark = "graded", 6
        if "excused" in happened:
            assignment.adjustments.get_or_create(student=student, excused=True)
            essay.state = "excused"
        if "penalised" in happened:
            assignment.adjustments.create(student=student, penalty=1)
        essay.urgency = essay_state.URGENCY[essay.state]
        essay.save()


def test_the_attempt_that_staff_decided_on_counts_and_no_mark_changes(old):
    course = old.get_model("grading", "Course").objects.create(title="Sample course")
    for name, (attempts, *_) in STUDENTS.items():
        assignment = course.assignments.create(
            title=name, scale_low=1, scale_high=6, due_at=DUE, practice=name == "practice"
        )
        store(assignment, course.students.create(name=name), attempts)
    call_command("migrate", verbosity=0)

    derived = Essay.objects.order_by("pk").values(*essay_state.DERIVED)
    migrated = list(derived.all())
    for assignment in Assignment.objects.all():
        counting = assignment.essays.get(counts=True)
        asked = assignment.essays.filter(awaits_choice=True).values_list("attempt", flat=True)
        mark = student_marks.of(coursework.of(assignment, counting.student_id))
        found = (counting.attempt, asked.first(), mark and mark.value, counting.outdated)
        assert found == STUDENTS[assignment.title][1:], assignment.title
        with locks.locked(assignment) as current:
            essay_state.refresh(current)
    assert list(derived.all()) == migrated
    assert Adjustment.objects.get(for_lateness=True).student.name == "penalised while late"
