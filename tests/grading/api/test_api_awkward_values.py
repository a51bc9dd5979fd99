"""Values that a database or a parser may choke on, each in a request that is otherwise good."""

import pytest
from django.db import transaction

from tests.grading.api_client import Caller
from tests.grading.factories import make_assignment, make_essay, make_member

pytestmark = pytest.mark.django_db

TEXTS = ("a\0b", "NaN", "9" * 400, "")
NUMBERS = (2**63 - 1, 2**63, -(10**400), 1e308, 5e-324)
SETTINGS = {
    "title": "New",
    "prompt": "Why?",
    "scale": {"low": 1, "high": 6, "step": 1},
    "traits": [
        {"name": "Ideas", "weight": 1, "scale": {"labels": ["B", "A"]}, "levels": {"A": "Clear."}}
    ],
    "max_words": 300,
    "attempts": 2,
    "language": "en",
    "carry_over": {"way": "keep", "token": "any"},
}


def spoilt(value):
    """Copies with one value, or one key, replaced."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from (value | {key: each} for each in spoilt(inner))
        yield value | {"a\0b": next(iter(value.values()))}
    elif isinstance(value, list):
        yield from ([each, *value[1:]] for each in spoilt(value[0]))
    else:
        yield from TEXTS if isinstance(value, str) else NUMBERS


def test_no_awkward_value_is_a_server_error():
    assignment = make_assignment(practice=True)
    course, author = assignment.course, make_member(assignment.course)
    essay = make_essay(assignment, user=author)
    instructor, student = Caller(course.instructor), Caller(author)
    path, table = f"assignments/{assignment.pk}", ("a.csv", b"id,essay\n1,Words.")
    upload = instructor("POST", f"{path}/uploads", files={"files": table})
    [row] = instructor.every(f"uploads/{upload['id']}/rows")
    reading = {"title": "Tilt", "text": "The axis.", "used_by": [assignment.pk]}
    known, new = {"student_id": essay.student_id}, {"external_id": "7", "name": "Sample"}
    corrections = {
        "columns": {"a.csv": {"essay": 1}},
        "authors": {row["place"]: essay.student_id},
        "left_out": ["b.txt"],
    }
    requests = [
        (instructor, "POST", "courses", {"title": "New", "term": "Spring"}),
        (instructor, "POST", f"courses/{course.pk}/domain-texts", reading),
        (instructor, "PATCH", path, SETTINGS),
        (instructor, "PATCH", f"uploads/{upload['id']}", corrections),
        (instructor, "POST", f"{path}/submissions/bulk", {"essays": [known | {"text": "Words."}]}),
        (instructor, "POST", f"{path}/submissions/bulk", {"essays": [new | {"text": "Words."}]}),
        (instructor, "POST", f"essays/{essay.pk}/grades", {"last_seen": 0, "value": 3}),
        (
            instructor,
            "POST",
            f"essays/{essay.pk}/grades",
            {"last_seen": 0, "value": "3", "comment": "Good."},
        ),
        (student, "POST", f"{path}/submissions", {"text": "Words.", "key": "one"}),
        (student, "POST", f"submissions/{essay.pk}/review-request", {"reason": "Why?"}),
    ]

    def status(caller, *request, **options):
        with transaction.atomic():
            response = caller.response(*request, **options)
            transaction.set_rollback(True)
        return response.status_code

    for caller, method, url, body in requests:
        assert status(caller, method, url, body) < 300, url
        for each in spoilt(body):
            assert status(caller, method, url, each) < 500, each
    for value in (*TEXTS, *NUMBERS):
        query = dict.fromkeys(("after", "number"), value)
        for rows in ("essays", "report", "release"):
            assert status(instructor, "GET", f"{path}/{rows}", query=query) < 500
        assert status(instructor, "DELETE", f"grades/{value}") == 404
