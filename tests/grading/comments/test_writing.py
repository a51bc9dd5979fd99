import pytest
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from grading.models import Comment, Membership, State
from grading.services.essays import storing
from grading.services.marks import releases
from grading.services.marks.comments import for_staff, places, writing
from lsa_core import InputError
from tests.grading.api_client import Caller
from tests.grading.comments.commenting import comment, release, seen_by
from tests.grading.comments.conftest import TEXT
from tests.grading.factories import give_grade, make_essay, make_member
from tests.grading.roads import signed_in


def send(user, essay, **fields):
    return signed_in(user).post(reverse("essay_comments", args=[essay.pk]), fields).json()


def hide_names(essay):
    essay.assignment.hide_names = True
    essay.assignment.save()


def test_a_change_sent_twice_is_stored_once(essay, teacher):
    for _ in range(2):
        answer = send(teacher, essay, key="a", start=6, end=10, text="Which?", keep="on")
    assert [each["text"] for each in answer["comments"] + answer["bank"]] == ["Which?"] * 2
    for _ in range(2):
        answer = send(teacher, essay, key="a", remove="on")
    assert answer["comments"] == []
    assert "refusal" not in answer


def test_a_comment_stays_on_its_words_while_names_are_hidden(essay, teacher):
    hide_names(essay)
    shown = places.ShownText(essay).text
    start, end = shown.index("hidden]"), shown.index(" agrees")
    answer = send(teacher, essay, key="a", start=start, end=end, text="Who?")
    stored = Comment.objects.get()
    assert TEXT[stored.start : stored.end] == "Maria Sample, and 👩‍🔬"
    [mine] = answer["comments"]
    assert shown[mine["start"] : mine["end"]] == "[name hidden], and 👩‍🔬"
    assert "Maria" not in str(answer)


def test_a_change_that_waited_finds_its_words_though_names_were_hidden_meanwhile(essay, teacher):
    hide_names(essay)
    start = TEXT.index("is warm")
    send(teacher, essay, key="a", start=start, end=start + 2, quote="is", text="Tense")
    assert Comment.objects.get().start == start


@given(st.integers(0, 30), st.integers(1, 30))
def test_a_span_carried_past_stand_ins_keeps_every_other_letter(start, length):
    own, shown = "abcNAMEdefgLONGERNAMEhijklmnopqrstuvwxyz" * 2, "abc[1234567]defg[]hijk"
    shown += own[own.index("l") :]
    moved = places._carried(start, start + length, [((3, 7), (3, 12)), ((11, 21), (16, 18))])
    letters = [
        [each for each in words if each.islower()]
        for words in (own[start : start + length], shown[slice(*moved)])
    ]
    assert letters[0] == letters[1]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"end": 900}, "must be on some words"),
        ({"start": 1, "end": 2}, "must be on some words"),
        ({"text": " "}, "needs some words"),
        ({"text": "a" * 2001}, "2,000 characters"),
        ({"quote": "elsewhere"}, "does not have these words"),
        ({"saved": 10**30, "text": ""}, "needs some words"),
    ],
)
def test_a_bad_comment_is_refused_with_its_cause(essay, teacher, fields, cause):
    answer = send(teacher, essay, **{"key": "a", "start": 2, "end": 5, "text": "A"} | fields)
    assert cause in answer["refusal"]
    assert not Comment.objects.exists()


def test_an_edit_does_not_silently_replace_another_persons(essay, teacher, assistant):
    comment(essay, "axis", "First", assistant, key="a")
    comment(essay, "axis", "The teacher's", teacher, key="a")
    answer = send(assistant, essay, key="a", start=6, end=10, text="Second", was="First")
    assert "changed meanwhile, to “The teacher's”" in answer["refusal"]


def test_an_assistant_changes_only_their_own_and_nobody_comments_on_their_own_essay(
    essay, teacher, assistant, student
):
    comment(essay, "axis", "Which?", key="a")
    with pytest.raises(InputError, match="Only an instructor"):
        comment(essay, "axis", "Mine", assistant, key="a")
    with pytest.raises(InputError, match="Only an instructor"):
        writing.remove(essay, "a", by=assistant)
    Membership.objects.filter(user=student).update(role="instructor")
    with pytest.raises(InputError, match="your own essay"):
        comment(essay, "axis", "Splendid", student)


def test_comments_reach_the_student_only_with_the_release(essay, teacher, assistant, student):
    essay.assignment.practice = True
    essay.assignment.save()
    comment(essay, "axis is", "Zebra one", assistant)
    comment(essay, "is tilted", "Zebra two")
    give_grade(essay, 4)

    def roads():
        pages = [(student, "result", essay), (teacher, "feedback_sheets", essay.assignment)]
        shown = [signed_in(who).get(reverse(name, args=[of.pk])).text for who, name, of in pages]
        shown.append(str(Caller(student)("GET", f"submissions/{essay.pk}")))
        file = signed_in(student).get(reverse("word_file", args=[essay.pk]))
        return [text.count("Zebra") for text in shown], file.status_code

    assert roads() == ([0, 0, 0], 404)
    release(essay)
    assert roads() == ([2, 2, 2], 200)
    releases.withdraw(essay.assignment, by=teacher)
    assert roads() == ([0, 0, 0], 404)


def test_a_change_after_release_is_out_of_date_until_one_step_puts_it_right(
    essay, teacher, student
):
    comment(essay, "axis", "Which?", key="a")
    release(essay)
    for text, outdated in (("Whose?", True), ("Which?", False), ("What?", True)):
        comment(essay, "axis", text, key="a")
        essay.refresh_from_db()
        assert (essay.outdated, essay.state == State.RELEASED) == (outdated, not outdated)
        assert for_staff.of(essay, teacher)["outdated"] == outdated
        assert seen_by(student, essay) == [("axis", "Which?")]
    token = releases.preview(essay.assignment, only_outdated=True).token
    releases.release_all(essay.assignment, token=token, by=teacher, only_outdated=True)
    essay.refresh_from_db()
    assert (seen_by(student, essay), essay.outdated) == ([("axis", "What?")], False)
    assert not for_staff.of(essay, teacher)["outdated"]


def test_a_bulk_release_gives_out_no_comment_written_since_its_preview(essay, teacher, assistant):
    give_grade(essay, 4)
    token = releases.preview(essay.assignment).token
    comment(essay, "axis", "Unread by the teacher", assistant)
    with pytest.raises(InputError, match="nothing was released"):
        releases.release_all(essay.assignment, token=token, by=teacher)


def test_each_member_of_a_group_gets_them_and_a_later_attempt_has_none(assignment, essay, student):
    partner = make_member(assignment.course)
    essay.partners.add(storing.student_for(assignment.course_id, partner))
    comment(essay, "axis", "Which?")
    release(essay)
    later = make_essay(assignment, TEXT, student)
    assert seen_by(student, essay) == seen_by(partner, essay) == [("axis", "Which?")]
    assert seen_by(student, later) == []


def test_the_api_counts_places_in_the_text_that_it_shows(essay, teacher):
    hide_names(essay)
    api = Caller(teacher)
    start = api("GET", f"essays/{essay.pk}")["text"].index("warm")
    body = {"start": start, "end": start + 4, "text": "How warm?"}
    made = api("POST", f"essays/{essay.pk}/comments", body, status=201)
    api("PATCH", f"comments/{made['id']}", {"text": "Why?"})
    assert api("GET", f"essays/{essay.pk}/comments") == [made | {"text": "Why?"}]
    assert (made["start"], Comment.objects.get().start) == (start, TEXT.index("warm"))
