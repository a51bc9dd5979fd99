"""The model that suggests grades follows the key."""

import pytest
from django.urls import reverse

from grading.models import Assignment, Essay
from grading.services.assignments import duplication
from grading.services.assignments.key_editing import EditedPoint
from grading.services.essays import storing
from grading.services.marks import results
from grading.services.marks.key_points import new_points
from grading.services.modelling import model_sources, picks, reader, versions
from lsa_core.features import answer_key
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
    ON_SALT,
    OSMOSIS,
    PROMPT,
    RIGHT,
    add_reading,
    change_key,
    checked_answer,
    keyed_assignment,
    tick,
)
from tests.lsa_core.scoring.keyed_class import keyed_class

pytestmark = pytest.mark.django_db


def graded_class(assignment):
    texts, grades = keyed_class(14)
    answers = [make_essay(assignment, text) for text in texts]
    for answer, grade in zip(answers[:6], grades, strict=False):
        give_grade(answer, grade)
    run_jobs(delayed=True)
    assignment.refresh_from_db()
    return assignment


def test_a_right_answer_in_a_readings_words_gets_full_marks_and_staff_see_why(client):
    assignment = keyed_assignment(method=Assignment.Method.FULL)
    add_reading(assignment, f"Plants are mostly water. {RIGHT} The plant then wilts.")
    graded_class(assignment)
    right, short = checked_answer(assignment), checked_answer(assignment, OSMOSIS)
    assert (right.assessment.score, right.held, short.held) == (3, False, False)
    assert right.assessment.key_points.keys() == {p.key for p in assignment.key_points.all()}
    client.force_login(instructor_of(assignment))
    page = client.get(reverse("essay_details", args=[right.pk])).content.decode()
    assert OSMOSIS in page.partition("Within the content")[2]


def test_pasting_a_reading_in_practice_does_not_show_where_it_has_the_key():
    assignment = keyed_assignment(method=Assignment.Method.FULL, practice=True)
    reading = f"A root grows downwards and anchors the plant in the soil. {OSMOSIS} {ON_SALT}"
    add_reading(assignment, reading)
    pasted = checked_answer(graded_class(assignment), reading, make_member(assignment.course))

    def places():
        pasted.assignment.refresh_from_db()
        flags = results.result_of(pasted).flags
        return [flag["start"] for flag in flags if flag["reason"] == "from_source"]

    assert places() == [None]
    change_key(assignment, shared=True)
    assert 0 in places()


def test_a_changed_key_retrains_and_an_unchanged_one_does_not():
    assignment = graded_class(keyed_assignment(method=Assignment.Method.FULL))
    numbers = [assignment.model.number]
    for added in ((), (EditedPoint(MYTH, -1),)):
        change_key(assignment, *added)
        run_jobs(delayed=True)
        assignment.refresh_from_db()
        numbers.append(assignment.model.number - numbers[0])
    assert numbers[1:] == [0, 1]


def test_totals_from_before_a_new_point_give_no_scores_until_they_are_checked():
    assignment = keyed_assignment(method=Assignment.Method.FULL)
    texts, grades = keyed_class(14)
    answers = [make_essay(assignment, text) for text in texts]
    for answer, grade in zip(answers[:6], grades, strict=False):
        tick(answer, ("y" * int(grade)).ljust(3, "n"))

    def scored():
        run_jobs(delayed=True)
        return assignment.essays.filter(grade=None, assessment__isnull=False).count()

    assert scored() == 8
    change_key(assignment, EditedPoint("The carrot bends.", 3))
    assert scored() == 0
    given = assignment.essays.exclude(grade=None).values_list("grade", flat=True)
    point, teacher = assignment.key_points.last(), instructor_of(assignment)
    new_points.record(point, dict.fromkeys(given, "missing"), by=teacher)
    assert scored() == 8


def test_a_neural_model_uses_the_stored_evidence_and_an_older_one_gathers_its_own(
    neural, monkeypatch
):
    again, examine = [], answer_key.examine

    def counted(answers, point, **options):
        again.append((point, options["neural"]))
        return examine(answers, point, **options)

    monkeypatch.setattr(answer_key, "examine", counted)
    monkeypatch.setattr(reader, "call", lambda function, *arguments: function(*arguments))
    assignment = graded_class(keyed_assignment(method=Assignment.Method.NEURAL))
    assert checked_answer(assignment).assessment.score == 3
    assert not again
    versions.go_back(assignment.model)
    change_key(assignment, changed={0: {"text": "Osmosis draws the water out."}})
    assert checked_answer(assignment, f"{OSMOSIS} So it bends.").assessment
    assert again == [((OSMOSIS,), True)]


def test_last_terms_examples_can_be_checked_for_a_new_point_and_then_teach_again(client):
    last_term, course = keyed_assignment(), make_course()
    tick(make_essay(last_term, OSMOSIS), "ynn")
    assignment = duplication.copy(last_term, course, title="This term", by=course.instructor)
    tick(answer := make_essay(assignment, RIGHT), "yyy")
    change_key(assignment, EditedPoint("The carrot bends.", 3))
    assignment.refresh_from_db()
    assert not model_sources.graded_essays(assignment).exists()

    client.force_login(course.instructor)
    page = reverse("check_new_point", args=[assignment.key_points.last().pk])
    listed = [each.essay for each in client.get(page).context["answers"]]
    assert listed == [answer, assignment.essays.get(student=None)]
    client.post(page, {f"grade_{essay.grade_id}": "made" for essay in listed})
    taught = model_sources.graded_essays(assignment).order_by("pk")
    assert list(taught.values_list("mark", flat=True)) == [2, 3]


def test_with_a_key_the_sites_picks_find_more_of_the_rare_good_answers():
    texts, grades = keyed_class(40, chance=0.1)
    worth = dict(zip(texts, grades, strict=True))

    def marks_picked(assignment):
        storing.store(assignment, [Essay(text=text) for text in texts])
        picks.take_next(assignment, instructor_of(assignment))
        run_jobs()
        picked = picks.waiting(assignment)
        assert len(picked) == picks.FIRST_ROUND
        return sum(worth[essay.text] for essay in picked)

    plain = make_assignment(prompt=PROMPT, scale_low=0, scale_high=3)
    assert marks_picked(keyed_assignment()) > marks_picked(plain)
