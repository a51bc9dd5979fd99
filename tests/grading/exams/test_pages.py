"""An exam's pages and API, as its instructor and students use them."""

import re

import pytest
from django.core.files.base import ContentFile
from django.urls import reverse

from grading.forms.platforms import AssignmentChoiceForm
from grading.models import Assignment, Draft, Role
from grading.services.exams import setting
from grading.services.marks import dashboard, suggestions
from grading.services.modelling import retraining
from lsa_core.scale import Scale
from tests.grading import factories
from tests.grading.api_client import Caller
from tests.grading.exams.sitting import ANSWERS, answers_of, fresh, grade, hand_in, make_exam
from tests.grading.factories import instructor_of, make_course, make_member
from tests.grading.roads import signed_in

pytestmark = pytest.mark.django_db


def question_rows(*rows, initial=0):
    cells = {f"questions-{n}-{name}": row[name] for n, row in enumerate(rows) for name in row}
    return cells | {"questions-TOTAL_FORMS": len(rows), "questions-INITIAL_FORMS": initial}


def typed(client, exam, texts, **more):
    """What the editor would send with these texts in it."""
    sections = client.get(reverse("exam_editor", args=[exam.pk])).context["sections"]
    fields = {
        name: [one["form"].initial[name] for one in sections]
        for name in ("base", "revision", "writer")
    }
    fields["question"] = [one["question"].pk for one in sections]
    return fields | {"text": list(texts), "intent": "submit", **more}


def test_an_exam_is_made_closed_and_its_questions_are_moved_and_removed_on_one_page():
    course = make_course()
    client = signed_in(course.instructor)
    rows = [{"prompt": text, "marks": 3, "step": 1} for text in ("One?", "Two?", "Three?", "")]
    client.post(reverse("exam_new", args=[course.pk]), {"title": "Mid"} | question_rows(*rows))
    exam = Assignment.objects.get(is_exam=True)
    assert (exam.is_open, exam.scale) == (False, Scale(0, 9))
    rows = [
        row | {"id": question.pk, "ORDER": 3 - question.position}
        for row, question in zip(rows, exam.questions, strict=False)
    ]
    rows[2]["DELETE"] = "on"
    sent = {"title": "Mid", "last_seen": setting.version_of(exam)} | question_rows(*rows, initial=3)
    page = reverse("exam_settings", args=[exam.pk])
    client.post(page, sent)
    assert [question.prompt for question in exam.questions] == ["Two?", "One?"]
    assert "changed after you read it" in client.post(page, sent).text


def test_a_questions_own_settings_change_the_total_but_not_the_dates():
    exam = make_exam()
    call, path = Caller(instructor_of(exam)), f"assignments/{exam.questions[0].pk}"
    call("PATCH", path, {"scale": {"low": 0, "high": 8}})
    call("PATCH", path, {"scale": {"low": 1, "high": 8}}, status=422)
    call("PATCH", path, {"is_open": False}, status=422)
    call("PATCH", path, {"practice": True}, status=422)
    assert call("GET", f"exams/{exam.pk}")["scale"]["high"] == 10


def test_a_student_is_warned_of_blanks_keeps_their_drafts_and_gets_one_receipt():
    exam = make_exam()
    client, page = signed_in(make_member(exam.course)), reverse("exam_editor", args=[exam.pk])
    assert "some answers are blank" in client.post(page, typed(client, exam, ["First.", ""])).text
    assert (Draft.objects.get().text, exam.essays.count()) == ("First.", 0)
    assert "Draft not submitted" in client.get(exam.course.get_absolute_url()).text
    sent = typed(client, exam, ["First.", ""], blanks_seen="yes")
    receipts = {client.post(page, sent).url for _ in range(2)}
    assert receipts == {reverse("exam_result", args=[exam.essays.get().pk])}
    assert "no attempts left" in client.post(page, typed(client, exam, ANSWERS)).text
    assert sorted(Draft.objects.values_list("text", flat=True)) == sorted(ANSWERS)


def test_nothing_typed_is_lost_when_the_questions_change_or_another_window_saves():
    exam = make_exam()
    client, page = signed_in(make_member(exam.course)), reverse("exam_editor", args=[exam.pk])
    here, stale = typed(client, exam, ANSWERS), typed(client, exam, ["Mine.", ANSWERS[1]])
    setting.change(exam, {}, removed=[exam.questions[1].pk])
    shown = client.post(page, here).text
    assert "questions changed" in shown
    assert all(text in shown for text in ANSWERS)
    shown = client.post(page, stale).text
    assert all(text in shown for text in ("another window", "Mine.", ANSWERS[0]))
    assert not exam.essays.exists()


def test_a_student_sees_no_question_before_it_opens_and_none_apart_from_its_exam():
    exam = make_exam(is_open=False, prompt="Secret instructions")
    user, question = make_member(exam.course), exam.questions[0]
    client, call = signed_in(user), Caller(user)
    page = client.get(reverse("student_assignment", args=[exam.pk]), follow=True)
    assert page.redirect_chain[-1][0] == reverse("exam_editor", args=[exam.pk])
    assert not any(text in page.text for text in (question.prompt, exam.prompt))
    assert call("GET", f"exams/{exam.pk}")["questions"] == []
    assert [one["id"] for one in call.every(f"courses/{exam.course_id}/assignments")] == [exam.pk]
    setting.change(exam, {"is_open": True})
    answer = answers_of(hand_in(exam, student=user.students.get()))[0]
    for name, pk in [
        ("student_assignment", question),
        ("assignment", question),
        ("result", answer),
    ]:
        assert client.get(reverse(name, args=[pk.pk])).status_code == 404
    for path in (f"assignments/{question.pk}", f"submissions/{answer.pk}"):
        call("GET", path, status=404)
    for target in (exam, question):
        call("POST", f"assignments/{target.pk}/submissions", {"text": "Alone."}, status=404)


def test_a_questions_links_to_release_and_export_lead_to_its_exam_and_cannot_be_posted_to():
    exam = make_exam()
    client, question = signed_in(instructor_of(exam)), exam.questions[0]
    for name in ("release", "exports", "missing"):
        assert client.get(reverse(name, args=[question.pk])).url == reverse(name, args=[exam.pk])
        assert client.get(reverse(name, args=[exam.pk])).status_code == 200
    assert client.post(reverse("release", args=[question.pk])).status_code == 404
    assert client.post(reverse("train", args=[exam.pk])).status_code == 404
    assert list(AssignmentChoiceForm(exam.course, None).fields["assignment"].queryset) == [exam]
    assert "question 1" not in client.get(exam.course.get_absolute_url()).text


def test_releasing_one_total_leads_back_to_that_students_exam_and_says_so():
    exam = make_exam()
    address = reverse("release_essay", args=[grade(hand_in(exam), 3, 1).pk])
    page = signed_in(instructor_of(exam)).post(address, {"mark": 4, "named": "4"}, follow=True)
    assert all(text in page.text for text in ("Released 4.", "Withdraw the release"))


def test_a_draft_that_an_uploaded_attempt_overtook_is_still_shown():
    exam = make_exam()
    user = make_member(exam.course)
    client, page = signed_in(user), reverse("exam_editor", args=[exam.pk])
    client.post(page, typed(client, exam, ["My own words.", ""], intent=""))
    hand_in(exam, student=user.students.get())
    assert "My own words." in client.get(page).text


def test_the_hub_leads_from_grading_through_blanks_and_release_to_export():
    exam = make_exam()
    client = signed_in(instructor_of(exam))

    def step():
        return client.get(exam.get_absolute_url()).context["now"].step

    def confirm(name, token):
        page = reverse(name, args=[exam.pk])
        client.post(page, {"token": token(client.get(page).context)})

    assert step() == "collect"
    script = hand_in(exam, ANSWERS[:1])
    assert step() == "grade"
    grade(script, 2)
    assert step() == "blanks"
    confirm("exam_blanks", lambda context: context["token"])
    assert step() == "release"
    confirm("release", lambda context: context["preview"].token)
    assert (step(), fresh(script).release.value) == ("export", 2)


def test_the_course_counts_an_exams_ungraded_answers_and_the_class_list_one_piece_of_work():
    exam = make_exam()
    grade(hand_in(exam), 2)
    hand_in(exam, ANSWERS[:1])
    client = signed_in(instructor_of(exam))
    assert "3 answers to grade" in client.get(exam.course.get_absolute_url()).text
    listed = client.get(reverse("class_list", args=[exam.course_id])).context["page"]
    assert [student.essay_count for student in listed] == [1, 1]


def test_a_questions_own_upload_offers_only_examples_since_it_would_refuse_the_class():
    question = make_exam().questions[0]
    client, page = signed_in(instructor_of(question)), reverse("import_essays", args=[question.pk])
    file = ContentFile(b"essay,grade\nThe axis is tilted.,3", "last year.csv")
    for shown in (
        client.get(page),
        client.post(page, {"files": file, "examples": "yes"}, follow=True),
    ):
        assert re.findall(r'name="examples" value="(\w+)"', shown.text) == ["yes"]


def test_an_assistant_who_is_given_a_question_gets_its_later_answers_too():
    exam = make_exam()
    mine, other = (make_member(exam.course, Role.ASSISTANT) for _ in range(2))
    question, early = exam.questions[1], hand_in(exam)
    staff = signed_in(instructor_of(exam))
    staff.post(reverse("exam_graders", args=[exam.pk]), {f"grader_{question.pk}": mine.pk})
    assert [answers_of(one)[1].grader for one in (early, hand_in(exam))] == [mine, mine]
    assert not dashboard.queue(question, other).exists()
    hub = signed_in(mine).get(exam.get_absolute_url())
    assert hub.context["now"].next_question.question == question


def test_a_suggested_grade_is_hidden_and_holds_back_its_total_until_its_model_is_ready():
    course = make_course()
    prompt = factories.sample_text("prompt.txt")
    exam = setting.create(course, {"title": "Mid"}, [setting.EditedQuestion(prompt, Scale(0, 6))])
    question, rows = exam.questions.get(), factories.sample_rows()
    factories.add_examples(question, rows[:24])
    script = hand_in(exam, [max((row["text"] for row in rows[24:30]), key=len)])
    retraining.train_now(question)
    factories.run_jobs()
    [answer], call = answers_of(script), Caller(course.instructor)
    for verdict, total in (("unproven", None), ("ready", answer.assessment.score)):
        question.versions.update(verdict=verdict)
        [listed] = call.every(f"exams/{exam.pk}/scripts")
        assert (listed["total"], listed["answers"][0]["mark"]) == (total, total)
        assert bool(suggestions.seen_by(course.instructor, [answer.pk])) == (total is not None)
        preview = call("GET", f"assignments/{exam.pk}/release")
        assert preview["scored"] == (total is not None)
    call("POST", f"assignments/{exam.pk}/release", {"token": preview["token"]})
    assert (fresh(script).release.automatic, fresh(script).release.value) == (True, total)


def test_a_program_sets_collects_grades_and_releases_an_exam():
    course = make_course()
    staff, student = Caller(course.instructor), Caller(make_member(course))
    questions = [{"prompt": "Why?", "marks": 3}, {"prompt": "How?", "marks": 2}]
    made = {"title": "Mid", "is_open": True, "questions": questions}
    exam = staff("POST", f"courses/{course.pk}/exams", made)
    path, first = f"exams/{exam['id']}", exam["questions"][0]["id"]
    answers = [{"question_id": first, "text": "Because."}]
    own = student("POST", f"{path}/submissions", {"answers": answers})
    bulk = {"scripts": [{"external_id": "007", "answers": answers}]}
    stored = [staff("POST", f"{path}/submissions/bulk", bulk)["essays"][0] for _ in range(2)]
    assert [one["is_new"] for one in stored] == [True, False]
    for script in staff.every(f"{path}/scripts"):
        given = {"last_seen": 0, "value": 3, "comment": "Yes."}
        staff("POST", f"essays/{script['answers'][0]['essay_id']}/grades", given)
    token = staff("GET", f"{path}/blanks")["token"]
    assert staff("POST", f"{path}/blanks", {"token": token}) == {"count": 2}
    assert student("GET", f"scripts/{own['id']}/result")["answers"][0]["result"]["mark"] is None
    staff("POST", f"essays/{own['id']}/release", {"expected": 3})
    asked = {"question_ids": [first], "reason": "Please look again."}
    result = student("POST", f"scripts/{own['id']}/review-request", asked)
    assert result["mark"]["point"]["value"] == 3
    assert result["answers"][0]["result"]["mark"]["comment"] == "Yes."
    staff("PATCH", path, {"removed_question_ids": [first]}, status=422)
    staff("DELETE", f"assignments/{exam['id']}", query={"title": "Mid"})
    assert not Assignment.objects.exists()


def test_a_questions_pages_speak_of_answers():
    exam = make_exam()
    answer = answers_of(hand_in(exam))[0]
    client = signed_in(instructor_of(exam))
    for address, words in (
        (answer.assignment.get_absolute_url(), "Add answers"),
        (reverse("dashboard", args=[answer.assignment_id]), "<h1>Answers</h1>"),
        (answer.get_absolute_url(), "Previous answer"),
    ):
        assert words in client.get(address).text


def test_home_and_the_course_name_a_question_only_to_whoever_was_given_it(client):
    exam = make_exam()
    assistant, other = (make_member(exam.course, Role.ASSISTANT) for _ in range(2))
    setting.give_to(exam.questions[1], assistant)
    for person in (assistant, other):
        client.force_login(person)
        for address in (reverse("home"), exam.course.get_absolute_url()):
            page = client.get(address).text
            assert ("Sample exam: question 2" in page) == (person == assistant)
            assert "question 1" not in page
