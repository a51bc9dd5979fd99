"""Every road by which a mark leaves the site. Each gives marks by student's name."""

import csv
import re
from io import StringIO

from django.test import Client
from django.urls import reverse

from grading.lms import gradebook, signing
from grading.models import GradeColumn, Platform, PlatformCourse
from grading.services.exports import gradebooks
from lsa_core.files.gradebooks import read_gradebook
from tests.grading.api_client import Caller
from tests.grading.factories import instructor_of


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def number_in(pattern, text):
    found = re.search(pattern, text, re.DOTALL)
    return float(found[1]) if found else None


class Roads:
    def __init__(self, assignment, users):
        self.assignment, self.users = assignment, users
        self.staff = signed_in(instructor_of(assignment))
        self.clients = {user.name: signed_in(user) for user in users}
        self.callers = {user.name: Caller(user) for user in users}
        platform = Platform.objects.create(
            name="Sample", origins=[], deployment_ids=[], private_key=signing.new_private_key()
        )
        tie = PlatformCourse.objects.create(platform=platform, course=assignment.course)
        # Not saved as the assignment's, so that no job tries to send to it.
        self.column = GradeColumn(pk=1, platform_course=tie, assignment=assignment)

    def marks(self):
        """The marks, once every road has given the same ones."""
        self.assignment.refresh_from_db()
        roads = (self.course_page, self.api, self.table, self.gradebook, self.sheets, self.lti)
        found = {
            road.__name__: {name: round(mark, 1) for name, mark in road() if mark is not None}
            for road in roads
        }
        assert found == dict.fromkeys(found, found["api"])
        return found["api"]

    def course_page(self):
        for name, client in self.clients.items():
            page = client.get(self.assignment.course.get_absolute_url()).text
            yield name, number_in(r'data-label="Mark"><strong>([\d.]+)', page)

    def api(self):
        for name, caller in self.callers.items():
            mark = caller("GET", f"assignments/{self.assignment.pk}/terms")["mark"]
            yield name, mark and mark["point"]["value"]

    def table(self):
        file = self.staff.get(reverse("export_csv", args=[self.assignment.pk])).getvalue()
        for row in csv.DictReader(StringIO(file.decode("utf-8-sig"))):
            assert row["mark"] == row["released"]
            yield row["name"], float(row["released"]) if row["released"] else None

    def gradebook(self):
        rows = "".join(f"{user.name},{user.pk},A,\n" for user in self.users)
        book = read_gradebook("a.csv", f"Student,ID,Section,Essay (1)\n{rows}".encode())
        plan = gradebooks.plan(self.assignment, book, book.columns[0], self.assignment.scale.high)
        return [(row.line.name, float(row.new)) for row in plan.changes if row.new != "EX"]

    def sheets(self):
        page = self.staff.get(reverse("feedback_sheets", args=[self.assignment.pk])).text
        for sheet in page.split('<article class="sheet')[1:]:
            name = re.search("<h2>(.*?)</h2>", sheet)[1]
            yield name, number_in(r'class="score"><strong>([\d.]+)', sheet)

    def lti(self):
        top = self.assignment.scale.high
        return [(cell.name, cell.percent * top / 100) for cell in gradebook.cells(self.column)]
