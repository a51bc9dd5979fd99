from datetime import UTC, datetime

import pytest
from django.urls import reverse

from grading.models import Assignment, DomainText, Essay, Grade, Job, Role, Trait
from grading.services.assignments import domain_texts, duplication
from grading.services.essays import adjustments
from grading.services.marks import grades, history, releases
from grading.services.modelling import picks
from lsa_core import Scale, limits
from tests.grading import factories
from tests.grading.rubrics.forms import as_shown, grid

pytestmark = pytest.mark.django_db

LETTERS = {"kind": "labels", "labels": "F, D, C, B, A"}


@pytest.fixture
def assignment():
    return factories.make_assignment()


@pytest.fixture
def save(client):
    def post(assignment, way=None, **changes):
        client.force_login(factories.instructor_of(assignment))
        url = reverse("assignment_settings", args=[assignment.pk])
        data = as_shown(client, url) | changes
        response = client.post(url, data)
        if way:
            token = response.context["question"].token
            response = client.post(url, data | {"way": way, "token": token})
        assignment.refresh_from_db()
        return response

    return post


def graded(assignment, value, **entry):
    essay = factories.make_essay(assignment)
    factories.give_grade(essay, value, **entry)
    return essay


def marks(assignment):
    return [essay.mark for essay in assignment.essays.order_by("pk")]


def test_a_new_assignment_keeps_its_scale_rubric_and_rules(client):
    course = factories.make_course()
    client.force_login(course.instructor)
    url = reverse("assignment_new", args=[course.pk])
    data = as_shown(client, url) | LETTERS | {"title": "Seasons", "overall": "total"}
    data |= {"language": "de", "max_words": 300, "practice": "on", "due_at": "2030-01-02T09:30"}
    data |= grid({"name": "Ideas", "weight": 2, "description": ["Deep", "", "", "Thin: very"]}, "")
    response = client.post(url, data)
    made = course.assignments.get()
    assert response.url == made.get_absolute_url()
    assert made.scale == Scale.labelled("FDCBA")
    assert (made.language, made.max_words, made.practice, made.method) == (
        "de",
        300,
        True,
        "neural",
    )
    assert made.due_at == datetime(2030, 1, 2, 9, 30, tzinfo=UTC)
    trait = made.traits.get()
    assert (trait.name, trait.weight, trait.levels) == (
        "Ideas",
        2,
        {"4": "Deep", "1": "Thin: very"},
    )


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"low": 6, "high": 1}, "cannot run from 6 to 1"),
        ({"step": 2}, "Steps of 2 do not lead"),
        ({"high": ""}, "Give the lowest grade"),
        ({"high": "inf"}, "Enter a number"),
        ({"kind": "labels", "labels": "A, B, C, D, F"}, "lowest"),
        ({"min_words": 500, "max_words": 100}, "cannot be more than"),
        (grid({"name": "Ideas", "weight": 0}), "at least one criterion"),
        (grid("Ideas", "ideas"), "Two criteria are named"),
        (grid("Ideas", points=["4", "4"]), "the same points"),
        (grid({"description": "Superb"}), "a name"),
    ],
)
def test_bad_settings_name_their_cause_and_keep_what_was_typed(assignment, save, changes, cause):
    page = save(assignment, title="Typed <title>", **changes).text
    assert cause in page
    assert "Typed &lt;title&gt;" in page
    assert (assignment.title, assignment.traits.count()) == ("Sample essay", 0)


def test_another_courses_domain_text_cannot_be_chosen(assignment, save):
    other = factories.add_reading(factories.make_assignment())
    assert save(assignment, domain_texts=[other.pk]).status_code == 200
    assert not assignment.domain_texts.exists()


def test_assistants_cannot_change_copy_or_delete(client, assignment):
    client.force_login(factories.make_member(assignment.course, Role.ASSISTANT))
    for page in ("assignment_settings", "assignment_copy", "assignment_delete", "train"):
        assert client.post(reverse(page, args=[assignment.pk])).status_code == 404
    assert client.post(reverse("assignment_new", args=[assignment.course_id])).status_code == 404


def test_a_change_of_scale_waits_for_a_choice(assignment, save):
    graded(assignment, 5)
    assert "Nothing is saved yet" in save(assignment, high=10).text
    assert (assignment.scale_high, marks(assignment)) == (6, [5])


@pytest.mark.parametrize(
    ("way", "expected"), [("convert", [0, 80]), ("keep", [1, 5]), ("discard", [None, None])]
)
def test_grades_are_carried_onto_a_new_scale_as_chosen(assignment, save, way, expected):
    graded(assignment, 1), graded(assignment, 5)
    save(assignment, way, low=0, high=100)
    assert (assignment.scale_high, marks(assignment)) == (100, expected)


def test_letters_and_grades_out_of_100_convert_by_the_usual_percentages(save):
    assignment = factories.make_assignment(scale=Scale(0, 100))
    for value in (20, 65, 79, 80, 90):
        graded(assignment, value)
    save(assignment, "convert", **LETTERS)
    assert [assignment.scale.label(mark) for mark in marks(assignment)] == list("FDCBA")
    save(assignment, "convert", kind="numbers", low=0, high=100, step=1)
    assert marks(assignment) == [50, 65, 75, 85, 95]


def test_a_course_started_for_a_copy_leads_back_to_the_copy(client, assignment):
    client.force_login(factories.instructor_of(assignment))
    url = f"{reverse('course_new')}?copy={assignment.pk}"
    assert url in client.get(reverse("assignment_copy", args=[assignment.pk])).text
    page = client.post(url, {"title": "Next term"}, follow=True)
    assert page.context["form"].fields["course"].queryset.first().title == "Next term"


def test_a_kept_letter_stays_that_letter_when_labels_are_added(save):
    assignment = factories.make_assignment(scale=Scale.labelled("FDCBA"))
    essay = graded(assignment, 3, comment="Well argued")
    save(assignment, "keep", labels="F, D, C, C+, B, B+, A")
    essay = Essay.objects.get(pk=essay.pk)
    assert (assignment.scale.label(essay.mark), essay.grade.comment) == ("B", "Well argued")
    assert not any("C+" in event.what for event in history.of(essay) if "scale" not in event.what)


def test_grades_off_the_new_scale_cannot_be_kept(assignment, save):
    graded(assignment, 6)
    assert 'value="keep"' not in save(assignment, "keep", high=4).text
    assert (assignment.scale_high, marks(assignment)) == (6, [6])


def test_a_choice_holds_only_for_the_change_that_was_shown(assignment, save, client):
    graded(assignment, 6)
    token = save(assignment, high=11).context["question"].token
    url = reverse("assignment_settings", args=[assignment.pk])
    client.post(url, as_shown(client, url) | {"high": 21, "way": "convert", "token": token})
    assert marks(assignment) == [6]


def test_the_instructors_grade_still_prevails_after_conversion(assignment, save):
    essay = graded(assignment, 6)
    factories.give_grade(essay, 1, by=factories.make_member(assignment.course, Role.ASSISTANT))
    save(assignment, "convert", **LETTERS)
    assert marks(assignment) == [4]


def test_released_marks_block_a_new_scale_but_not_finer_steps(assignment, save):
    releases.release_one(graded(assignment, 5), by=factories.instructor_of(assignment))
    assert "Withdraw them" in save(assignment, high=10).text
    assert save(assignment, step=0.5).status_code == 302
    assert (assignment.scale, marks(assignment)) == (Scale(1, 6, 0.5), [5])


def test_penalties_are_converted_with_the_scale(assignment, save):
    student = factories.make_essay(assignment).student
    adjustments.adjust(assignment, student, by=factories.instructor_of(assignment), penalty=1)
    save(assignment, "convert", low=0, high=100)
    assert assignment.adjustments.get().penalty == 20


def test_new_weights_and_trait_scales_recompute_totals_on_request(save):
    assignment = factories.make_assignment(scale_low=0, scale_high=12, overall="total")
    first, second = (
        Trait.objects.create(assignment=assignment, name=n, scale_high=4) for n in "AB"
    )
    essay = graded(assignment, None, traits={first.key: 4, second.key: 0})
    save(assignment, "convert", **{"rubric-0-weight": 3})
    assert marks(assignment) == [9]
    longer = {"rubric-0-own": "on", "rubric-0-points": "0-12", "rubric-0-weight": 1}
    save(assignment, "convert", **longer)
    essay.refresh_from_db()
    assert (essay.mark, essay.grade.traits) == (9, {first.key: 12, second.key: 0})


def test_a_new_due_date_decides_again_who_is_late(assignment, save):
    factories.make_essay(assignment)
    save(assignment, due_at="2001-01-01T00:00")
    assert assignment.essays.get().late


def test_only_settings_that_shape_the_model_retrain_it(save):
    assignment = factories.trained_assignment(examples=12)
    save(assignment, prompt="Why are there\nseasons?")
    factories.run_jobs(delayed=True)
    save(assignment, prompt="Why are there\r\nseasons?", title="Renamed", hide_names="on")
    assert not Job.objects.filter(kind="train", state="queued").exists()
    save(assignment, method="classic")
    factories.run_jobs(delayed=True)
    assert assignment.versions.first().settings["method"] == "classic"


def test_a_new_scale_retires_the_model_and_its_scores_until_it_has_relearned(save):
    assignment = factories.trained_assignment(examples=12)
    essay = factories.make_essay(assignment, factories.sample_rows()[40]["text"])
    factories.run_jobs()
    save(assignment, "convert", low=50, high=100)
    assert (assignment.model, marks(assignment)[-1]) == (None, None)
    factories.run_jobs(delayed=True)
    assert Essay.objects.get(pk=essay.pk).assessment.score >= 50


def test_a_copy_brings_texts_rubric_and_grades_but_no_student(client, assignment):
    teacher, next_term = factories.instructor_of(assignment), factories.make_course("Next term")
    next_term.memberships.create(user=teacher, role=Role.INSTRUCTOR)
    trait = Trait.objects.create(assignment=assignment, name="Ideas", levels={"3": "Fair"})
    factories.add_reading(assignment)
    factories.add_examples(assignment, factories.sample_rows()[:11])
    essay = graded(assignment, 2, traits={trait.key: 3}, comment="Private")
    factories.make_essay(assignment, "Nobody graded this one.")
    client.force_login(teacher)
    data = {"course": next_term.pk, "title": "Again", "with_essays": "on"}
    for _ in range(2):
        client.post(reverse("assignment_copy", args=[assignment.pk]), data)
    made = next_term.assignments.earliest("pk")
    example, new_trait = made.essays.get(text=essay.text), made.traits.get()
    assert (made.essays.count(), made.is_open, next_term.students.count()) == (12, False, 0)
    assert (example.student, example.original_author) == (None, essay.student)
    assert (example.grade.traits, example.grade.comment) == ({new_trait.key: 3}, "")
    assert new_trait.levels == {"3": "Fair"}
    assert made.domain_texts.get() == next_term.domain_texts.get()
    assert made.jobs.filter(kind="train").exists()


def test_picked_essays_are_copied_with_the_class_that_they_were_picked_from(assignment):
    teacher = factories.instructor_of(assignment)
    grades.give(factories.make_essay(assignment), grades.Entry(6), by=teacher, picked=True)
    factories.make_essay(assignment, "A typical essay.")
    made = duplication.copy(assignment, assignment.course, title="Again", by=teacher)
    assert made.essays.get(grade=None).text == "A typical essay."
    assert made.essays.get(mark=6).grade.reason == Grade.Reason.PICKED
    assert not picks.candidates(made).exists()


def test_a_copy_goes_only_to_a_course_that_one_teaches(client, assignment):
    other = factories.make_course()
    client.force_login(factories.instructor_of(assignment))
    data = {"course": other.pk, "title": "Again"}
    assert client.post(reverse("assignment_copy", args=[assignment.pk]), data).status_code == 200
    assert not other.assignments.exists()


def test_deleting_needs_the_title_and_spares_the_courses_texts(client):
    assignment = factories.trained_assignment(examples=12)
    client.force_login(factories.instructor_of(assignment))
    url = reverse("assignment_delete", args=[assignment.pk])
    assert "not the title" in client.post(url, {"title": "Something else"}).text
    client.post(url, {"title": "sample essay"})
    assert [model.objects.count() for model in (Assignment, Grade, DomainText)] == [0, 0, 1]


def test_an_older_settings_page_is_a_conflict(assignment, save, client):
    client.force_login(factories.instructor_of(assignment))
    url = reverse("assignment_settings", args=[assignment.pk])
    older = as_shown(client, url) | {"title": "Renamed"}
    save(assignment, is_open="", due_at="2030-01-02T09:30")
    refused = client.post(url, older)
    assert "differs from them in: Title; Students can submit; Due." in refused.text
    assert Assignment.objects.filter(is_open=False, due_at__year=2030).exists()
    client.post(url, refused.context["form"].data.dict())
    assert Assignment.objects.filter(is_open=True, title="Renamed").exists()


def test_settings_sent_twice_take_effect_once_and_are_called_saved(assignment, client):
    essay = graded(assignment, 5)
    client.force_login(factories.instructor_of(assignment))
    url = reverse("assignment_settings", args=[assignment.pk])
    data = as_shown(client, url) | {"low": 0, "high": 100} | grid("Ideas")
    data |= {"way": "convert", "token": client.post(url, data).context["question"].token}
    for _ in range(2):
        assert "The settings are saved." in client.post(url, data, follow=True).text
    assert (marks(assignment), assignment.traits.count(), essay.grades.count()) == ([80], 1, 2)


def test_create_or_copy_pressed_twice_makes_one_assignment(client):
    course = factories.make_course()
    client.force_login(course.instructor)
    url = reverse("assignment_new", args=[course.pk])
    data = as_shown(client, url) | {"title": "Seasons"}
    assert client.post(url, data).url == client.post(url, data).url
    url = reverse("assignment_copy", args=[course.assignments.get().pk])
    data = {"course": course.pk, "title": "Again"}
    assert client.post(url, data).url == client.post(url, data).url
    assert course.assignments.count() == 2


def test_a_prompt_or_a_set_of_readings_past_its_limit_is_refused(assignment, save, monkeypatch):
    page = save(assignment, prompt="a" * (limits.ESSAY_CHARACTERS + 1))
    assert "The prompt has 500,001 characters" in page.text
    monkeypatch.setattr(limits, "DOMAIN_TEXT_WORDS", 3)
    texts = [domain_texts.add(assignment.course, "A", text).pk for text in ("One two.", "A b.")]
    assert "past the limit of 3 words" in save(assignment, domain_texts=texts).text
    save(assignment, domain_texts=texts[:1])
    assert assignment.domain_texts.count() == 1
