"""Who sees which automatic corrections, and when."""

import json
import re
from zipfile import ZipFile

import pytest
from django.urls import reverse

from grading.models import Dismissal, Download, Essay, Role, Student, Unread
from grading.services.assignments import duplication
from grading.services.marks import releases
from grading.services.marks.corrections import dismissals
from grading.services.modelling import encoders
from grading.services.privacy import erasure, personal_data
from lsa_core.proofreading.correction import Kind
from tests.grading.api_client import Caller
from tests.grading.factories import (
    give_grade,
    instructor_of,
    make_assignment,
    make_course,
    make_essay,
    make_member,
    run_jobs,
)
from tests.grading.proofread import ERRORS, TEXT, check, checked_essay
from tests.grading.roads import signed_in

pytestmark = pytest.mark.django_db

ALL = [words for words, *_ in ERRORS]
HTMX = {"HX-Request": "true"}


def underlined(html):
    return re.findall(r'<mark class="[^"]*correction[^>]*>(.*?)</mark>', html, re.DOTALL)


def seen_by_author(essay, user=None):
    """The marked words, once the page, the editor, the API and the download agree on them."""
    user = user or essay.student.user
    client = signed_in(user)
    on_page = underlined(client.get(reverse("result", args=[essay.pk])).text)
    editor = client.get(reverse("student_assignment", args=[essay.assignment_id])).text
    in_editor = re.findall(r'data-start="(\d+)" data-end="(\d+)"', editor)
    assert [essay.text[int(start) : int(end)] for start, end in in_editor] == on_page
    downloaded = json.loads(ZipFile(personal_data.archive(user)).read("data.json"))["essays"][-1]
    for answer in (Caller(user)("GET", f"submissions/{essay.pk}"), downloaded):
        found = (answer["result"]["proofreading"] or {}).get("corrections", [])
        assert [essay.text[each["start"] : each["end"]] for each in found] == on_page
    return on_page


def release(essay):
    give_grade(essay, 4)
    releases.release_one(essay, by=instructor_of(essay.assignment))


def press(essay, by=None, query="", **button):
    client = signed_in(by or instructor_of(essay.assignment))
    return client.post(reverse("essay_corrections", args=[essay.pk]) + query, button, headers=HTMX)


def dismiss(essay, words, kind, by=None):
    return press(essay, by, correction=f"{essay.text.index(words)} {kind}")


def test_graded_work_has_its_corrections_only_while_it_is_released():
    essay = checked_essay(make_assignment())
    staff = signed_in(instructor_of(essay.assignment))
    assert underlined(staff.get(essay.get_absolute_url()).text) == ALL
    assert seen_by_author(essay) == []
    dismiss(essay, "say", "agreement")
    release(essay)
    kept = ["freind", "becuase", "Their", "then"]
    assert seen_by_author(essay) == kept
    assert (
        underlined(staff.get(reverse("feedback_sheets", args=[essay.assignment_id])).text) == kept
    )
    releases.withdraw(essay.assignment, by=instructor_of(essay.assignment))
    assert seen_by_author(essay) == []


def test_after_a_release_a_correction_can_be_taken_back_but_none_is_added():
    essay = checked_essay(make_assignment(), errors=ERRORS[:3], extent="spelling")
    dismiss(essay, "say", "agreement")
    release(essay)
    check(essay)
    press(essay, restore=Dismissal.objects.get().pk)
    answer = press(essay, word="freind")
    assert "does not see 3 of these" in answer.text
    assert seen_by_author(essay) == ["becuase"]
    result = Caller(essay.student.user)("GET", f"submissions/{essay.pk}")["result"]
    assert result["proofreading"]["check"] == "spelling"
    press(essay, restore=Dismissal.objects.get().pk)
    assert seen_by_author(essay) == ["freind", "becuase"]


def test_a_later_check_does_not_make_an_unchecked_release_an_all_clear():
    essay = checked_essay(make_assignment(), errors=[], extent="impossible")
    release(essay)
    check(essay, extent="spelling")
    result = Caller(essay.student.user)("GET", f"submissions/{essay.pk}")["result"]
    assert result["proofreading"]["check"] == "impossible"


def test_a_release_made_with_proofreading_off_or_unfinished_never_gains_any():
    off = checked_essay(make_assignment(proofreading=False))
    release(off)
    Caller(instructor_of(off.assignment))(
        "PATCH", f"assignments/{off.assignment_id}", {"proofreading": True}
    )
    early = make_essay(off.assignment, TEXT, make_member(off.assignment.course))
    give_grade(early, 3)
    preview = signed_in(instructor_of(off.assignment)).get(
        reverse("release", args=[off.assignment_id])
    )
    assert "1 is not proofread yet" in preview.text
    release(early)
    assert seen_by_author(off) == seen_by_author(check(early)) == []


def test_practice_shows_them_at_once_with_no_model_until_they_are_turned_off():
    essay = checked_essay(make_assignment(practice=True))
    assert seen_by_author(essay) == ALL
    teacher = Caller(instructor_of(essay.assignment))
    teacher("PATCH", f"assignments/{essay.assignment_id}", {"proofreading": False})
    assert seen_by_author(essay) == []
    teacher("GET", f"essays/{essay.pk}/corrections", status=409)


def test_a_word_that_the_prompt_gains_is_no_longer_marked_even_after_a_release():
    assignment = make_assignment()
    text = "My freind says that summer is hot becuase the axis is tilted."
    essay = make_essay(assignment, text, make_member(assignment.course))
    run_jobs()
    release(essay)
    assert seen_by_author(essay) == ["freind", "becuase"]
    changed = {"prompt": "Tell Mr Freind why."}
    Caller(instructor_of(assignment))("PATCH", f"assignments/{assignment.pk}", changed)
    run_jobs(delayed=True)
    assert seen_by_author(essay) == ["becuase"]


def test_each_member_of_a_group_has_them_with_their_own_release():
    essay = checked_essay(make_assignment())
    early, late = (make_member(essay.assignment.course) for _ in range(2))
    essay.partners.add(early.students.get())
    release(essay)
    essay.partners.add(late.students.get())
    assert [seen_by_author(essay, user) for user in (early, late)] == [ALL, []]


@pytest.mark.parametrize(
    ("extent", "said"),
    [
        (None, "still being checked"),
        ("spelling", "but grammar was not"),
        ("impossible", "could not be checked"),
    ],
)
def test_a_check_that_is_not_complete_is_never_an_all_clear(extent, said):
    assignment = make_assignment(practice=True)
    student = make_member(assignment.course)
    essay = make_essay(assignment, TEXT, student)
    if extent:
        check(essay, [], extent)
    for user, url in (
        (student, reverse("result", args=[essay.pk])),
        (student, reverse("student_assignment", args=[assignment.pk])),
        (instructor_of(assignment), essay.get_absolute_url()),
    ):
        page = signed_in(user).get(url).text
        assert said in page
        assert not re.search("Nothing (is|was) marked|No automatic corrections", page)


def test_the_wait_for_grammar_ends_if_the_essay_will_not_be_read_for_it(settings):
    assignment = make_assignment(language="fr")
    check(essay := make_essay(assignment, TEXT, make_member(assignment.course)), [], "spelling")
    settings.NEURAL = True
    encoders.report_ready()
    poll = reverse("essay_corrections", args=[essay.pk]) + "?grammar"
    shown = signed_in(instructor_of(assignment)).get(poll, headers=HTMX)
    assert (shown.status_code, poll in shown.text) == (200, False)


def test_an_essay_that_is_open_when_the_language_model_comes_gets_its_grammar_first(settings):
    assignment = make_assignment()
    check(essay := make_essay(assignment, TEXT, make_member(assignment.course)), [], "spelling")
    Unread.objects.all().delete()
    settings.NEURAL = True
    client = signed_in(instructor_of(assignment))
    poll = reverse("essay_corrections", args=[essay.pk]) + "?grammar"
    encoders.report(Download.State.FAILED)
    assert "but grammar was not" in client.get(poll, headers=HTMX).text
    encoders.report(Download.State.RUNNING)
    assert poll in client.get(essay.get_absolute_url()).text
    encoders.report_ready()
    assert client.get(poll, headers=HTMX).status_code == 204
    assert Unread.objects.get().awaited
    check(essay)
    shown = client.get(poll, headers=HTMX).text
    assert underlined(shown) == ALL
    assert poll not in shown


def test_the_result_page_fetches_corrections_when_they_come():
    assignment = make_assignment(practice=True)
    essay = make_essay(assignment, TEXT, student := make_member(assignment.course))
    client = signed_in(student)
    awaited = client.get(reverse("result", args=[essay.pk])).context["awaited"]
    news = reverse("result_news", args=[essay.pk]), {"awaited": awaited}
    assert "HX-Retarget" not in client.get(*news)
    check(essay)
    assert underlined(client.get(*news).text) == ALL


def test_a_dismissal_holds_in_the_students_next_attempt_but_not_for_a_classmate():
    first = checked_essay(assignment := make_assignment(practice=True))
    dismiss(first, "then", "confused_word")
    dismiss(first, "then", "confused_word")
    assert Dismissal.objects.count() == 1
    second = checked_essay(assignment, f"A new start. {TEXT}", first.student.user)
    assert seen_by_author(second) == ALL[:-1]
    assert seen_by_author(checked_essay(assignment)) == ALL


def test_only_an_instructor_decides_for_the_whole_assignment():
    essay = checked_essay(assignment := make_assignment(practice=True))
    aide = make_member(assignment.course, Role.ASSISTANT)
    assert press(essay, aide, kind="spelling").status_code == 403
    assert underlined(dismiss(essay, "say", "agreement", aide).text) == [ALL[0], *ALL[2:]]
    press(essay, kind="spelling")
    press(essay, word="THEIR")
    assert seen_by_author(checked_essay(assignment)) == ["say", "then"]
    word = Dismissal.objects.get(word="their")
    press(essay, aide, restore=word.pk)
    Caller(aide)("DELETE", f"dismissals/{word.pk}", status=404)
    restore = reverse("restore_dismissal", args=[assignment.pk]), {"restore": word.pk}
    for _ in range(2):
        assert signed_in(instructor_of(assignment)).post(*restore, headers=HTMX).status_code == 200
    assert seen_by_author(essay) == ["Their", "then"]


def test_the_api_dismisses_and_restores_by_places_in_the_text_that_it_gave():
    assignment = make_assignment(hide_names=True)
    author = make_member(assignment.course, name="Bartholomew Quillfeather")
    essay = checked_essay(assignment, f"I, Bartholomew Quillfeather, think so. {TEXT}", author)
    call = Caller(instructor_of(assignment))
    text = call("GET", f"essays/{essay.pk}")["text"]

    def listed():
        return call("GET", f"essays/{essay.pk}/corrections")["corrections"]

    assert [text[each["start"] : each["end"]] for each in listed()] == ALL
    one = {name: listed()[1][name] for name in ("start", "kind")}
    made = call("POST", f"essays/{essay.pk}/dismissals", one)
    call("POST", f"essays/{essay.pk}/dismissals", one | {"start": 1}, status=409)
    path = f"assignments/{assignment.pk}/dismissals"
    word = call("POST", path, {"word": "Becuase"})
    for wrong in ({}, {"word": "two words"}, {"word": "a", "kind": "spelling"}):
        call("POST", path, wrong, status=422)
    assert call.every(path) == [made, word]
    call("DELETE", f"dismissals/{made['id']}")
    assert [each["dismissal_id"] for each in listed()] == [None, None, word["id"], None, None]


def test_no_correction_gives_a_hidden_name_away():
    assignment = make_assignment(hide_names=True)
    author = make_member(assignment.course, name="Will Quillfeather")
    text = "As Will Quillfeather I see it. Ask Quilfeather, as Will goes there. It is oppisite."
    errors = [
        ("Quillfeather I", "run_on", "Quillfeather. I"),
        ("Quilfeather", "spelling", "Quillfeather"),
        ("oppisite", "spelling", "opposite"),
    ]
    essay = checked_essay(assignment, text, author, errors=errors)
    at = text.index("goes")
    essay.proofreading.found.append([at, at + 4, "word_form", "After “will”, no ending.", ["go"]])
    essay.proofreading.save()
    staff = instructor_of(assignment)
    page = signed_in(staff).get(essay.get_absolute_url()).text
    answer = Caller(staff).response("GET", f"essays/{essay.pk}/corrections").text
    assert not re.search("Quillfeather|Will|“will|u201cwill", page + answer)
    release(essay)
    assert underlined(page) == seen_by_author(essay) == ["oppisite"]


def test_grading_blind_shows_corrections_but_nothing_of_the_score():
    essay = checked_essay(make_assignment())
    flag = {"reason": "unsure", "message": "Of the score", "start": 0, "end": 9, "holds": False}
    numbers = dict.fromkeys(("model_number", "score", "low", "high", "classic", "doubt"), 1)
    scored = essay.assessments.create(**numbers, held=False, flags=[flag])
    Essay.objects.update(assessment=scored)
    assert "Of the score" in dismiss(essay, "say", "agreement").text
    essay.picks.create(reason="picked")
    blind = press(essay, query="?picked", word="then").text
    assert "Of the score" not in blind
    assert underlined(blind) == ["freind", "becuase", "Their"]


def test_dismissed_words_and_kinds_go_to_next_term_but_a_students_name_stays_nowhere():
    assignment = make_assignment()
    essay = checked_essay(assignment, user=make_member(assignment.course, name="Zoë Quillfeather"))
    dismiss(essay, "say", "agreement")
    for word in ("analemma", "zoë"):
        dismissals.dismiss_word(assignment, word)
    dismissals.dismiss_kind(assignment, Kind.ARTICLE)
    course = make_course()
    copy = duplication.copy(assignment, course, title="Again", by=course.instructor)
    erasure.erase_students(Student.objects.filter(pk=essay.student_id))
    for each in (copy, assignment):
        assert list(each.dismissals.values_list("word", "kind")) == [
            ("analemma", ""),
            ("", "article"),
        ]
