"""Names that are written in essays, and prompts that are not yet to be read."""

import pytest
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from grading.models import Assignment, Essay, Trait
from grading.services.assignments import duplication
from grading.services.marks import anonymity, dashboard
from grading.services.marks.names_in_text import Names
from grading.services.people import accounts
from tests.grading import factories
from tests.grading.api_client import Caller

pytestmark = pytest.mark.django_db

BODY = factories.sample_rows()[30]["text"]


def signed(text, name="Élodie Quillfeather", **settings):
    assignment = factories.make_assignment(**settings)
    student = assignment.course.students.create(
        name=name, external_id="S-4471", email="eq@example.edu"
    )
    return factories.make_essay(assignment, text, student=student)


@pytest.mark.parametrize(
    ("name", "text", "shown"),
    [
        ("Élodie Quill", "So says ELODIE QUILL today.", "So says # today."),
        ("Quill, Élodie", "So says E\u0301lodie M. Quill today.", "So says # today."),
        ("Ann O'Brien", "It is O'Brien's view, says Ann.", "It is #'s view, says #."),
        ("Ann Quill", "It is hot. - Ann", "It is hot. - #"),
        ("Ann Quill", "Write to eq@example.edu or s-4471.", "Write to # or #."),
        ("Summer Hill", "Summer is hot on a hill.", "Summer is hot on a hill."),
        ("Will Sun", "Will it rain? Ask the Sun.", "Will it rain? Ask the Sun."),
        ("Li Na", "Julia likes banal lines.", "Julia likes banal lines."),
        ("王小明", "我是王小明。", "我是#。"),
    ],
)
def test_a_name_is_hidden_and_an_ordinary_word_is_not(name, text, shown):
    essay = signed(text, name, hide_names=True, prompt="Why is the sun hot?")
    assert anonymity.text_shown(essay) == shown.replace("#", "[name hidden]")


@pytest.mark.parametrize(
    ("before", "hidden"),
    [
        *((title, True) for title in ("They said Ms. ", "Dr. ", "So says A. ", "People, e.g. ")),
        *(
            (end, False)
            for end in ("", "It was cold. ", 'He asked, "Why?" ', "A title\n", "No.  (")
        ),
    ],
)
def test_a_name_after_a_title_or_an_initial_is_not_taken_for_a_first_word(before, hidden):
    assert bool(list(Names(["Ada Summer"]).single(f"{before}Summer is here.", ()))) == hidden


def test_a_name_that_its_author_has_since_changed_stays_hidden():
    assignment = factories.make_assignment(hide_names=True)
    user = factories.make_member(assignment.course, name="Kiki Chan")
    essay = factories.make_essay(assignment, "It is hot, says Kiki Chan.", user)
    for name in ("Qiqi Chan", "Qiqi Chen"):
        accounts.update_profile(user, name=name, time_zone="")
    assert anonymity.text_shown(Essay.objects.get(pk=essay.pk)) == "It is hot, says [name hidden]."


@given(st.text(), st.lists(st.text("abcdéñ", min_size=2, max_size=6), min_size=2, max_size=4))
def test_a_whole_name_is_found_after_any_text(text, parts):
    name = " ".join(parts)
    written = f"{text} ({name.title()})"
    covered = {at for span in Names([name]).whole(written) for at in range(*span)}
    assert covered >= set(range(len(text) + 2, len(written) - 1))


@pytest.mark.parametrize("hide_names", [True, False])
def test_a_copy_stores_no_name_of_last_terms_class(hide_names):
    text = (
        f"Name: Lodi Q.\nPeriod 3\n\n{BODY} My friend Sample Peer agrees.\n\nQuillfeather, Elodie"
    )
    essay = signed(text, hide_names=hide_names)
    essay.assignment.course.students.create(name="Peer, Sample")
    factories.give_grade(essay, 4)
    course = factories.make_course()
    copy = duplication.copy(essay.assignment, course, title="Again", by=course.instructor)
    stored = copy.essays.get().text
    assert stored.startswith(f"{BODY} My friend [name] agrees.")
    assert not any(part in stored for part in ("Lodi", "lodie", "Quill", "Peer"))


def test_a_name_in_a_copy_that_was_stored_with_it_is_not_shown():
    essay = signed(f"{BODY}\nÉlodie Quillfeather")
    Essay.objects.update(student=None, original_author=essay.student)
    assert "Quill" not in anonymity.text_shown(Essay.objects.get())


def test_a_copied_text_is_kept_from_the_next_class_until_it_is_shared():
    assignment, course = factories.make_assignment(), factories.make_course()
    factories.add_reading(assignment)
    duplication.copy(assignment, course, title="Again", by=course.instructor)
    assert course.domain_texts.get().staff_only


@pytest.mark.parametrize(
    ("search", "count"),
    [("uillfea", 0), ("die Quill", 0), ("Lodi Q", 0), ("4471", 0), ("feather", 1)],
)
def test_a_search_finds_only_what_is_shown_while_names_are_hidden(search, count):
    essay = signed(f"Name: Lodi Q.\nID: S-4471\n\n{BODY}\nÉlodie Quillfeather", hide_names=True)
    factories.make_essay(essay.assignment, "Light as a feather.")
    viewer, order = factories.instructor_of(essay.assignment), "queue"
    found = dashboard.listing(
        essay.assignment, viewer, show="", state="", search=search, order=order
    )
    assert (found.count(), essay in found) == (count, False)


def test_explore_stops_finding_an_essay_by_its_author_once_names_are_hidden(client):
    essay = signed(f"{BODY}\nÉlodie Quillfeather")
    factories.add_examples(essay.assignment, factories.sample_rows()[:12])
    client.force_login(factories.instructor_of(essay.assignment))

    def is_found():
        page = reverse("explore", args=[essay.assignment.course_id])
        client.get(page)
        factories.run_jobs()
        return essay.get_absolute_url() in client.get(page, {"q": "Quillfeather"}).text

    assert is_found()
    Assignment.objects.update(hide_names=True)
    assert not is_found()


def test_a_closed_assignments_prompt_and_rubric_are_only_for_those_who_wrote_it(client):
    assignment = factories.make_assignment(prompt="The exam question.", is_open=False)
    Trait.objects.create(assignment=assignment, name="Mentions osmosis")
    student = factories.make_member(assignment.course)
    client.force_login(student)

    def readable():
        page = client.get(reverse("student_assignment", args=[assignment.pk])).text
        answer = str(Caller(student)("GET", f"assignments/{assignment.pk}"))
        return {words in text for words in ("exam question", "osmosis") for text in (page, answer)}

    assert readable() == {False}
    Assignment.objects.update(is_open=True)
    assert readable() == {True}
    Assignment.objects.update(is_open=False)
    factories.make_essay(assignment)
    assert readable() == {False}
    factories.make_essay(assignment, user=student)
    assert readable() == {True}
