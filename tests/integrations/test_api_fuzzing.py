"""Schemathesis, with the ids of real rows so that it gets past 404."""

import json
import subprocess
import sys

import pytest
from django.core.files.base import ContentFile

from grading.access import Rule
from grading.api.routes import operations
from grading.services.assignments import domain_texts
from grading.services.imports import lifecycle
from grading.services.modelling import retraining
from grading.services.people import api_tokens
from tests.grading import factories
from tests.grading.exams.sitting import hand_in, make_exam
from tests.harness.installation import Installation
from tests.harness.servers import servers
from tests.harness.waiting import PATIENCE_SECONDS

SCHEMATHESIS = [sys.executable, "-c", "from schemathesis.cli import schemathesis; schemathesis()"]
DELETIONS = ("delete_essay", "discard_upload", "remove_domain_text")
OPTIONS = (
    "--seed=1 --max-examples=12 --phases=fuzzing --mode=all --generation-database=none "
    f"--suppress-health-check=all --no-shrink --no-color --request-timeout={PATIENCE_SECONDS} "
    "--checks=not_a_server_error,status_code_conformance,response_schema_conformance"
)


@pytest.fixture
def api_site(tmp_path):
    """On PostgreSQL, which refuses more values than SQLite does."""
    with (
        servers() as outside,
        Installation(tmp_path, GRADESERVER_API="true", **outside.environment) as site,
    ):
        yield site


def set_up():
    """The instructor's and a student's tokens, and two of each row: one is there to be deleted."""
    assignment = factories.make_assignment(practice=True)
    assignment.traits.create(name="Ideas")
    course, student = assignment.course, factories.make_member(assignment.course)
    factories.add_examples(assignment, factories.sample_rows()[:12])
    table = b"id,essay,grade\n1,A short sample essay.,3"

    exam = make_exam(course, attempts=None)
    script = hand_in(exam, student=student.students.get())

    def rows(title):
        text = f"The {title} essay."
        essay = factories.make_essay(assignment, text, student, file=ContentFile(text, "a.txt"))
        upload = lifecycle.start(assignment, [ContentFile(table, "a.csv")], by=course.instructor)
        return {
            "course_id": course.pk,
            "assignment_id": assignment.pk,
            "essay_id": essay.pk,
            "exam_id": exam.pk,
            "question_id": exam.questions[0].pk,
            "script_id": script.pk,
            "grade_id": factories.give_grade(essay, 3).pk,
            "import_id": upload.pk,
            "domaintext_id": domain_texts.add(
                course, title, f"The {title} reading.", staff_only=False
            ).pk,
        }

    spare, kept = rows("spare"), rows("kept")
    retraining.train_now(assignment)
    return [api_tokens.create(user, "Tests") for user in (course.instructor, student)], spare, kept


def configuration(tokens, spare, kept):
    for operation in operations():
        token = tokens[operation.view_func.rule in (Rule.STUDENT, Rule.AUTHOR)]
        ids = spare if operation.view_func.__name__ in DELETIONS else kept
        yield "[[operations]]"
        yield f"include-operation-id = {json.dumps(operation.view_func.__name__)}"
        yield f'headers.Authorization = "Bearer {token}"'
        yield from (f'parameters."path.{name}" = {pk}' for name, pk in ids.items())


def test_schemathesis_finds_no_server_error_and_no_answer_off_its_schema(api_site, tmp_path):
    (tmp_path / "schemathesis.toml").write_text("\n".join(configuration(*api_site.call(set_up))))
    api_site.settle()
    ran = subprocess.run(
        [*SCHEMATHESIS, "run", f"{api_site.url}/api/v1/openapi.json", *OPTIONS.split()],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert f"Tested: {len(operations())}" in ran.stdout
    assert "Authentication failed" not in ran.stdout
    assert "Traceback" not in api_site.log
