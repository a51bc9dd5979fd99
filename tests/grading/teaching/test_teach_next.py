"""The page that sums up a class's essays."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from grading.models import Essay, Role
from grading.services.essays import adjustments
from grading.services.marks import releases, results
from grading.services.marks.comments import bank, writing
from grading.services.marks.corrections import dismissals
from grading.services.marks.teaching import class_summary, progress
from lsa_core import Scale
from tests.grading import factories, proofread

pytestmark = pytest.mark.django_db

LEVELS = {"10": "Superb", "8": "Sound", "5": "Thin", "0": "Absent"}
TEXT = "It is warm. My freind say that summer is hot. That is all."


@pytest.fixture
def assignment():
    assignment = factories.make_assignment(scale=Scale(0, 20), overall="total")
    for name in ("Thesis", "Evidence"):
        assignment.traits.create(name=name, level_names=LEVELS)
    return assignment


def handed_in(assignment, *points, text=TEXT, name=""):
    user = factories.make_member(assignment.course, name=name)
    essay = proofread.checked_essay(assignment, text, user)
    if points:
        keys = [trait.key for trait in assignment.traits.all()]
        factories.give_grade(essay, None, traits=dict(zip(keys, points, strict=True)))
    return essay


def comment(essay, text="", **entry):
    teacher = factories.instructor_of(essay.assignment)
    writing.put(essay, writing.CommentEntry(0, 11, text=text, **entry), by=teacher)


def summary_of(assignment, viewer=None):
    return class_summary.of(assignment, viewer or factories.instructor_of(assignment))


def page_of(client, assignment):
    client.force_login(factories.instructor_of(assignment))
    return client.get(reverse("teach_next", args=[assignment.pk])).text


def test_each_criterion_is_spread_over_its_levels_and_the_weakest_is_named(assignment):
    essays = [handed_in(assignment, *points) for points in ((10, 5), (8, 5), (8, 4), (10, 10), ())]
    teacher = factories.instructor_of(assignment)
    adjustments.adjust(assignment, essays[3].student, by=teacher, excused=True)
    summary = summary_of(assignment)
    counts = [[len(row.essays) for row in spread.levels] for spread in summary.criteria]
    assert counts == [[1, 2, 0, 0], [0, 0, 3, 0]]
    assert (summary.weakest.name, summary.weakest.average) == ("Evidence", pytest.approx(14 / 3))
    assert {row.level.points: row.essays for row in summary.overall.levels if row.essays} == {
        "12–15": essays[:3]
    }
    assert (summary.handed_in, summary.overall.count) == (4, 3)


def test_errors_rank_by_essays_affected_and_leave_out_what_was_dismissed(assignment):
    habit = handed_in(assignment, text="Their is more. I like it better then that.")
    others = [handed_in(assignment), handed_in(assignment)]
    dismissals.dismiss_word(assignment, "say")
    spelling, confused = summary_of(assignment).errors
    assert (set(spelling.essays), spelling.words) == (set(others), [("freind", "friend", 2)])
    assert (confused.essays, confused.times) == ([habit], 2)
    [example] = spelling.examples
    assert (example.before, example.words) == ("My ", "freind")
    assert example.after == " say that summer is hot."


def test_a_saved_comments_uses_and_comments_of_like_words_are_counted_together(assignment):
    essays = [handed_in(assignment) for _ in range(3)]
    saved = bank.save(assignment.course, "Why?", by=factories.instructor_of(assignment))
    for essay, text in zip(essays, ("Why?", "Why?", "Why, though?"), strict=True):
        comment(essay, text, saved=saved)
    for essay, text in zip(essays, ("Too vague.", "too  vague", "Only once"), strict=True):
        comment(essay, text)
    found = [(one.title.lower()[:3], len(one.essays)) for one in summary_of(assignment).comments]
    assert found == [("why", 3), ("too", 2)]


def test_hidden_names_stay_hidden_in_lists_and_in_examples(assignment, client):
    for name in ("Zora Quill", "Yusuf Marsh"):
        comment(handed_in(assignment, 8, 5, text=f"I, {name}, have a freind.", name=name), "Who?")
    assert "Zora Quill" in page_of(client, assignment)
    assignment.hide_names = True
    assignment.save()
    page = page_of(client, assignment)
    assert "[name hidden]" in page
    assert not any(part in page for part in ("Zora", "Quill", "Yusuf", "Marsh"))


def test_a_suggested_grade_counts_only_once_released_and_never_for_a_blind_grader(client):
    assignment = factories.trained_assignment(verdict="ready")
    first, *_ = factories.scored_essays(assignment, 3)
    assert summary_of(assignment).overall is None
    releases.release_one(first, by=factories.instructor_of(assignment))
    assert summary_of(assignment).overall.count == 1
    assert "1 of these 1 is a suggested grade that was released" in page_of(client, assignment)
    assignment.blind_assistants = True
    assignment.save()
    assistant = factories.make_member(assignment.course, Role.ASSISTANT)
    assert summary_of(assignment, assistant).overall is None
    for viewer, marks in ((assistant, 0), (factories.instructor_of(assignment), 1)):
        [shown] = progress.of_students(assignment.course, [first.student], viewer)
        assert len(shown.trend) == marks
    Essay.objects.update(blind=True)
    assert summary_of(assignment).overall is None


def test_an_assistant_learns_nothing_of_their_own_essay(assignment):
    author = handed_in(assignment, 8, 5).student.user
    author.memberships.update(role=Role.ASSISTANT)
    assert summary_of(assignment, author).read == 0


@pytest.mark.parametrize("hide_names", [False, True])
def test_more_essays_take_no_more_queries(assignment, client, hide_names):
    assignment.hide_names = hide_names
    assignment.save()
    assert "No essays yet" in page_of(client, assignment)
    counts = []
    for more in (2, 5):
        for _ in range(more):
            comment(handed_in(assignment, 8, 5), "Why?")
        with CaptureQueriesContext(connection) as queries:
            client.get(reverse("teach_next", args=[assignment.pk]))
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_slip_of_spacing_is_quoted_with_its_word(assignment):
    for _ in range(2):
        proofread.checked_essay(assignment, "It is warm .", errors=[(" .", "punctuation", ".")])
    [pattern] = summary_of(assignment).errors
    assert pattern.words == [("warm .", "warm.", 2)]


def test_a_student_is_told_what_the_next_level_asks_for(assignment):
    assignment.traits.update(levels={"10": "Exact.", "8": "Clear.", "5": "Vague."})
    essay = handed_in(assignment, 5, 10)
    releases.release_one(essay, by=factories.instructor_of(assignment))
    traits = results.mark_of(Essay.objects.get(pk=essay.pk)).traits
    assert [trait.next_level for trait in traits] == ["Next level, Sound: Clear.", ""]
