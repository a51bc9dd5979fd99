"""Key points as staff have them: the editor, the marking page, a new point, the class."""

from html.parser import HTMLParser

import pytest
from django.urls import reverse

from grading.models import Grade, Role, Sighting
from grading.services.assignments import duplication
from grading.services.assignments.key_editing import EditedPoint
from grading.services.base import answer_keys
from grading.services.marks import releases, suggestions
from grading.services.marks.key_points import new_points
from grading.services.marks.teaching import class_summary
from tests.grading.factories import (
    give_grade,
    instructor_of,
    make_assignment,
    make_course,
    make_essay,
    make_member,
    run_jobs,
)
from tests.grading.key_points.keyed import (
    MYTH,
    OSMOSIS,
    POINTS,
    PRESSURE,
    RIGHT,
    SALT,
    WRONG,
    change_key,
    checked_answer,
    keyed_assignment,
    tick,
    ticks,
)

pytestmark = pytest.mark.django_db


class Fields(HTMLParser):
    """What a browser would send of one form, if nothing in it were touched."""

    def __init__(self, response, form):
        super().__init__()
        self.sent, self.form, self.inside, self.name = {}, form, False, None
        self.feed(response.text)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.inside = given.get("id") == self.form
        self.name = given.get("name", self.name if tag == "option" else None)
        is_off = given.get("type") in ("radio", "checkbox") and "checked" not in given
        has_value = tag in ("input", "textarea") or "selected" in given
        if has_value and self.inside and self.name and not is_off:
            self.sent.setdefault(self.name, []).append(given.get("value") or "")
        self.writing = self.inside and tag == "textarea" and self.name

    def handle_endtag(self, tag):
        self.writing = False

    def handle_data(self, data):
        if getattr(self, "writing", False):
            self.sent[self.name][-1] += data


def submit(client, page, form, **changes):
    return client.post(page.request["PATH_INFO"], Fields(page, form).sent | changes)


def opened(client, name, subject, user=None):
    client.force_login(user or instructor_of(getattr(subject, "assignment", subject)))
    return client.get(reverse(name, args=[subject.pk]))


def test_saving_a_pasted_model_answer_with_no_points_proposes_them_and_loses_nothing(client):
    assignment = make_assignment()
    page = opened(client, "edit_key_points", assignment)
    page = submit(client, page, "key-editor", model_answer=f"{OSMOSIS} {SALT}")
    assert "2 points proposed" in page.text
    assert submit(client, page, "key-editor").url
    assignment.refresh_from_db()
    assert answer_keys.of(assignment).stored.model_answer == f"{OSMOSIS} {SALT}"


def test_a_model_answer_becomes_points_to_edit_and_save(client):
    assignment = make_assignment()
    page = opened(client, "edit_key_points", assignment)
    page = submit(client, page, "key-editor", model_answer=f"{OSMOSIS} {SALT}", do="propose")
    page = submit(client, page, "key-editor", do="add misconception")
    two_ideas = f"{SALT} {PRESSURE}"
    page = submit(client, page, "key-editor", text=[OSMOSIS, two_ideas, MYTH], do="advise")
    assert "This holds 2 ideas" in page.text
    assert not assignment.key_points.exists()
    page = submit(client, page, "key-editor", do="split 1")
    others = ["It dries out.\nWater goes.", "", "", ""]
    assert submit(client, page, "key-editor", others=others, cap="2", fit_scale="on").url
    assignment.refresh_from_db()
    key = answer_keys.of(assignment)
    assert [point.text for point in key.points] == [OSMOSIS, SALT, PRESSURE, MYTH]
    assert [point.worth for point in key.points] == [1, 0.5, 0.5, -1]
    assert (len(key.points[0].wordings), key.stored.cap, assignment.scale_high) == (3, 2, 1.5)


def test_the_editor_loses_nothing_to_a_refusal_and_previews_new_totals(client):
    assignment = keyed_assignment()
    tick(answer := make_essay(assignment), "ynn")
    page = opened(client, "edit_key_points", assignment)
    page = submit(client, page, "key-editor", worth=["2", "many", "1"])
    assert "The marks of key point 2 must be a number" in page.text
    page = submit(client, page, "key-editor", worth=["2", "1", "1"])
    assert "The total changes for 1 answer." in page.text
    submit(client, page, "key-editor", token=page.context["preview"].token)
    answer.refresh_from_db()
    assert (answer.mark, answer.assignment.scale_high) == (2, 4)


def test_the_preview_says_when_totals_that_await_a_new_point_will_take_new_marks(client):
    assignment = keyed_assignment(POINTS[:2], scale_high=2)
    tick(make_essay(assignment), "yn")
    change_key(assignment, POINTS[2])
    page = opened(client, "edit_key_points", assignment)
    said = submit(client, page, "key-editor", worth=["2", "1", "1"]).text
    assert "until you have checked it for the points added since it was ticked" in said
    assert "added up again with the marks that you save here" in said


def test_saving_accepts_the_ticks_that_were_shown_but_for_those_changed(client):
    assignment = keyed_assignment()
    answer = checked_answer(assignment, f"{OSMOSIS} {SALT}")
    page = opened(client, "review", answer)
    assert (page.context["total"].low, page.context["total"].left) == (2, 0)
    assert not Grade.objects.exists()
    submit(client, page, "grade", **{f"point_{assignment.key_points.first().pk}": "contradicted"})
    grade = Grade.objects.get()
    assert (grade.value, grade.ticks, grade.saw_score) == (1, ticks(assignment, "xyn"), True)

    last = f"point_{assignment.key_points.last().pk}"
    submit(client, opened(client, "review", answer), "grade", **{last: "made"})
    assert Grade.objects.last().value == 2


def test_a_grade_given_by_hand_accepts_no_suggested_tick(client):
    answer = checked_answer(keyed_assignment())
    submit(client, opened(client, "review", answer), "grade", value="1")
    grade = Grade.objects.get()
    assert (grade.value, grade.ticks, grade.by_points) == (1, {}, False)


def test_an_unchecked_answer_cannot_be_saved_as_a_zero(client):
    page = opened(client, "review", make_essay(keyed_assignment(), RIGHT))
    assert "have not been looked for" in page.text
    assert "Tick every key point" in submit(client, page, "grade").text


def test_ticks_are_not_saved_unseen_under_new_worths(client):
    assignment = keyed_assignment()
    page = opened(client, "review", checked_answer(assignment))
    change_key(assignment, changed={0: {"worth": 2}})
    assert "key points changed while" in submit(client, page, "grade").text


@pytest.mark.parametrize("role", [Role.INSTRUCTOR, Role.ASSISTANT])
def test_a_blind_grader_has_the_points_and_nothing_that_was_found(client, role):
    assignment = keyed_assignment(blind_assistants=True)
    grader = make_member(assignment.course, role)
    suggestions.prefer_blind(grader, role == Role.INSTRUCTOR)
    answer = checked_answer(assignment, f"Of course. {OSMOSIS}")
    page = opened(client, "review", answer, grader)
    assert SALT in page.text
    assert not any(sign in page.text for sign in ("suggested_point", "data-start", "ticks give"))
    assert not class_summary.of(assignment, grader).points.missed
    assert not Sighting.objects.exists()


def test_a_new_point_is_checked_alone_likeliest_first_before_a_release(client):
    assignment = keyed_assignment(POINTS[:2], scale_high=2)
    answers = [make_essay(assignment, text) for text in (WRONG, RIGHT, "It is wet.")]
    tick(answers[0], "nn")
    tick(answers[1], "yy", comment="Good.")
    give_grade(answers[2], 1)
    assert change_key(assignment, POINTS[2], fit_scale=True).awaiting == 2
    run_jobs()
    assert releases.preview(assignment).essay_ids == [answers[2].pk]
    assert "2 graded answers have not been checked" in opened(client, "release", assignment).text

    page = opened(client, "check_new_point", assignment.key_points.last())
    assert [one.text for one in page.context["answers"]] == [RIGHT, WRONG]
    for _ in range(2):
        submit(client, page, "new-point")
    graded = assignment.essays.order_by("pk").values_list("mark", "grade__comment")
    assert list(graded) == [(0, ""), (3, "Good."), (1, "")]
    assert Grade.objects.filter(ticks__has_key=page.context["point"].key).count() == 2
    assert len(releases.preview(assignment).essay_ids) == 3


def test_an_assistant_is_not_asked_to_add_to_an_instructors_grade():
    assignment = keyed_assignment(POINTS[:2])
    assistant = make_member(assignment.course, Role.ASSISTANT)
    theirs = tick(make_essay(assignment), "yn", by=assistant)
    others = tick(make_essay(assignment), "yn")
    change_key(assignment, POINTS[2])
    given = {theirs.pk: "made", others.pk: "made"}
    assert new_points.record(assignment.key_points.last(), given, by=assistant) == 1


def test_the_class_page_has_the_most_missed_points_and_commonest_wrong_answers(client):
    assignment = keyed_assignment([*POINTS, EditedPoint(MYTH, -1)])
    graded = {
        f"{OSMOSIS} {MYTH}": "ynny",
        MYTH: "nnny",
        "The carrot rots.": "nnnn",
        "Because the carrot is rotting.": "nnnn",
        "The carrot never rots.": "nnnn",
        f"{OSMOSIS} {SALT}": "yynn",
    }
    for text, letters in graded.items():
        tick(make_essay(assignment, text), letters)
    checked_answer(assignment, OSMOSIS)
    points = opened(client, "teach_next", assignment).context["summary"].points
    missed = [(one.point.text, len(one.essays), one.suggested) for one in points.missed]
    assert missed == [(PRESSURE, 6, 1), (SALT, 5, 1), (OSMOSIS, 4, 0)]
    assert [len(pattern.essays) for pattern in points.wrong_answers] == [2, 2]
    assert f"Misconception: {MYTH}" in [pattern.title for pattern in points.wrong_answers]


def test_the_models_guesses_are_never_added_to_peoples_ticks_nor_outrank_them(client):
    assignment = keyed_assignment()
    for number in range(3):
        checked_answer(assignment, f"{OSMOSIS} That is reason {number}.")

    def headline_and_counts():
        page = opened(client, "teach_next", assignment)
        counts = [
            (one.point.text, len(one.essays), one.ticked, one.suggested, one.unconfirmed)
            for one in page.context["summary"].points.missed
        ]
        return page.text.split("Most missed point")[1].split("</p>")[0], counts

    headline, _ = headline_and_counts()
    assert "Model's guess" in headline
    assert "Perhaps in 3 of the 3 that nobody has ticked" in headline
    tick(make_essay(assignment, WRONG), "nyy")
    headline, counts = headline_and_counts()
    assert counts == [(OSMOSIS, 1, 1, 0, 3), (SALT, 0, 1, 3, 3), (PRESSURE, 0, 1, 3, 3)]
    assert "In 1 of the 1 ticked by a person" in headline
    assert "guess" not in headline


def test_next_term_has_the_key_unshared_and_learns_from_this_terms_ticks():
    assignment = keyed_assignment(key={"cap": 2, "shared": True}, practice=True)
    tick(make_essay(assignment), "yxn")
    course = make_course()
    made = duplication.copy(assignment, course, title="Again", by=course.instructor)
    key = answer_keys.of(made)
    assert (key.texts, key.stored.cap) == (answer_keys.of(assignment).texts, 2)
    assert not key.is_shared
    assert made.essays.get().grade.ticks == ticks(made, "yxn")
