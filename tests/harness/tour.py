"""Every page of the sample course, with the person who may see it."""

from django.conf import settings
from django.core.files.base import ContentFile
from django.urls import reverse

from grading.models import Assignment, Essay, ModelDetail, NearCopy, Role, State, User
from grading.services.demo import classes, seeding
from grading.services.demo.essays import FIRST_TO_MARK, UNGRADED
from grading.services.essays import drafts, submissions
from grading.services.imports import lifecycle
from grading.services.marks.comments import bank
from grading.services.people import accounts, courses, invitations
from tests.harness import exam_tour, group_tour, key_points_tour
from tests.lsa_core.files.pictures import illustrated, writing


def stops():
    """Seed the sample course, and return `{name: (person, address)}`."""
    seeding.seed()
    instructor, student = (
        User.objects.get(username=name) for name in (classes.INSTRUCTOR, classes.STUDENT)
    )
    administrator, _ = User.objects.get_or_create(
        username="sample-administrator", name="Sample Administrator", is_superuser=True
    )
    taught = Assignment.objects.filter(course__memberships__user=instructor)
    graded = taught.get(due_at__isnull=False)
    practice = taught.get(practice=True)
    untouched = taught.get(title=UNGRADED)
    course, essays = graded.course, graded.essays.filter(counts=True).order_by("pk")
    exam = taught.get(is_exam=True)
    answers = exam.questions[1].essays.filter(grade=None)
    own = Essay.objects.filter(student__user=student).order_by("pk")

    def pages(person, subject, *names):
        arguments = [subject.pk] if subject else []
        return {name: (person, reverse(name, args=arguments)) for name in names}

    def review(state):
        return instructor, essays.filter(state=state).first().get_absolute_url()

    return {
        **pages(None, None, "sign_in"),
        **pages(instructor, None, "home", "profile", "change_password", "course_new"),
        **pages(instructor, None, *["api_tokens"] * settings.API_ENABLED),
        **pages(instructor, course, "course", "people", "invite_staff", "course_settings"),
        **pages(instructor, course, "class_list", "domain_texts", "assignment_new"),
        **pages(instructor, course.domain_texts.first(), "domain_text"),
        **pages(instructor, student.memberships.get(course=course), "member"),
        **pages(instructor, graded, "assignment_copy", "assignment_delete", "grade_return"),
        **pages(instructor, course.students.first(), "class_line"),
        **pages(instructor, graded, "teach_next"),
        **pages(instructor, course, "progress"),
        **pages(instructor, student.students.get(course=course), "student_progress"),
        "own_progress": (student, reverse("progress", args=[course.pk])),
        **pages(instructor, graded, "assignment", "assignment_settings", "import_essays", "model"),
        **pages(instructor, graded, "dashboard", "missing", "copies", "graders", "second_look"),
        **pages(instructor, graded, "release", "exports", "feedback_sheets"),
        **pages(instructor, graded, "redrafts", "invite_redrafts", "saved_comments"),
        **pages(instructor, NearCopy.objects.get(first__assignment=graded), "near_copy"),
        "nothing_graded": (instructor, untouched.get_absolute_url()),
        **pages(instructor, essays.get(student__name=FIRST_TO_MARK), "review"),
        "sample_exam": (instructor, exam.get_absolute_url()),
        "sample_answer": (instructor, answers.order_by("pk").first().get_absolute_url()),
        "sample_groups": (instructor, reverse("answer_groups", args=[exam.questions[1].pk])),
        **pages(instructor, essays.filter(student__isnull=False).first(), "change_author"),
        "review_corrections": (instructor, essays.get(text__contains="becuase").get_absolute_url()),
        **pages(instructor, essays.filter(state=State.SCORED).first(), "essay_details"),
        "review_held": review(State.HELD),
        "review_request": review(State.REQUESTED),
        "adjustment": (instructor, reverse("adjustment", args=[graded.pk, essays[0].student_id])),
        **pages(instructor, own.filter(assignment=practice).last(), "essay_changes"),
        "practice": (instructor, practice.get_absolute_url()),
        "student_home": (student, reverse("home")),
        "student_course": (student, course.get_absolute_url()),
        **pages(student, practice, "student_assignment"),
        **pages(student, course.domain_texts.first(), "reading"),
        **pages(student, own.filter(assignment=graded).last(), "result"),
        "practice_result": (
            student,
            reverse("result", args=[own.filter(assignment=practice).last().pk]),
        ),
        **pages(
            administrator, None, "administration", "invite_instructor", "platforms", "erasable"
        ),
        **pages(administrator, None, "platform_new", "stranded_courses"),
        **pages(administrator, course, "appoint_instructor", "erase_course"),
        **pages(administrator, student, "account", "erase_account"),
    }


def _with_a_grade_out_of_line(course):
    graded = course.assignments.get(due_at__isnull=False)
    essay = graded.essays.filter(counts=True, state=State.GRADED).first()
    like = list(graded.essays.filter(grade__value=4).values_list("pk", flat=True)[:3])
    row = {"essay_id": essay.pk, "trait": None, "grade": essay.mark, "score": 4, "like": like}
    ModelDetail.objects.filter(version=graded.model).update(out_of_line=[row])
    return reverse("second_look", args=[graded.pk])


def stops_that_change_the_course():
    """Pages of things that the sample course does not have until this makes them."""
    instructor = User.objects.get(username=classes.INSTRUCTOR)
    practice = Assignment.objects.get(practice=True)
    untouched = Assignment.objects.get(title=UNGRADED)
    course = practice.course
    student = course.students.latest("pk").user
    drafts.attach(
        practice, student, ContentFile(illustrated("docx", writing(), 6, 8), "seasons.docx")
    )

    def upload(grade):
        table = f"name,essay,grade\nSample Latecomer,The axis is tilted.,{grade}"
        return lifecycle.start(untouched, [ContentFile(table.encode(), "late.csv")], by=instructor)

    courses.enrol(untouched.course, student, Role.STUDENT)
    photo = ContentFile(illustrated("pdf", writing(), 6, 8), "seasons.pdf")
    document = drafts.read(student, photo)
    in_part = submissions.submit(untouched, student, document.text, document=document)
    saved = bank.save(course, "Which reading says so?", by=instructor)
    invitation = invitations.invite(
        "Sample Aide", by=instructor, course=course, role=Role.ASSISTANT
    )
    return {
        **exam_tour.stops(),
        **group_tour.stops(),
        **key_points_tour.stops(),
        "saved_comment": (instructor, reverse("saved_comment", args=[practice.pk, saved.pk])),
        "second_look_at_one": (instructor, _with_a_grade_out_of_line(course)),
        "import_preview": (instructor, upload(99).get_absolute_url()),
        "imported": (instructor, lifecycle.confirm(upload(3)).get_absolute_url()),
        "original": (instructor, reverse("original", args=[in_part.pk])),
        "review_in_part": (instructor, in_part.get_absolute_url()),
        "result_in_part": (student, reverse("result", args=[in_part.pk])),
        "check_upload": (student, reverse("check_upload", args=[practice.pk])),
        "join": (None, reverse("join", args=[course.join_token])),
        "invitation": (instructor, invitation),
        "reset": (None, accounts.reset_path(student)),
        "enter": (None, accounts.sign_in_path(student)),
    }
