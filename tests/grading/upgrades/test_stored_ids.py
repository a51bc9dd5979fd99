"""Ids that were stored before they knew their source."""

from importlib import import_module
from pathlib import Path

import pytest
from django.apps import apps

from grading import migrations
from grading.models import Student
from grading.services.people.matching import ClassRoster
from lsa_core.files.people import Id, IdIssuer, Person
from tests.grading import factories

pytestmark = pytest.mark.django_db

[FILE] = Path(migrations.__file__).parent.glob("*_sources_of_stored_ids.py")
upgrade = import_module(f"grading.migrations.{FILE.stem}")


@pytest.mark.parametrize(
    ("name", "file_name", "dated", "source"),
    [
        ("leeann", "leeann_LATE_1002_555_essay.docx", False, IdIssuer.CANVAS),
        ("", "essay.docx", False, IdIssuer.MOODLE),
        ("Ann Lee", "essay.docx", True, IdIssuer.BRIGHTSPACE),
        ("Ann Lee", "Heart_1002_attempt_2026-10-10-10-22-05_a.txt", True, IdIssuer.LOGIN),
        ("Ann Lee", "", False, IdIssuer.SCHOOL),
        ("", "1002.docx", False, IdIssuer.SCHOOL),
    ],
)
def test_a_stored_id_is_sure_only_in_the_source_that_its_file_shows(name, file_name, dated, source):
    assignment = factories.make_assignment()
    student = Student.objects.create(course=assignment.course, name=name, external_id="1002")
    factories.make_essay(
        assignment, student=student, external_id="1002", file_name=file_name, dated=dated
    )
    upgrade.add_sources(apps, None)
    roster = ClassRoster(assignment.course_id)
    found = {
        each: roster.match([Person(ids=(Id(each, "1002"),)).within(assignment.pk)])[0]
        for each in IdIssuer
    }
    assert [each for each, match in found.items() if match and match.sure] == [source]


def test_stored_namesakes_are_told_apart():
    course = factories.make_course()
    for name, number in (("Ann Lee", "7001"), ("Ann Lee", ""), ("Bo Roy", "7003")):
        Student.objects.create(course=course, name=name, external_id=number)
    upgrade.tell_namesakes_apart(apps, None)
    assert list(map(str, course.students.all())) == ["Ann Lee (7001)", "Ann Lee (no. 2)", "Bo Roy"]
