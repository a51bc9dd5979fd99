import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from grading.models import Essay, Job, Role, State, Student
from grading.services.essays import storing
from grading.services.marks import releases
from tests.grading import factories

pytestmark = pytest.mark.django_db

ROWS = factories.sample_rows()


@pytest.fixture
def hub(client):
    def get(assignment, user=None):
        client.force_login(user or factories.instructor_of(assignment))
        return client.get(assignment.get_absolute_url())

    return get


@pytest.fixture
def step(hub):
    return lambda assignment: hub(assignment).context["now"].step


def add_class(assignment, rows):
    students = Student.objects.bulk_create(Student(course=assignment.course) for _ in rows)
    pairs = zip(rows, students, strict=True)
    return storing.store(assignment, [Essay(text=row["text"], student=who) for row, who in pairs])


def grade_all(assignment, state):
    for essay in assignment.essays.filter(state=state, counts=True):
        factories.give_grade(essay, 3)


def test_the_hub_leads_from_nothing_to_the_export(hub, step, client):
    assignment = factories.make_assignment()
    assert step(assignment) == "upload"
    stored = add_class(assignment, ROWS[:34])
    factories.make_essay(assignment, "asdf qwer " * 100)
    assert "Grade these next" in hub(assignment).text
    for essay, row in zip(stored[:20], ROWS, strict=False):
        factories.give_grade(essay, float(row["grade"]))
    waiting = hub(assignment)
    assert waiting.context["now"].step == "training"
    assert "hx-trigger" in waiting.text
    factories.run_jobs(delayed=True)
    assignment.versions.update(verdict="ready")
    reviewing = hub(assignment)
    assert reviewing.context["now"].step == "review"
    assert "You have graded enough" in reviewing.text
    assert "hx-trigger" not in reviewing.text
    grade_all(assignment, State.HELD)
    assert step(assignment) in ("second_look", "release")
    assignment.refresh_from_db()
    teacher = factories.instructor_of(assignment)
    releases.release_all(assignment, token=releases.preview(assignment).token, by=teacher)
    assert reverse("exports", args=[assignment.pk]) in hub(assignment).text
    assert step(assignment) == "export"


def test_uploaded_grades_wait_for_train_and_then_for_the_class(hub, step, client):
    assignment = factories.make_assignment()
    factories.add_examples(assignment, ROWS[:12])
    assert step(assignment) == "train"
    client.post(reverse("train", args=[assignment.pk]))
    running = Job.objects.filter(kind="train")
    running.update(state=Job.State.RUNNING, stage="Building the space", progress=0.4)
    assert "Building the space · 40%" in hub(assignment).text
    running.update(state=Job.State.QUEUED)
    factories.run_jobs()
    assert step(assignment) == "collect"
    factories.make_essay(assignment, ROWS[40]["text"])
    assignment.versions.update(verdict="ready")
    assert step(assignment) == "scoring"


def test_too_few_grades_are_refused_with_the_reason(hub, client):
    assignment = factories.make_assignment()
    factories.add_examples(assignment, ROWS[:4])
    assert "has 4" in hub(assignment).text
    assert (
        'role="alert">Training needs'
        in client.post(reverse("train", args=[assignment.pk]), follow=True).text
    )


def test_a_failed_training_says_why_and_can_be_tried_again(hub):
    assignment = factories.make_assignment()
    factories.add_examples(assignment, ROWS[:12])
    Job.objects.create(kind="train", subject_id=assignment.pk, state="failed", error="Disk full.")
    page = hub(assignment).text
    assert "Disk full." in page
    assert 'id="train"' in page


def test_a_class_too_small_for_a_model_is_marked_straight_away(hub):
    assignment = factories.make_assignment()
    add_class(assignment, ROWS[:7])
    assert "Mark the 7 essays" in hub(assignment).text


def test_a_class_graded_by_hand_can_be_released_with_no_model(step):
    assignment = factories.make_assignment()
    factories.give_grade(factories.make_essay(assignment), 4)
    assert step(assignment) == "release"


def test_an_assistant_is_offered_nothing_that_only_instructors_may_do(hub):
    assignment = factories.make_assignment()
    factories.give_grade(factories.make_essay(assignment), 4)
    page = hub(assignment, factories.make_member(assignment.course, Role.ASSISTANT)).text
    assert "An instructor releases them" in page
    assert reverse("release", args=[assignment.pk]) not in page


def test_a_student_is_sent_from_the_hub_to_the_editor(hub):
    assignment = factories.make_assignment()
    assert hub(assignment, factories.make_member(assignment.course)).url.endswith("/write/")


@pytest.mark.parametrize("page", ["assignment", "model"])
def test_more_essays_take_no_more_queries(client, page):
    assignment = factories.trained_assignment(verdict="ready")
    client.force_login(factories.instructor_of(assignment))
    counts = []
    for rows in (ROWS[24:27], ROWS[27:]):
        add_class(assignment, rows)
        factories.run_jobs()
        with CaptureQueriesContext(connection) as queries:
            assert client.get(reverse(page, args=[assignment.pk])).status_code == 200
        counts.append(len(queries))
    assert counts[1] <= counts[0]


def test_practice_asks_for_no_release_of_scores_but_for_that_of_a_persons_grade(hub, step):
    assignment = factories.trained_assignment(verdict="ready", practice=True)
    first, _ = factories.scored_essays(assignment, 2)
    assert step(assignment) == "practise"
    factories.give_grade(first, 3)
    assert "?grades_only" in hub(assignment).text
    factories.make_essay(assignment, "asdf qwer " * 100)
    factories.run_jobs()
    assert step(assignment) == "review"
