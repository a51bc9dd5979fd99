"""Every page of an exam, in a course of its own, with the person who may see it."""

from django.core.files.base import ContentFile
from django.urls import reverse

from grading.models import Role
from grading.services.essays import adjustments
from grading.services.exams import reviews
from grading.services.imports import lifecycle
from grading.services.marks import releases
from tests.grading.exams.sitting import ANSWERS, answers_of, grade, hand_in, make_exam
from tests.grading.factories import make_course, make_member
from tests.lsa_core.files.test_scripts import CANVAS


def stops():
    course = make_course("Sample course with an exam")
    exam = make_exam(course, prompt="Answer both questions in your own words.", attempts=2)
    instructor, _ = course.instructor, make_member(course, Role.ASSISTANT, "Sample Assistant")
    marked, asking, waiting, writing = (make_member(course) for _ in range(4))
    released, asked = (hand_in(exam, student=one.students.get()) for one in (marked, asking))
    adjustments.adjust(exam, released.student, by=instructor, penalty=0.5)
    for script in (released, asked):
        releases.release_one(grade(script, 3, 1, comment="Say what follows."), by=instructor)
    reviews.ask(asked, [exam.questions[1].pk], "I did say why the days are short.")
    grade(hand_in(exam), 2, 1.5)
    blank = hand_in(exam, ANSWERS[:1], waiting.students.get())

    completed = make_exam(course, title="Sample exam with a later attempt")
    hand_in(completed, student=grade(hand_in(completed, ANSWERS[:1]), 2).student)

    def at(person, name, subject):
        return person, reverse(name, args=[subject.pk])

    def upload(into):
        return at(
            instructor,
            "import",
            lifecycle.start(into, [ContentFile(CANVAS, "Quiz.csv")], by=instructor),
        )

    own = ("exam", "exam_settings", "exam_scripts", "exam_blanks")
    return {
        **{name: at(instructor, name, exam) for name in own},
        **{f"exam_{name}": at(instructor, name, exam) for name in ("release", "feedback_sheets")},
        "exam_later_answers": at(instructor, "exam_blanks", completed),
        "exam_new": at(instructor, "exam_new", course),
        **{name: at(instructor, name, course) for name in ("import_new_exam", "course_gradebook")},
        "import_answers": at(instructor, "import_answers", exam),
        "new_exam_preview": upload(course),
        "answers_preview": upload(exam),
        "exam_script": at(instructor, "script", released),
        "exam_question": at(instructor, "assignment", exam.questions[0]),
        "exam_question_settings": at(instructor, "assignment_settings", exam.questions[0]),
        "exam_answer": at(instructor, "review", answers_of(released)[0]),
        "exam_editor": at(writing, "exam_editor", exam),
        "exam_receipt": at(waiting, "exam_result", blank),
        "exam_result": at(marked, "exam_result", released),
        "exam_request": at(asking, "exam_result", asked),
    }
