"""An earlier attempt's feedback, as its author and the grader of the next one see it."""

import pytest
from django.core.files.base import ContentFile
from django.urls import reverse

from grading.models import Assignment, Essay, Grade, Release
from grading.services.essays import drafts, storing
from grading.services.marks import releases
from grading.services.marks.redrafts import for_staff, inviting
from tests.grading.comments.commenting import comment, release
from tests.grading.factories import make_essay
from tests.grading.redrafts.marked import FIRST, SECOND, mark, revise


@pytest.fixture
def second(room):
    inviting.invite(room.assignment, due_at=None)
    return revise(room)


def changes(client, room, essay, **query):
    client.force_login(room.teacher)
    return client.get(reverse("essay_changes", args=[essay.pk]), query)


def fates(page):
    return [(each.label, each.became) for each in page.context["comparison"].comments]


def test_each_earlier_comment_says_what_its_words_became(client, room, second):
    page = changes(client, room, second)
    assert fates(page) == [
        ("Changed", "leaning on its side"),
        ("Removed", ""),
        ("Added to", "The days are longer. In Oslo a June day lasts over eighteen hours."),
        ("Not changed", "says Maria Sample"),
    ]
    assert "Moved here" in page.text
    assert "Which cause do you mean?" in page.text


def test_a_hidden_name_is_in_neither_version(client, room):
    Assignment.objects.update(hide_names=True)
    unsigned = make_essay(room.assignment, FIRST.replace("Maria Sample", "Maria"), room.student)
    page = changes(client, room, unsigned)
    assert "Maria" not in page.text
    assert fates(page)[-1] == ("Not changed", "says [name hidden]")


def test_markup_in_what_was_removed_or_said_stays_text(client, room):
    earlier = make_essay(room.assignment, "<i>Cut</i> these words.", room.student)
    comment(earlier, "<i>Cut</i>", "<i>Why?</i>")
    page = changes(client, room, make_essay(room.assignment, "", room.student), since=earlier.pk)
    assert "<del>&lt;i&gt;Cut" in page.text
    assert "<i>" not in page.text
    assert "not released" in page.text


def test_a_student_revises_only_from_what_was_released(client, room):
    inviting.invite(room.assignment, due_at=None)
    comment(room.first, "Australia", "Written after the release.")
    mark(room.first, 1, comment="A harsher view.")
    drafts.attach(room.assignment, room.student, ContentFile(SECOND.encode(), "again.txt"))
    client.force_login(room.student)
    names = ("student_assignment", "check_upload")
    editor, upload = (reverse(name, args=[room.assignment.pk]) for name in names)
    for page in map(client.get, (editor, upload)):
        assert all(
            said in page.text for said in ("Give an example.", "A fair start.", "Which cause")
        )
        assert "after the release" not in page.text
        assert "harsher" not in page.text
    assert "Added to" in page.text
    releases.withdraw(room.assignment, by=room.teacher)
    Assignment.objects.update(is_open=True, attempts=None, due_at=None)
    assert not any("Give an example." in client.get(url).text for url in (editor, upload))


def test_a_third_attempt_is_compared_with_the_last_that_had_a_mark(client, room, second):
    third = make_essay(room.assignment, "A third.", room.student)

    def compared(**query):
        return changes(client, room, third, **query).context["earlier"].essay

    assert compared() == room.first
    assert compared(since=second.pk) == second
    assert compared(since=make_essay(room.assignment).pk) == room.first
    mark(second, 3)
    release(second)
    assert compared() == second
    storing.remove(room.assignment, [room.first.pk, second.pk])
    assert changes(client, room, third).url == third.get_absolute_url()


def test_rows_show_the_earlier_grades_that_the_rubric_still_has(client, room, second):
    room.assignment.traits.last().delete()
    room.assignment.traits.create(name="New", scale_low=1, scale_high=4)
    client.force_login(room.teacher)
    assert client.get(second.get_absolute_url()).text.count("was <strong>2</strong>") == 3


def test_a_grade_given_beside_the_earlier_ones_is_no_blind_evidence(client, room, second):
    client.force_login(room.teacher)
    Essay.objects.filter(pk=second.pk).update(blind=True)
    assert "was <strong>" not in client.get(second.get_absolute_url()).text
    assert changes(client, room, second).status_code == 302
    assert not second.sightings.exists()
    Essay.objects.filter(pk=second.pk).update(blind=False)
    client.get(second.get_absolute_url())
    mark(second, 3)
    assert Grade.objects.get(essay=second).saw_score


def test_someone_marking_blind_is_not_shown_a_mark_that_the_model_gave(room, second):
    Release.objects.update(automatic=True)
    assert for_staff.earlier_than(second, room.teacher, blind=True).value is None
    assert for_staff.earlier_than(second, room.teacher, blind=False).value == 8
