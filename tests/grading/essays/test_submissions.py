from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from grading.models import Draft, Essay, Role
from grading.services.base import throttle
from grading.services.essays import adjustments, drafts, storing, submissions
from lsa_core import InputError, limits
from tests.grading import factories

pytestmark = pytest.mark.django_db

TEXT = "The axis is tilted.\n\nThat makes the seasons."
DAY = timedelta(days=1)


class Writer:
    """A student at the editor, in a browser without scripts."""

    def __init__(self, client, **fields):
        self.client = client
        self.assignment = factories.make_assignment(**fields)
        self.user = factories.make_member(self.assignment.course)
        self.url = self.page("student_assignment")
        client.force_login(self.user)

    def page(self, name):
        return reverse(name, args=[self.assignment.pk])

    def opened(self):
        return self.client.get(self.url).context["form"].initial

    def send(self, text=TEXT, form=None, **fields):
        fields = (form or self.opened()) | {"text": text, "intent": "submit"} | fields
        return self.client.post(self.url, fields, follow=True)

    def upload(self, name, data, typed=""):
        return self.send(typed, file=SimpleUploadedFile(name, data))

    def answer_preview(self, preview, intent):
        fields = {"intent": intent, "seen": preview.context["seen"]}
        return self.client.post(self.page("check_upload"), fields, follow=True)

    def autosave(self, text, revision, base="blank:0"):
        fields = {"text": text, "revision": revision, "base": base, "writer": self.user.pk}
        return self.client.post(self.page("save_draft"), fields)

    def adjust(self, **terms):
        student = storing.student_for(self.assignment.course_id, self.user)
        by = factories.instructor_of(self.assignment)
        adjustments.adjust(self.assignment, student, by=by, **terms)


def test_a_submission_ends_in_a_receipt_and_leaves_no_draft(client):
    page = Writer(client).send(TEXT.replace("\n", "\r\n") + "\0 \r\n")
    essay = Essay.objects.get()
    assert (essay.text, essay.word_count, essay.attempt) == (TEXT, 8, 1)
    assert "Your essay has been received" in page.text
    assert essay.digest[:8] in page.text
    assert not Draft.objects.exists()


def test_a_double_click_on_the_only_attempt_submits_once_and_shows_the_receipt(client):
    writer = Writer(client, attempts=1)
    form = writer.opened()
    first, second = writer.send(form=form), writer.send(form=form)
    assert first.redirect_chain == second.redirect_chain != []
    assert (Essay.objects.count(), Draft.objects.count()) == (1, 0)


def test_a_key_stands_for_one_essay(client):
    writer = Writer(client)
    first = submissions.submit(writer.assignment, writer.user, TEXT, key="a")
    submissions.submit(writer.assignment, writer.user, "Something newer.", key="b")
    assert submissions.submit(writer.assignment, writer.user, TEXT, key="a") == first
    with pytest.raises(InputError, match="different essay"):
        submissions.submit(writer.assignment, writer.user, "A third.", key="a")


@pytest.mark.parametrize(
    ("fields", "text", "cause"),
    [
        ({}, " \n... ", "no words"),
        pytest.param({}, "word " * 50_001, "limit of 50,000", id="too many words"),
        ({"is_open": False}, TEXT, "not open"),
        ({"due_at": timezone.now() - DAY, "accepts_late": False}, TEXT, "takes no late essays"),
    ],
    ids=["blank", "huge", "closed", "late"],
)
def test_a_refusal_names_its_cause_and_keeps_the_text(client, fields, text, cause):
    writer = Writer(client, **fields)
    page = writer.send(text)
    assert cause in str(page.context["refusal"])
    assert page.context["form"].initial["text"] == writer.opened()["text"] == text
    assert not Essay.objects.exists()


def test_an_archived_course_takes_no_essays(client):
    writer = Writer(client, course=factories.make_course(archived=True))
    assert "archived" in str(writer.send().context["refusal"])


def test_an_extension_lets_a_student_in_and_is_not_late(client):
    writer = Writer(client, due_at=timezone.now() - DAY, accepts_late=False)
    writer.adjust(due_at=timezone.now() + DAY, note="A private matter")
    editor = client.get(writer.url).text
    assert "Extension" in editor
    assert "A private matter" not in editor
    assert "On time" in writer.send().text


def test_lateness_is_said_before_submitting_and_on_the_receipt(client):
    writer = Writer(client, due_at=timezone.now() - DAY)
    assert "data-late-warning>" in client.get(writer.url).text
    assert ">Late<" in writer.send().text


def test_attempts_run_out_until_staff_give_another(client):
    writer = Writer(client, attempts=1)
    writer.send()
    assert "no attempts left" in writer.send("A second try.").text
    writer.adjust(extra_attempts=1)
    writer.send("A second try.")
    assert list(Essay.objects.order_by("attempt").values_list("counts", flat=True)) == [False, True]


@pytest.mark.parametrize("limits", [{"max_words": 5}, {"min_words": 20}])
def test_an_essay_outside_the_word_limits_is_taken_only_after_a_warning(client, limits):
    writer = Writer(client, **limits)
    warning = writer.send()
    assert "data-length-warning>" in warning.text
    assert not Essay.objects.exists()
    writer.send(form=warning.context["form"].initial)
    assert Essay.objects.count() == 1


def test_practice_is_rate_limited_and_the_refused_text_is_kept(client):
    writer = Writer(client, practice=True)
    for number in range(throttle.PRACTICE.most):
        submissions.submit(writer.assignment, writer.user, f"Attempt number {number}.")
    assert "Try again in 60 minutes" in writer.send().text
    assert writer.opened()["text"] == TEXT


def test_an_upload_is_shown_before_it_is_submitted_and_its_file_is_kept(client):
    writer = Writer(client)
    data = "José <b>explains</b> the tilt.".encode("utf-16")
    preview = writer.upload("my essay.txt", data, typed="Notes that I typed.")
    assert "José &lt;b&gt;explains&lt;/b&gt; the tilt." in preview.text
    assert not Essay.objects.exists()
    receipts = [writer.answer_preview(preview, "submit").redirect_chain for _ in range(2)]
    essay = Essay.objects.get()
    assert receipts[0] == receipts[1] == [(reverse("result", args=[essay.pk]), 302)]
    assert (essay.file_name, essay.file.read()) == ("my essay.txt", data)
    assert writer.opened()["text"] == essay.text
    assert "Notes that I typed." in client.get(writer.url).text
    assert not drafts.unsubmitted(writer.user).exists()


def test_only_the_text_that_was_seen_is_submitted(client):
    writer = Writer(client)
    stale = writer.upload("first.txt", b"The first file.")
    writer.upload("second.txt", b"The second file.")
    assert "nothing was submitted" in writer.answer_preview(stale, "submit").text
    assert not Essay.objects.exists()


@pytest.mark.parametrize(("intent", "left"), [("edit", "From a file."), ("remove", "Typed.")])
def test_an_upload_can_be_edited_or_removed(
    client, settings, django_capture_on_commit_callbacks, intent, left
):
    writer = Writer(client)
    preview = writer.upload("essay.txt", b"From a file.", typed="Typed.")
    with django_capture_on_commit_callbacks(execute=True):
        writer.answer_preview(preview, intent)
    assert writer.opened()["text"] == left
    assert list(settings.MEDIA_ROOT.glob("*/*")) == []


@pytest.mark.parametrize(("name", "data"), [("empty.txt", b""), ("essay.pages", b"PK\x03\x04")])
def test_an_unreadable_file_is_named_and_the_typed_text_is_kept(client, name, data):
    writer = Writer(client)
    assert name in str(writer.upload(name, data, typed=TEXT).context["refusal"])
    assert writer.opened()["text"] == TEXT


def test_saves_that_arrive_out_of_order_keep_the_latest(client):
    writer = Writer(client)
    writer.autosave("Later", "tab:10")
    writer.autosave("Earlier", "tab:9")
    assert writer.opened()["text"] == "Later"


def test_a_stale_window_is_shown_the_newer_draft_and_does_not_overwrite_it(client):
    writer = Writer(client)
    stale = writer.opened()
    writer.autosave("From the phone", "phone:1")
    conflict = writer.autosave("From the laptop", "laptop:1")
    assert conflict.json() == {"text": "From the phone", "revision": "phone:1"}
    assert writer.send("From the laptop", form=stale).context["rival"].text == "From the phone"
    assert writer.autosave("From the laptop", "laptop:2", base="phone:1").status_code == 204
    assert writer.opened()["text"] == "From the laptop"


def test_a_save_that_arrives_after_the_submission_makes_no_draft(client):
    writer = Writer(client)
    writer.send()
    writer.autosave("The axis", "tab:1")
    assert not drafts.unsubmitted(writer.user).exists()
    assert writer.opened()["text"] == TEXT


def test_a_page_left_open_never_writes_to_the_next_persons_account(client):
    writer = Writer(client)
    form = writer.opened()
    client.force_login(factories.make_member(writer.assignment.course))
    assert writer.autosave(TEXT, "tab:1").status_code == 403
    assert "another account" in writer.send(form=form).text
    assert not Draft.objects.exists()
    assert not Essay.objects.exists()


def test_staff_and_outsiders_have_no_editor(client):
    writer = Writer(client)
    for user in (
        factories.make_member(writer.assignment.course, Role.ASSISTANT),
        factories.make_member(factories.make_course()),
    ):
        client.force_login(user)
        assert client.get(writer.url).status_code == 404


def test_the_list_shows_state_and_due_date_in_the_students_time_zone(client):
    due_at = timezone.now().replace(month=1, day=15, hour=23, minute=30) + 2 * 366 * DAY
    writer = Writer(client, due_at=due_at)
    writer.user.time_zone = "Asia/Tokyo"
    writer.user.save()
    course = writer.assignment.course.get_absolute_url()
    assert "08:30 JST" in client.get(course).text
    assert "Not started" in client.get("/").text
    writer.autosave(TEXT, "tab:1")
    assert "Draft not submitted" in client.get(course).text
    writer.send()
    assert "Submitted" in client.get(course).text
    assert "Draft not submitted" not in client.get(course).text
    assert "To do" not in client.get("/").text


def test_text_past_the_limit_on_characters_is_refused_and_handed_back(client):
    writer = Writer(client)
    text = "a" * (limits.ESSAY_CHARACTERS + 1)
    assert "limit of 500,000" in writer.autosave(text, "tab:1").json()["message"]
    page = writer.send(text)
    assert "limit of 500,000" in page.text
    assert page.context["form"].initial["text"] == text
    assert "limit of 500,000" in writer.upload("a.txt", text.encode()).text
    assert not Essay.objects.exists()
    writer.send(text[1:])
    assert Essay.objects.get().text == text[1:]
