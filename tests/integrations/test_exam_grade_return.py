"""An exam is one link and one column on a learning platform."""

from django.contrib.auth import get_user
from django.urls import reverse

from grading.models import Course, GradeColumn
from grading.services.marks import releases
from tests.grading.exams.sitting import grade, hand_in, make_exam
from tests.grading.factories import instructor_of, run_jobs
from tests.integrations.launching import launch
from tests.integrations.learning_platform import INSTRUCTOR, LEARNER


def test_a_launch_opens_the_exam_and_its_column_follows_the_total(platform):
    launch(platform, "teacher", INSTRUCTOR)
    exam = make_exam(Course.objects.get())
    launch(platform, "ada", LEARNER, custom={"assignment": str(exam.questions[0].pk)})
    assert not GradeColumn.objects.exists()
    entered = launch(platform, "ada", LEARNER, custom={"assignment": str(exam.pk)})
    opened = entered.client.get(entered.url, follow=True)
    assert opened.request["PATH_INFO"] == reverse("exam_editor", args=[exam.pk])
    script = grade(hand_in(exam, student=get_user(entered.client).students.get()), 3, 1)
    run_jobs()
    assert platform.scores == []
    releases.release_one(script, by=instructor_of(exam))
    run_jobs()
    assert platform.percent_of("ada") == 80
    releases.withdraw(exam, by=instructor_of(exam))
    run_jobs()
    assert platform.percent_of("ada") is None
