"""Essays on their way in, and marks on their way out, through the API."""

import json
from dataclasses import asdict

import pytest
from django.core.serializers.json import DjangoJSONEncoder

from grading.models import Assignment, Essay, Role, Student
from grading.services.base import throttle
from grading.services.marks import results
from tests.grading.api_client import Caller
from tests.grading.factories import (
    instructor_of,
    make_assignment,
    make_essay,
    make_member,
    run_jobs,
    sample_rows,
    scored_essays,
    trained_assignment,
)
from tests.grading.simultaneous import at_once

pytestmark = pytest.mark.django_db

ESSAY = max((row["text"] for row in sample_rows()[24:]), key=len)


def people(assignment):
    student = make_member(assignment.course)
    return Caller(instructor_of(assignment)), Caller(student), f"assignments/{assignment.pk}"


def test_a_retried_submission_is_stored_once_even_after_a_later_one():
    _, student, path = people(make_assignment(attempts=2))
    first = {"text": "The first attempt.", "key": "one"}
    receipt = student("POST", f"{path}/submissions", first)
    student("POST", f"{path}/submissions", {"text": "The second attempt."})
    assert student("POST", f"{path}/submissions", first)["id"] == receipt["id"]
    student("POST", f"{path}/submissions", first | {"text": "Another."}, 409)
    refusal = student("POST", f"{path}/submissions", {"text": "A third."}, 409)
    assert student("GET", f"{path}/terms")["refusal"] == refusal["message"]
    assert [own["counts"] for own in student.every(f"{path}/submissions")] == [False, True]


def test_a_student_is_told_of_the_word_limit_before_the_essay_is_taken():
    _, student, path = people(make_assignment(max_words=2))
    file = {"file": ("mine.txt", b"Four words in all.")}
    assert (
        "4 words" in student("POST", f"{path}/submissions/file", None, 422, files=file)["message"]
    )
    student("POST", f"{path}/submissions", {"text": " \0 "}, 422)
    assert not Essay.objects.exists()
    taken = student("POST", f"{path}/submissions/file", files=file, form={"any_length": "true"})
    assert student.response("GET", f"essays/{taken['id']}/file").getvalue() == file["file"][1]


def test_practice_is_limited_as_on_the_pages():
    _, student, path = people(make_assignment(practice=True))
    for number in range(throttle.PRACTICE.most):
        student("POST", f"{path}/submissions", {"text": f"Attempt {number}."})
    student("POST", f"{path}/submissions", {"text": "One more."}, 429)
    response = student.response("POST", f"{path}/submissions", {"text": "One more."})
    assert 0 < int(response["Retry-After"]) <= 60 * throttle.PRACTICE.minutes


@pytest.mark.django_db(transaction=True)
def test_a_bulk_submission_sent_twice_at_once_is_stored_once():
    instructor, _, path = people(make_assignment())
    joined = Student.objects.get()
    essays = [
        {"external_id": "007", "name": "Sample Student", "text": "The same words."},
        {"student_id": joined.pk, "text": "The same words."},
        {"external_id": "007", "text": "A second attempt."},
    ]

    def send():
        return instructor("POST", f"{path}/submissions/bulk", {"essays": essays})["essays"]

    one, other = at_once(send, send)
    assert [row | {"is_new": not row["is_new"]} for row in one] == other
    assert [row["student_id"] == joined.pk for row in one] == [False, True, False]
    assert (Essay.objects.count(), Student.objects.count()) == (3, 2)


def test_one_unusable_entry_stores_none_and_each_is_named():
    instructor, _, path = people(make_assignment())
    outsider = make_essay(make_assignment()).student
    essays = [
        {"external_id": "1", "text": "Fine."},
        {"student_id": outsider.pk, "text": "In another course."},
        {"text": "By nobody."},
        {"external_id": "2", "text": " "},
    ]
    refusal = instructor("POST", f"{path}/submissions/bulk", {"essays": essays}, 422)
    assert [found["place"] for found in refusal["problems"]] == ["essays.1", "essays.2", "essays.3"]
    assert (Essay.objects.count(), Student.objects.count()) == (1, 2)


def test_a_grade_given_meanwhile_is_a_conflict_and_traits_go_by_name():
    assignment = make_assignment(overall="total", scale_low=0, scale_high=4)
    assignment.traits.create(name="Ideas", scale_high=2)
    assignment.traits.create(name="Style", scale_high=2, scale_labels=["C", "B", "A"])
    instructor, assistant = (Caller(make_member(assignment.course, r)) for r in Role.values[:2])
    path = f"essays/{make_essay(assignment).pk}"
    grade = {"last_seen": 0, "traits": {"Ideas": 1, "Style": "a"}}
    for wrong, place in [
        ({"value": 3}, "value"),
        ({"traits": {"Ideas": 1.5, "Style": "A"}}, "traits.Ideas"),
        ({"traits": grade["traits"] | {"Neatness": 1}}, "traits.Neatness"),
    ]:
        [problem] = instructor("POST", f"{path}/grades", grade | wrong, 422)["problems"]
        assert problem["place"] == place
    given = instructor("POST", f"{path}/grades", grade)
    assert (given["value"], given["traits"]) == (3, {"Ideas": 1, "Style": 2})
    assistant("POST", f"{path}/grades", grade, 409)
    seen = assistant("GET", path)["last_grade_id"]
    assert not assistant("POST", f"{path}/grades", grade | {"last_seen": seen})["prevails"]


def test_a_student_gets_their_result_and_only_once_it_is_released():
    assignment = trained_assignment(verdict="ready")
    instructor, student, path = people(assignment)
    pk = student("POST", f"{path}/submissions", {"text": ESSAY})["id"]
    held = make_essay(assignment, "asdf qwer " * 100)
    assert instructor("GET", f"{path}/progress")["busy"]
    run_jobs()
    assert not instructor("GET", f"{path}/progress")["busy"]
    assert instructor("GET", f"{path}/report")["model"]["graded_count"] == 24
    scores = {row["id"]: row["score"] for row in instructor.every(f"{path}/essays")}
    assessment = instructor("GET", f"essays/{held.pk}/assessment")
    assert scores[held.pk] is assessment["score"] is None
    assert assessment["provisional"]
    instructor("POST", f"essays/{held.pk}/release", {"expected": 1}, 409)
    assert student("GET", f"submissions/{pk}")["result"]["mark"] is None

    preview = instructor("GET", f"{path}/release")
    [item] = preview["items"]
    assert (item["essay_id"], item["mark"], item["automatic"]) == (pk, scores[pk]["score"], True)
    instructor("POST", f"{path}/release", {"token": "stale"}, 409)
    assert instructor("POST", f"{path}/release", {"token": preview["token"]})["scored"] == 1
    result = student("GET", f"submissions/{pk}")["result"]
    assert result["mark"]["point"] == scores[pk]["score"]
    allowed = asdict(results.result_of(Essay.objects.get(pk=pk)))
    assert result == json.loads(json.dumps(allowed, cls=DjangoJSONEncoder))

    student("POST", f"submissions/{pk}/review-request", {"reason": "Please look again."})
    asked = instructor("GET", f"essays/{pk}")
    assert (asked["review_request"], asked["released"]) == ("Please look again.", None)
    instructor("POST", f"essays/{pk}/grades", {"last_seen": 0, "value": 2}, 422)
    instructor("POST", f"essays/{pk}/grades", {"last_seen": 0, "value": 2, "reply": "I have."})
    assert student.every(f"{path}/submissions")[0]["mark"]["point"]["value"] == 2
    assert instructor("DELETE", f"essays/{pk}/release") == {"count": 1}
    assert student("GET", f"submissions/{pk}")["result"]["mark"] is None


def test_an_unproven_model_s_scores_wait_for_a_blind_spot_check():
    assignment = trained_assignment(verdict="unproven")
    scored_essays(assignment, 11)
    instructor, _, path = people(assignment)
    assert instructor("GET", f"{path}/release")["scores_barred"]
    drawn = instructor("POST", f"{path}/spot-check")["waiting"]
    assert [row["id"] for row in instructor.every(f"{path}/essays") if not row["score"]] == sorted(
        drawn
    )
    assert len(drawn) == 10
    while waiting := instructor("GET", f"{path}/spot-check")["waiting"]:
        pk = waiting[0]
        assert instructor("GET", f"essays/{pk}")["score"] is None
        instructor("GET", f"essays/{pk}/assessment", status=409)
        instructor("GET", f"essays/{pk}/grades", status=409)
        score = Essay.objects.get(pk=pk).assessment.score
        grade = instructor("POST", f"essays/{pk}/grades", {"last_seen": 0, "value": score})
        assert (grade["reason"], grade["saw_score"]) == ("spot_check", False)
    check, preview = instructor("GET", f"{path}/spot-check"), instructor("GET", f"{path}/release")
    assert (check["verdict"], check["complete"]) == ("ready", True)
    assert check["agreement"]["count"] == 24 + preview["graded"]
    assert preview["scored"] == 11 - preview["graded"]


def test_a_hidden_name_is_in_no_answer_about_its_essay():
    assignment = trained_assignment()
    author = Student.objects.create(course=assignment.course, name="Zed Sample", external_id="Zed1")
    repeated = "The tilt of the axis is what makes the seasons on Earth. "
    text = f"Name: Zed Sample\nPeriod 3\n\n{ESSAY}\n\n{repeated * 6}"
    essay = make_essay(assignment, text, student=author, external_id="Zed2")
    run_jobs()
    instructor, _, path = people(assignment)
    paths = (f"{path}/essays", f"essays/{essay.pk}", f"essays/{essay.pk}/assessment")

    def answers():
        listed, shown, assessment = (instructor("GET", each) for each in paths)
        last = max((f for f in assessment["flags"] if f["start"]), key=lambda f: f["start"])
        return str([listed, shown, assessment]), shown, shown["text"][last["start"] : last["end"]]

    named, _, stretch = answers()
    Assignment.objects.update(hide_names=True)
    hidden, shown, same_stretch = answers()
    assert "Zed" in named
    assert "Zed" not in hidden
    assert shown["student_id"] is None
    assert same_stretch == stretch
