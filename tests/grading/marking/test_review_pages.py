import re
from dataclasses import asdict

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from grading.highlighting import marked
from grading.models import Assessment, Essay, NearCopy, ReviewRequest, Role, Student
from grading.services.base import essay_state
from grading.services.essays import adjustments, review_requests
from grading.services.marks import dashboard, evidence, graders, releases
from grading.services.people import courses
from lsa_core import InputError
from lsa_core.screening.flags import Reason, flag
from tests.grading.factories import (
    give_grade,
    instructor_of,
    make_assignment,
    make_essay,
    make_member,
    run_jobs,
    sample_rows,
    scored_essays,
    trained_assignment,
)

pytestmark = pytest.mark.django_db

LONGEST = sorted((row["text"] for row in sample_rows()[24:]), key=len, reverse=True)


def page(client, name, assignment, query=""):
    client.force_login(instructor_of(assignment))
    return client.get(f"{reverse(name, args=[assignment.pk])}?{query}")


def test_the_queue_is_held_essays_then_requests_then_the_most_doubtful(client):
    assignment = trained_assignment()
    *scored, asked = scored_essays(assignment, 4)
    held = make_essay(assignment, "asdf qwer " * 100)
    ReviewRequest.objects.create(essay=asked, reason="Why?")
    essay_state.refresh(assignment)
    run_jobs()
    listed = page(client, "dashboard", assignment).context["essays"]
    assert listed[:2] == [held, asked]
    doubts = [essay.assessment.doubt for essay in listed[2:]]
    assert len(doubts) == len(scored)
    assert doubts == sorted(doubts, reverse=True)

    saved = client.post(held.get_absolute_url(), {"value": "1", "last_seen": 0})
    assert saved.url == asked.get_absolute_url()


def test_a_request_stays_in_the_queue_when_its_student_submits_again():
    asked = make_essay(make_assignment())
    ReviewRequest.objects.create(essay=asked, reason="Why?")
    make_essay(asked.assignment, student=asked.student)
    assert dashboard.next_to_review(asked.assignment, instructor_of(asked.assignment)) == asked


def test_how_the_score_was_made_is_one_click_from_the_essay(client):
    assignment = trained_assignment()
    essay = make_essay(assignment, f"{LONGEST[0]}\n\n{LONGEST[0]}")
    run_jobs()
    client.force_login(instructor_of(assignment))
    first = client.get(essay.get_absolute_url()).text
    assert '<mark class="uncounted" title="This repeats' in first
    assert "cosine" not in first
    assert "Rounding" not in first
    shown = client.get(reverse("essay_details", args=[essay.pk]))
    assert shown.text.count(">cosine ") == 10
    assert "Model version 1 suggested" in shown.text
    total = sum(part.points for part in shown.context["parts"])
    assert total == pytest.approx(shown.context["essay"].assessment.score)


def test_hidden_names_are_not_shown_or_searched(client):
    assignment = make_assignment(hide_names=True)
    student = Student.objects.create(course=assignment.course, name="Sample Hidden")
    essay = make_essay(assignment, student=student)
    assert "Sample Hidden" not in page(client, "dashboard", assignment).text
    assert "Sample Hidden" not in client.get(essay.get_absolute_url()).text
    assert page(client, "dashboard", assignment, "q=Hidden").context["essays"] == []


def test_search_filter_and_order(client):
    assignment = make_assignment()
    low, high, other = (make_essay(assignment, text) for text in ("tilt", "Tilt, axis", "moon"))
    give_grade(low, 2)
    give_grade(high, 5)
    for query, expected in {
        "q=tilt&order=high": [high, low],
        "order=low": [low, high, other],
        "state=waiting": [other],
        "show=examples": [],
        "order=nonsense&page=99&q=%00": [other, low, high],
    }.items():
        assert page(client, "dashboard", assignment, query).context["essays"] == expected


def test_the_dashboard_makes_the_same_queries_for_a_larger_class(client):
    assignment = make_assignment()
    client.force_login(instructor_of(assignment))
    counts = []
    for more in (2, 20):
        for _ in range(more):
            give_grade(make_essay(assignment), 3)
        with CaptureQueriesContext(connection) as queries:
            client.get(reverse("dashboard", args=[assignment.pk]))
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_who_has_not_submitted(client):
    assignment = make_assignment()
    make_essay(assignment, user=make_member(assignment.course, name="Sample Prompt"))
    make_member(assignment.course, name="Sample Absent")
    rows = page(client, "missing", assignment).context["rows"]
    assert [str(student) for student, _ in rows] == ["Sample Absent"]


def test_near_copies_are_shown_side_by_side_with_shared_words_marked(client):
    assignment = make_assignment()
    make_essay(assignment, LONGEST[0])
    make_essay(assignment, f"My own start. {LONGEST[0]}")
    run_jobs()
    assert "Compare" in page(client, "copies", assignment).text
    shown = client.get(reverse("near_copy", args=[NearCopy.objects.get().pk])).text
    assert 'My own start. <mark class="warning"' in shown


def test_a_shared_queue_gives_each_grader_their_own_essays():
    assignment = make_assignment()
    for _ in range(4):
        make_essay(assignment)
    staff = [instructor_of(assignment), make_member(assignment.course, Role.ASSISTANT)]
    graders.share_queue(assignment, staff)
    assert [dashboard.next_to_review(assignment, one).grader for one in staff] == staff
    assert [grader.waiting for grader in graders.compare(assignment)] == [2, 2]


def test_an_assistants_harshness_is_measured_against_the_instructor(client):
    assignment = make_assignment()
    assistant = make_member(assignment.course, Role.ASSISTANT)
    for theirs, mine in ((2, 4), (4, 5)):
        essay = make_essay(assignment)
        give_grade(essay, theirs, by=assistant)
        give_grade(essay, mine)
    assert "Harsher, -1.5" in page(client, "graders", assignment).text


def test_an_unreadable_essay_is_held_with_its_reason():
    essay = make_essay(make_assignment(), "", problem="This PDF is a scan.")
    essay_state.refresh(essay.assignment)
    assert Essay.objects.get().state == "held"
    assert evidence.hold_reasons(essay) == ["This PDF is a scan."]


@given(st.text("<a&", max_size=12), st.lists(st.tuples(st.integers(0, 12), st.integers(0, 12))))
def test_marking_any_stretches_keeps_the_text_whole_and_escaped(text, spans):
    html = marked(text, [{"start": start, "end": end} for start, end in spans])
    bare = html.replace('<mark class="uncounted" title="">', "").replace("</mark>", "")
    assert bare == text.replace("&", "&amp;").replace("<", "&lt;")


@pytest.mark.parametrize(
    "signed",
    ["Name: J. Quillfeather\nPeriod 3\n\n{}", "JO QUILLFEATHER\n\n{}", "{}\nQuillfeather, Jo"],
)
def test_a_name_in_an_essay_is_hidden_on_every_page_with_no_model(client, signed):
    assignment = make_assignment(hide_names=True)
    student = Student.objects.create(course=assignment.course, name="Jo Quillfeather")
    essay = make_essay(assignment, signed.format(LONGEST[0]), student=student)
    make_essay(assignment, f"Sample words. {LONGEST[0]}")
    run_jobs()
    client.force_login(instructor_of(assignment))
    for url in (essay.get_absolute_url(), reverse("near_copy", args=[NearCopy.objects.get().pk])):
        assert "quillfeather" not in client.get(url).text.lower()
    assert page(client, "dashboard", assignment, "q=quillfeather").context["essays"] == []


def test_a_hidden_stretch_stays_hidden_inside_a_marked_one():
    html = marked("by Jo today", [{"start": 0, "end": 11}, {"start": 3, "end": 5, "shown": "?"}])
    assert re.sub("<.*?>", "", html) == "by ? today"


def test_a_stretch_that_counted_is_not_said_to_be_uncounted(client):
    assignment = trained_assignment()
    [essay] = scored_essays(assignment, 1)
    Assessment.objects.update(flags=[asdict(flag(Reason.UNSURE, 0, 20))])
    client.force_login(instructor_of(assignment))
    html = client.get(essay.get_absolute_url()).text
    assert "did not count" not in html
    assert '<mark class="warning"' in html


def test_a_share_of_the_queue_does_not_leave_with_its_grader():
    essay = make_essay(make_assignment())
    assistant = make_member(essay.assignment.course, Role.ASSISTANT)
    graders.share_queue(essay.assignment, [assistant])
    courses.remove(assistant.memberships.get())
    assert dashboard.next_to_review(essay.assignment, instructor_of(essay.assignment)) == essay


def test_a_request_is_in_everyones_queue():
    essay = make_essay(make_assignment())
    instructor = instructor_of(essay.assignment)
    graders.share_queue(essay.assignment, [make_member(essay.assignment.course, Role.ASSISTANT)])
    give_grade(essay, 3)
    releases.release_one(essay, by=instructor)
    review_requests.ask(essay, "Please look again.")
    assert dashboard.next_to_review(essay.assignment, instructor) == essay


def test_an_excused_student_cannot_make_a_request_that_no_queue_would_show():
    essay = make_essay(make_assignment(practice=True))
    adjustments.adjust(essay.assignment, essay.student, by=None, excused=True)
    with pytest.raises(InputError, match="excused"):
        review_requests.ask(essay, "Please look.")
