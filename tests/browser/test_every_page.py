import re
from pathlib import Path

import pytest
import requests
from django.conf import settings
from django.template.loader import render_to_string
from django.test import Client, RequestFactory
from django.test.utils import setup_test_environment

from grading.models import Assignment, ModelVersion
from tests.grading import factories
from tests.harness import tour
from tests.harness.browser import assert_accessible
from tests.harness.installation import Installation
from tests.harness.waiting import free_port

LAUNCH = {"platform": "Sample platform", "message": {"course_title": "Sample", "role": "student"}}
# No address stays on these: they answer a form, a platform or a failure, or pass in a moment.
PASSING = {
    **{f"{name}.html": {} for name in ("400", "403", "403_csrf", "404", "500")},
    **{f"lms/{name}.html": {"launch": LAUNCH} for name in ("account", "choose", "course")},
    **{f"lms/{name}.html": {"launch": LAUNCH} for name in ("open", "return")},
    "lms/refused.html": {"refusal": "The launch is too old."},
    "accounts/connect_school.html": {"url": "/"},
    "accounts/connection_code.html": {"code": "sample"},
    "accounts/dead_link.html": {},
    "answer_groups/awaiting_ticks.html": {"progress": {"checked": 12, "answers": 300}},
    "outage.html": {"cause": "The disk is full."},
    "review/picking.html": {},
    "review/release_waiting.html": {},
}
CHECKED_ON_A_JOURNEY = {
    "accounts/welcome.html",
    "accounts/new_link.html",
    "class_lists/preview.html",
    "explore/compare.html",
    "explore/map.html",
    "explore/search.html",
    "exports/gradebook.html",
}


def passing_pages():
    assignment = Assignment.objects.first()

    def drawn(name):
        # A page that polls its own address gets itself again.
        request = RequestFactory().get(f"/passing/{name}")
        request.user = factories.instructor_of(assignment)
        return render_to_string(name, {"assignment": assignment, **PASSING[name]}, request)

    return {name: drawn(name) for name in PASSING}


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    # Were this used, the demo could not start.
    real = f"postgresql://127.0.0.1:{free_port()}/real"
    with Installation(folder, "demo", GRADESERVER_API="true", DATABASE_URL=real) as installation:
        del installation.environment["DATABASE_URL"]
        yield installation


def test_the_demo_serves_a_trained_course_apart_from_real_data(demo):
    links = re.findall(r"http://\S+/enter/\S+", demo.log)
    assert len(links) >= 2
    assert all(requests.get(link).status_code == 200 for link in links)
    assert demo.call(lambda: ModelVersion.objects.exists())
    assert [path.name for path in demo.data.parent.iterdir()] == ["demo"]


@pytest.fixture(scope="module")
def stops(demo):
    found = {}
    for more in (tour.stops, tour.stops_that_change_the_course):
        found |= demo.call(more)
        demo.settle()
    return [*found.values()]


@pytest.mark.parametrize("look", [{}, {"phone": True, "dark": True}], ids=["wide", "dark phone"])
def test_axe_finds_no_fault_on_any_page(demo, stops, visit, look):
    pages, faults = {}, []

    def check(page, address):
        assert page.goto(address).ok, address
        try:
            assert_accessible(page)
        except AssertionError as fault:
            faults.append(str(fault))

    for person, address in stops:
        if person not in pages:
            pages[person] = visit(person, site=demo, **look)
        check(pages[person], address)
    # With its script, the page that returns to a platform would leave at once.
    pages[None].route("**/launch.js", lambda route: route.fulfill(body=""))
    passing = demo.call(passing_pages)

    def draw(route):
        route.fulfill(
            body=passing[route.request.url.split("/passing/")[1]], content_type="text/html"
        )

    pages[None].route("**/passing/**", draw)
    for name in passing:
        check(pages[None], f"/passing/{name}")
    assert not faults, "\n".join(faults)


def test_no_page_is_left_out(demo, stops):
    def templates_drawn():
        setup_test_environment()
        for person, address in stops:
            client = Client()
            if person:
                client.force_login(person)
            yield from (template.name for template in client.get(address).templates)

    folder = Path(settings.TEMPLATES[0]["DIRS"][0])
    parents = {
        path.relative_to(folder).as_posix(): found[1]
        for path in folder.rglob("*.html")
        if (found := re.match(r'{% extends "(.+?)"', path.read_text(encoding="utf-8")))
    }
    pages = parents.keys() - parents.values()
    toured = demo.call(lambda: set(templates_drawn()))
    assert pages - toured == PASSING.keys() | CHECKED_ON_A_JOURNEY
