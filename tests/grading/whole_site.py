"""A site with rows in every table, on which access, erasure, backups and copies are all tried.

`test_whole_site` fails for a table that has none, so a new feature must be added here.
"""

from types import SimpleNamespace

from django.core.files.base import ContentFile

from grading.lms import signing
from grading.models import DomainText, Essay, NearCopy, Platform, Reading, Role
from grading.services.assignments import duplication, key_editing
from grading.services.base import job_kinds, workers
from grading.services.essays import adjustments, drafts, review_requests, storing, submissions
from grading.services.exams import reviews, setting
from grading.services.explore import current_spaces
from grading.services.imports import lifecycle
from grading.services.marks import releases, second_look
from grading.services.marks.answer_groups import dealing
from grading.services.marks.comments import bank, suggested, writing
from grading.services.marks.redrafts import inviting
from grading.services.modelling import encoders
from grading.services.people import api_tokens, courses, invitations
from tests.grading.answer_groups.grouping import grade_next
from tests.grading.exams.sitting import answers_of, grade, hand_in, make_exam
from tests.grading.factories import (
    give_grade,
    make_course,
    make_essay,
    make_member,
    make_user,
    run_jobs,
    sample_rows,
    trained_assignment,
)
from tests.grading.key_points.keyed import ticks
from tests.lsa_core.files.pictures import chart, illustrated
from tests.lsa_core.files.test_quizzes import table

# The author's own: the word is in all that they write, and in all that is written on it.
WORD, NAME = "zyxqwort", "Quillfeather"
AUTHOR = f"Sample {NAME}"
POINT = "The tilt of the axis changes the angle of the sunlight."


def build(typed):
    """`typed` is in all that people can type. `ids` has one row of each kind, by its name."""
    course = make_course(typed, term=typed)
    people = {
        "anonymous": None,
        "author": make_member(course, name=AUTHOR),
        "classmate": make_member(course),
        "assistant": make_member(course, Role.ASSISTANT, typed),
        "instructor": course.instructor,
        "other instructor": make_course().instructor,
        "administrator": make_user(is_superuser=True),
    }
    site = SimpleNamespace(course=course, typed=typed, own=f"{WORD} {typed}", people=people)
    site.author, site.teacher = people["author"], course.instructor
    site.ids = {"course": course.pk, "user": site.author.pk}
    site.ids["membership"] = site.author.memberships.get().pk
    for add in (_essays, _marks, _exam, _imports, _next_term, _work_under_way, _accounts):
        add(site)
    return site


def _essays(site):
    typed = site.typed
    site.assignment = assignment = trained_assignment(
        site.course, examples=12, title=typed, verdict="ready"
    )
    assignment.traits.create(
        name=typed, scale_high=2, levels={"1": typed}, level_names={"0": "None", "2": typed}
    )
    assignment.scale_changes.create()
    DomainText.objects.update(title=typed, file_name=typed)
    DomainText.objects.get().file.save("a", ContentFile(typed))
    text = f"{sample_rows()[30]['text']} {typed}"
    page = ContentFile(site.own.encode() + illustrated("html", chart(), 1, 1), "a")
    named = {"file": page, "file_name": f"{NAME} {typed}.html"}
    site.essay = make_essay(assignment, f"{text} The {WORD} tilts.", site.author, **named)
    copy = make_essay(assignment, text, external_id=typed, group=typed)
    first, partner = (site.course.students.create(name=f"Sample {name}") for name in "AB")
    together = Essay(text=sample_rows()[31]["text"], student=first)
    [site.group_essay] = storing.store(assignment, [together], [[partner]])
    points = [
        key_editing.EditedPoint(typed, other_wordings=[f"{typed} too"]),
        key_editing.EditedPoint(POINT),
    ]
    key = key_editing.EditedKey(points, sets_grade=False, shared=True, model_answer=typed)
    key_editing.save(assignment, key)
    run_jobs()
    site.ids |= {"essay": site.essay.pk, "student": copy.student_id}
    site.ids["copy"] = NearCopy.objects.get().pk


def _marks(site):
    assignment, essay, own, by = site.assignment, site.essay, site.own, site.teacher
    trait = assignment.traits.get()
    saved = bank.save(site.course, f"{NAME}, {site.typed}", by=by, criterion=trait)
    writing.put(essay, writing.CommentEntry(0, len(essay.text), saved=saved), by=by)
    writing.put(essay, writing.CommentEntry(0, 5, f"Beside the text: {own}"), by=by)
    suggested.dismiss(essay, writing.CommentEntry(6, 9, saved=saved), by=by)
    # An assistant may change only what is theirs.
    essay.comments.update(by=site.people["assistant"])
    site.course.saved_comments.update(owner=site.people["assistant"])
    assignment.dismissals.create(essay=essay, place="elsewhere", kind="spelling")
    for word in (site.typed, NAME.lower(), "obliquity"):
        assignment.dismissals.create(word=word)
    adjustments.adjust(assignment, essay.student, by=by, penalty=1, note=f"For staff: {own}")
    parts = {"traits": {trait.key: 2}, "ticks": ticks(assignment, "ny")}
    said = {"comment": f"Overall: {own}", "trait_comments": {trait.key: f"On a row: {own}"}}
    give_grade(essay, 3, **parts, **said)
    releases.release_one(essay, by=by)
    review_requests.ask(essay, f"Asked: {own}")
    site.ids["grade"] = give_grade(essay, 4, reply=f"Answered: {own}", **parts, **said).pk
    site.group_essay.picks.create(reason="picked")
    second_look.keep(give_grade(site.group_essay, 5, comment=site.typed, **parts), by=by)
    releases.release_one(site.group_essay, by=by)
    inviting.invite(assignment, due_at=None, essay=essay)
    revised = submissions.submit(assignment, site.author, f"Revised: {own}. {essay.text}")
    writing.put(revised, writing.CommentEntry(0, 5, f"Unreleased: {own}"), by=by)


def _exam(site):
    typed, own, by = site.typed, site.own, site.teacher
    site.exam = exam = make_exam(site.course, title=typed.ljust(200, "."), prompt=typed)
    exam.questions.update(prompt=typed)
    question = exam.questions[0]
    setting.give_to(exam.questions[1], site.people["assistant"])
    key = key_editing.EditedKey([key_editing.EditedPoint(POINT)], sets_grade=False, shared=True)
    key_editing.save(question, key)
    script = hand_in(exam, [f"First answer: {own}", f"Second answer: {own}"], site.essay.student)
    grade_next(question, by, value=1, comment=f"In a group: {own}")
    writing.put(
        answers_of(script)[1], writing.CommentEntry(0, 6, f"Beside an answer: {own}"), by=by
    )
    releases.release_one(grade(script, None, 1, comment=f"On an answer: {own}"), by=by)
    reviews.ask(script, [question.pk], f"Asked of the exam: {own}")
    for _ in range(2):
        hand_in(exam, [typed, ""])
    dealing.deal(question, by)
    site.ids |= {"exam": exam.pk, "question": question.pk, "script": script.pk}
    site.ids["answer"] = answers_of(script)[0].pk


def _imports(site):
    def start(into, data):
        return lifecycle.start(into, [ContentFile(data, f"{NAME}.csv")], by=site.teacher)

    # An upload is filed only under those whom the class list has.
    site.author.students.update(position=1)
    start(site.assignment, table(("name", [AUTHOR]), ("essay", [f"Uploaded: {site.own}"])))
    quiz = table(
        *(("name", [AUTHOR, "Sample A"]), ("id", [500, 501]), ("section", ["Sci 9"] * 2)),
        *(("submitted", ["2026-10-14 18:02:11 UTC"] * 2), ("attempt", [1, 1])),
        (f"9001: Why is it warm? {site.typed}", [f"An imported answer is {site.own}", POINT]),
        *(("4.0", [2.5, 3.0]), ("n correct", [1, 1]), ("n incorrect", [0, 0])),
        ("score", [2.5, 3.0]),
    )
    stored = start(site.course, quiz)
    lifecycle.revise(stored, title="Imported")
    assert lifecycle.confirm(stored).essays.filter(student__user=site.author).exists()
    site.ids["exam_import"] = start(site.course, quiz).pk


def _next_term(site):
    course = courses.create("Next term", "", by=site.teacher)
    for copy, source in ((duplication.copy, site.assignment), (setting.copy, site.exam)):
        source.refresh_from_db()
        copy(source, course, title="Again", by=site.teacher)
    current_spaces.current(site.course, with_essays=True)
    run_jobs()
    site.ids["next_term"] = course.pk


def _work_under_way(site):
    document = ContentFile(f"Draft: {WORD}".encode(), f"{NAME}.txt")
    drafts.attach(site.assignment, site.author, document)
    unsent = drafts.Version(f"Drafted answer: {site.own}", "window:1")
    base = drafts.current(site.exam.questions[0], site.author).revision
    drafts.save(site.exam.questions[0], site.author, unsent, base=base)
    unread = site.course.domain_text_files.create(name=site.typed, size=1, problem=site.typed)
    unread.assignments.add(site.assignment)
    make_essay(site.assignment, "It waits to be read.")
    # What the encoder leaves, which is too slow to run for this.
    kept = {"digest": site.essay.digest, "reader_version": 0, "data": b"\0\xff" + WORD.encode()}
    Reading.objects.create(essay=site.essay, **kept)
    encoders.report("failed", error=site.typed)
    workers.report_alive(job_kinds.QUICK)


def _accounts(site):
    typed = site.typed
    invitations.invite(typed, by=site.teacher, course=site.course, role=Role.ASSISTANT)
    invitations.invite(typed, by=site.people["administrator"])
    api_tokens.create(site.author, f"Token: {site.own}")
    identity = site.author.identities.create(issuer=typed, subject=NAME)
    platform = Platform.objects.create(
        name=typed, origins=[], deployment_ids=[typed], private_key=signing.new_private_key()
    )
    linked = platform.courses.create(course=site.course)
    column = linked.columns.create(assignment=site.assignment, title=typed, problem=typed)
    column.sent.create(identity=identity, percent=50, refusal=site.own)
