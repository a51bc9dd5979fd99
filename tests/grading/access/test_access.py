"""Every page and every operation of the API, as every kind of person."""

import re
from copy import deepcopy
from dataclasses import dataclass
from urllib.parse import urlsplit

import pytest
from django.apps import apps
from django.db import connection, transaction
from django.http import HttpResponseForbidden
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver, resolve, reverse

from grading.access import Rule
from grading.api.errors import ROOT
from grading.api.routes import operations
from grading.models import Student, User
from grading.services.people import invitations
from grading.views.exams.detours import IN_AN_EXAM
from tests.grading import whole_site
from tests.grading.api_client import Caller, send
from tests.grading.factories import (
    make_course,
)

pytestmark = pytest.mark.django_db

SCRIPT = "\"'><script>alert(1)</script>"
STAFF = {"assistant", "instructor"}
STUDENTS = {"author", "classmate"}
SIGNED_IN = STAFF | STUDENTS | {"other instructor", "administrator"}
ALLOWED = {
    Rule.PUBLIC: SIGNED_IN | {"anonymous"},
    Rule.SIGNED_IN: SIGNED_IN,
    Rule.MEMBER: STAFF | STUDENTS,
    Rule.STUDENT: STUDENTS,
    Rule.AUTHOR: {"author"},
    Rule.AUTHOR_OR_STAFF: STAFF | {"author"},
    Rule.STAFF: STAFF,
    Rule.INSTRUCTOR: {"instructor"},
    Rule.ADMINISTRATOR: {"administrator"},
}
OPERATIONS = {
    (ROOT + each.path[1:].replace("{", "<").replace("}", ">"), each.view_func.__name__): each
    for each in operations()
}
TABLE = ("essays.csv", b"id,essay\n1,A short sample essay.")
# With these, a request gets past validation to the rule that guards it.
REQUESTS = {
    "create_course": {"json": {"title": "New"}},
    "change_course": {"json": {"title": "New"}},
    "create_assignment": {"json": {"title": "New", "scale": {"low": 0, "high": 4}}},
    "change_assignment": {"json": {"title": "New"}},
    "delete_assignment": {"query": {"title": SCRIPT}},
    "add_domain_text": {"json": {"title": "New", "text": "A new reading."}},
    "change_domain_text": {"json": {"title": "New"}},
    "upload_domain_texts": {"files": {"files": ("new.txt", b"A new reading.")}},
    "upload_essays": {"files": {"files": TABLE}},
    "upload_new_exam": {"files": {"files": TABLE}},
    "upload_answers": {"files": {"files": TABLE}},
    "correct_upload": {"json": {"examples": True}},
    "submit": {"json": {"text": "A new essay."}},
    "submit_file": {"files": {"file": ("new.txt", b"A new essay.")}},
    "submit_in_bulk": {"json": {"essays": [{"external_id": "7", "text": "A new essay."}]}},
    "request_review": {"json": {"reason": "Please look again."}},
    "change_authors": {"json": {"student_ids": [1]}},
    "give_grade": {"json": {"last_seen": 0, "value": 3}},
    "change_grade": {"json": {"teaches": False}},
    "release_all": {"json": {"token": "stale"}},
    "release_one": {"json": {"expected": 4}},
    "dismiss_correction": {"json": {"start": 0, "kind": "spelling"}},
    "dismiss_word_or_kind": {"json": {"word": "new"}},
    "add_comment": {"json": {"start": 0, "end": 5, "text": "New"}},
    "change_comment": {"json": {"text": "New"}},
    "save_comment": {"json": {"text": "New"}},
    "change_saved_comment": {"json": {"text": "New"}},
    "create_exam": {"json": {"title": "New", "questions": [{"prompt": "Why?", "marks": 2}]}},
    "change_exam": {"json": {"title": "New"}},
    "give_question": {"json": {"user_id": None}},
    "confirm_blanks": {"json": {"token": "stale"}},
    "submit_exam": {"json": {"answers": [{"question_id": 2**40, "text": "A new answer."}]}},
    "submit_exams_in_bulk": {"json": {"scripts": [{"external_id": "7", "answers": []}]}},
    "request_exam_review": {"json": {"question_ids": [1], "reason": "Please look again."}},
    "set_key_points": {"json": {"points": [{"text": "A new point."}]}},
    "preview_key_points": {"json": {"points": [{"text": "A new point."}]}},
    "propose_key_points": {"json": {"model_answer": "A new point."}},
    "tick_new_point": {"json": {"ticks": [{"grade_id": 1, "tick": "made"}]}},
    "set_adjustment": {"json": {"note": "New"}},
}


@dataclass(frozen=True)
class Route:
    path: str
    methods: tuple[str, ...]
    rule: Rule | None
    operation: str = ""


def routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        path = prefix + str(pattern.pattern)
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, path)
        elif operation := OPERATIONS.get((path, pattern.name)):
            rule = getattr(operation.view_func, "rule", None)
            yield Route(f"/{path}", tuple(operation.methods), rule, pattern.name)
        else:
            yield Route(f"/{path}", ("GET", "POST"), getattr(pattern.callback, "rule", None))


@pytest.fixture
def world():
    """One of everything, and script in all that people can type."""
    site = whole_site.build(SCRIPT)
    Student.objects.update(name=SCRIPT)
    User.objects.filter(pk=site.author.pk).update(name=SCRIPT)
    return site.people, site.ids


def address(route, ids):
    """An argument named for a model stands for that model's first row."""

    def value(argument):
        name = argument[1].removesuffix("_id").replace("_", "")
        if name == argument[1]:
            return "1"
        return str(ids.get(name) or apps.get_model("grading", name).objects.earliest("pk").pk)

    if route.rule is Rule.ADMINISTRATOR:
        ids = ids | {"onetimelink": invitations.waiting(None).get().pk}
    return re.sub(r"<(?:\w+:)?(\w+)>", value, route.path)


def addresses_in_an_exam(route, ids):
    """Exams and questions are assignments too, and scripts and answers are essays, so the routes
    for those can be asked for them."""
    whole = {"assignment": ids["exam"], "essay": ids["script"], "import": ids["exam_import"]}
    part = {"assignment": ids["question"], "essay": ids["answer"]}
    return sorted({address(route, ids | each) for each in (whole, part)} - {address(route, ids)})


def visit(client, method, url, operation=""):
    """The response, and whether the request changed the product's data, which is then undone."""
    # The log is bounded, and once full it would show no query of this request.
    connection.queries_log.clear()
    cookies = deepcopy(client.cookies)
    with transaction.atomic():
        with CaptureQueriesContext(connection) as queries:
            response = send(client, method, url, **REQUESTS.get(operation, {}))
        transaction.set_rollback(True)
    client.cookies = cookies
    writes = r'(UPDATE|DELETE FROM|INSERT (OR \w+ )?INTO) "grading_'
    return response, any(re.match(writes, query["sql"]) for query in queries)


def is_refusal(response):
    to_sign_in = response.get("Location", "").startswith(reverse("sign_in") + "?next=")
    return response.status_code in (401, 403, 404, 405) or to_sign_in


def is_detour(response):
    """A page that an exam does not have leads to one of the exam's own, which is walked too."""
    if response.status_code != 302 or response.request["REQUEST_METHOD"] != "GET":
        return False
    exam_pages = {"exam", "exam_result", "script", *IN_AN_EXAM.values()}
    return resolve(urlsplit(response["Location"]).path).view_name in exam_pages


def faults_of(route, name, client, url, must_open=True):
    answers = [visit(client, method, url, route.operation) for method in route.methods]
    if name not in ALLOWED[route.rule]:
        if any(wrote or not (is_refusal(each) or is_detour(each)) for each, wrote in answers):
            yield "is let in"
    elif must_open and route.rule not in (Rule.PUBLIC, Rule.SIGNED_IN):
        yield from ["is kept out"] * all(is_refusal(response) for response, _ in answers)
    for response, _ in answers:
        if response.status_code >= 500:
            yield "meets an error"
        if must_open and route.operation and response.status_code in (400, 422):
            yield "is stopped before the rule is tried: add the operation to REQUESTS"
        if response.streaming and "attachment" not in response["Content-Disposition"]:
            yield "gets a file that is not a download"
        if "html" in response.get("Content-Type", "") and response.getvalue():
            policy = response.get("Content-Security-Policy", "")
            if "default-src" not in policy or "unsafe" in policy:
                yield "gets a page with no strict content security policy"
            if b"<script>alert" in response.getvalue():
                yield "gets someone's text as script"


@pytest.mark.parametrize("ignore_conflicts", [False, True])
def test_a_refusal_that_writes_is_caught_however_long_the_walk(monkeypatch, ignore_conflicts):
    course = make_course()

    def refuse_too_late(*arguments, **options):
        Student.objects.bulk_create([Student(course=course)], ignore_conflicts=ignore_conflicts)
        return HttpResponseForbidden()

    monkeypatch.setattr(f"{__name__}.send", refuse_too_late)
    connection.queries_log.extend([{"sql": "SELECT 1"}] * connection.queries_limit)
    route = Route("/", ("POST",), Rule.STAFF)
    assert list(faults_of(route, "author", Client(), "/")) == ["is let in"]


def test_every_route_declares_who_may_use_it():
    assert [route.path for route in routes() if route.rule is None] == []


def test_every_route_keeps_its_rule_and_keeps_text_as_text(world):
    people, ids = world
    clients = {name: Client() for name in people}
    for name in SIGNED_IN:
        clients[name].force_login(people[name])
    callers = {name: Caller(person).client for name, person in people.items()}
    for client in (*clients.values(), *callers.values()):
        client.raise_request_exception = False
    faults = [
        f"{route.path} {route.operation}: {name} {fault}"
        for route in routes()
        for name, client in (callers if route.operation else clients).items()
        for fault in faults_of(route, name, client, address(route, ids))
    ]
    faults += [
        f"{url} {route.operation}: {name} {fault}"
        for route in routes()
        for url in addresses_in_an_exam(route, ids)
        for name, client in (callers if route.operation else clients).items()
        if name in ("author", "classmate", "instructor", "other instructor")
        for fault in faults_of(route, name, client, url, must_open=False)
    ]
    assert not faults, "\n".join(faults)


def test_the_walk_finds_every_operation_that_the_api_describes(client):
    paths = client.get(reverse("api:openapi-json")).json()["paths"].values()
    described = [each["operationId"] for methods in paths for each in methods.values()]
    assert sorted(described) == sorted(route.operation for route in routes() if route.operation)


def test_a_session_opens_no_operation_and_a_token_opens_no_page(client):
    instructor = make_course().instructor
    client.force_login(instructor)
    by_token = Caller(instructor).client
    for route in routes():
        if route.rule is not Rule.PUBLIC:
            url = re.sub(r"<.+?>", "1", route.path)
            response = (client if route.operation else by_token).generic(route.methods[0], url)
            assert response.status_code == (401 if route.operation else 302), route.path
