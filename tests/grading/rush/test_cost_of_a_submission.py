"""A whole class makes these requests in a deadline's last minute, so each query counts.

Before raising a figure, try `select_related`, or asking only when the assignment has the feature.
"""

import html
from contextlib import contextmanager

import pytest
from django.db import connection
from django.db.models.sql.compiler import SQLCompiler
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from grading.services.base import job_runner
from grading.services.modelling import scoring, versions
from tests.grading import factories
from tests.grading.proofread import check
from tests.harness.students import POLL

pytestmark = pytest.mark.django_db

# Each request's queries, and how many of those Django must build anew: see `CompiledQuery`.
MOST = {
    "draft": (8, 2),
    "submit": (33, 3),
    "receipt": (13, 3),
    "poll": (3, 2),
    "result": (13, 4),
}


@pytest.fixture
def assignment():
    return factories.trained_assignment(practice=True, verdict="ready")


def next_poll(page):
    return html.unescape(POLL.search(page.text)[1])


def test_a_submission_keeps_within_its_queries(client, assignment, monkeypatch):
    built, costs = [], {}
    run = SQLCompiler.execute_sql

    def note(compiler, *arguments, **options):
        if type(compiler).as_sql is SQLCompiler.as_sql and "as_sql" not in vars(compiler):
            built.append(compiler)
        return run(compiler, *arguments, **options)

    monkeypatch.setattr(SQLCompiler, "execute_sql", note)

    @contextmanager
    def counted(name):
        built.clear()
        with CaptureQueriesContext(connection) as queries:
            yield
        costs[name] = sum("SAVEPOINT" not in query["sql"] for query in queries), len(built)

    client.force_login(user := factories.make_member(assignment.course))
    editor = reverse("student_assignment", args=[assignment.pk])
    client.get(editor)
    text = max((row["text"] for row in factories.sample_rows()[24:]), key=len)
    typed = {"text": text, "base": "blank:0", "revision": "window:1", "writer": user.pk}
    with counted("draft"):
        assert client.post(reverse("save_draft", args=[assignment.pk]), typed).status_code == 204
    with counted("submit"):
        submitted = client.post(editor, typed | {"base": "window:1", "intent": "submit"})
    with counted("receipt"):
        receipt = client.get(submitted.url)
    with counted("poll"):
        poll = client.get(next_poll(receipt))
    factories.run_jobs()
    with counted("result"):
        assert "Your estimate" in client.get(next_poll(poll)).text
    over = {
        name: cost
        for name, cost in costs.items()
        if any(spent > most for spent, most in zip(cost, MOST[name], strict=True))
    }
    assert not over


def test_corrections_wait_a_moment_for_the_score_but_no_longer(client, assignment):
    client.force_login(user := factories.make_member(assignment.course))
    essay = factories.make_essay(assignment, factories.sample_rows()[30]["text"], user)
    page = client.get(reverse("result", args=[essay.pk]))
    check(essay)
    waited = 0
    while "HX-Retarget" not in page:
        waited += int(POLL.search(page.text)[2])
        assert waited < 3000
        page = client.get(next_poll(page))
    assert waited > 1000
    assert "Reading your essay" in page.text
    assert "still being checked" not in page.text


def test_a_new_submission_is_scored_before_the_class_is_scored_again(assignment, monkeypatch):
    rows = factories.sample_rows()[24:]
    for row in rows[:4]:
        factories.make_essay(assignment, row["text"])
    factories.run_jobs()
    versions.go_back(assignment.model)
    new = factories.make_essay(assignment, rows[-1]["text"])
    monkeypatch.setattr(scoring, "PRACTICE_BATCH", 2)
    monkeypatch.setattr(connection, "compiled_queries", {})
    job_runner.run(assignment.jobs.get(kind="score", state="queued").pk)
    new.refresh_from_db()
    assert new.assessment
    assert assignment.essays.filter(needs_score=True).count() == 3
    factories.run_jobs()
    assert not assignment.essays.filter(needs_score=True).exists()
