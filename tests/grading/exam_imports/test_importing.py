"""An exam comes from a file in one step, and the same or a corrected file can follow it."""

import pytest
from django.core.files.base import ContentFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from grading.models import Essay, Grade, Import, Student
from grading.services.imports import lifecycle
from grading.services.marks import releases
from grading.services.privacy import erasure
from lsa_core import InputError
from lsa_core.scale import Scale
from tests.grading import factories
from tests.grading.exams.sitting import answers_of, grade, make_exam
from tests.grading.importing import bring_in, start
from tests.lsa_core.files import makers
from tests.lsa_core.files.test_quizzes import ESSAYS, HEART, LUNGS, OTHERS, table
from tests.lsa_core.files.test_scripts import CANVAS, NAMES, SECOND

pytestmark = pytest.mark.django_db

MARKS = [[2.5, 1], [3, None], [None, 3]]


def preview(course, data=CANVAS):
    return lifecycle.start(course, [ContentFile(data, "Midterm.csv")], by=course.instructor)


def imported(data=CANVAS):
    source = lifecycle.confirm(preview(factories.make_course(), data))
    assert source.state == Import.State.DONE, source.error
    return source


def counting(exam):
    return list(exam.essays.filter(counts=True).order_by("student"))


def marks(exam):
    return [[answer.mark for answer in answers_of(script)] for script in counting(exam)]


def test_one_step_makes_the_exam_its_questions_students_answers_and_grades():
    course = factories.make_course()
    source = preview(course)
    assert not course.assignments.exists()
    assert not course.students.exists()
    exam = lifecycle.confirm(source).assignment
    assert (exam.title, exam.is_open, exam.scale) == ("Midterm", False, Scale(0, 7, 0.5))
    assert [(q.prompt, q.scale_high) for q in exam.questions] == [(HEART, 4), (LUNGS, 3)]
    assert [(s.student.name, *(a.text for a in answers_of(s))) for s in counting(exam)] == list(
        zip(NAMES, ESSAYS, SECOND, strict=True)
    )
    assert marks(exam) == MARKS
    assert [script.mark for script in counting(exam)] == [3.5, None, None]
    assert f"{counting(exam)[0].submitted_at:%F %T}" == "2026-10-14 18:02:11"
    assert (source.outcome["grades"], source.outcome["blanks"]) == (4, 1)


def test_a_job_that_runs_twice_makes_one_exam(monkeypatch):
    monkeypatch.setattr(lifecycle, "QUICK_ESSAYS", 0)
    course = factories.make_course()
    source = lifecycle.confirm(preview(course))
    stale = Import.objects.get(pk=source.pk)
    factories.run_jobs()
    lifecycle._advance(stale, lambda *_: None)
    assert course.assignments.filter(is_exam=True).count() == 1
    assert Import.objects.get().state == Import.State.DONE


def test_zeros_are_kept_and_a_choice_question_comes_in_only_when_asked():
    source = preview(factories.make_course())
    lifecycle.revise(source, title="Final", questions={5: {"keep_zeros": True}, 7: {"use": True}})
    exam = lifecycle.confirm(source).assignment
    assert (exam.title, marks(exam)) == ("Final", [[2.5, 1, 1], [3, None, None], [0, 1, 3]])


def test_the_same_file_again_adds_nothing_and_spares_a_grade_corrected_by_hand():
    exam = imported().assignment
    grade(counting(exam)[0], 4)
    again = bring_in(exam, {"a.csv": CANVAS})
    assert (again.outcome["essays"], again.outcome["grades"]) == (0, 0)
    assert marks(exam) == [[4, 1], *MARKS[1:]]


def test_a_corrected_mark_replaces_the_files_own_and_undo_restores_it():
    exam = imported().assignment
    corrected = bring_in(exam, {"a.csv": CANVAS.replace(b",2.5,", b",1.5,")})
    assert (corrected.outcome["replaced"], counting(exam)[0].mark) == (1, 2.5)
    releases.release_one(counting(exam)[0], by=factories.instructor_of(exam))
    with pytest.raises(InputError, match=r"released \(1\)"):
        lifecycle.undo(corrected)
    releases.withdraw(exam, by=factories.instructor_of(exam))
    lifecycle.undo(corrected)
    assert (marks(exam), counting(exam)[0].mark) == (MARKS, 3.5)


def test_a_changed_answer_is_a_further_attempt_that_never_displaces_grading_done_here():
    exam = imported().assignment
    grade(counting(exam)[0], None, 2)
    bring_in(exam, {"a.csv": CANVAS.replace(b"never rests", b"seldom rests")})
    assert [script.attempt for script in counting(exam)] == [1, 2, 2]
    assert marks(exam) == [[2.5, 2], *MARKS[1:]]
    assert exam.essays.filter(awaits_choice=True).count() == 1


def test_a_question_that_a_file_lacks_never_becomes_a_blank_over_a_stored_answer():
    exam = make_exam()
    first, second = exam.questions
    bring_in(exam, {"a.csv": table(("Name", NAMES[:2]), (first.prompt, ESSAYS[:2]))})
    rest = {"b.csv": table(("Name", NAMES), (second.prompt, OTHERS))}
    with pytest.raises(InputError, match=f"{NAMES[0]} has answered question 1 here, which this"):
        lifecycle.confirm(start(exam, rest))
    assert bring_in(exam, rest, skip_problems=True).outcome["essays"] == 1
    assert [[answer.text for answer in answers_of(script)] for script in counting(exam)] == [
        *([ESSAYS[0], ""], [ESSAYS[1], ""], ["", OTHERS[2]])
    ]


def test_a_file_with_one_of_the_questions_still_marks_the_answers_that_are_here():
    exam = make_exam()
    bring_in(exam, {"a.csv": table(("Name", NAMES), ("Q1", ESSAYS), ("Q2", OTHERS))})
    source = start(exam, {"b.csv": table(("Name", NAMES), ("Q1", ESSAYS), ("Q1 mark", [1, 2, 3]))})
    lifecycle.revise(source, questions={1: {"question_id": exam.questions[0].pk}})
    lifecycle.confirm(source)
    assert (marks(exam), exam.essays.count()) == ([[1, None], [2, None], [3, None]], 3)


def test_attempts_are_numbered_as_the_export_has_them_even_with_the_same_answers():
    data = table(
        *(("name", ["Ann Arden"] * 3), ("id", [500] * 3), ("attempt", [3, 2, 1])),
        *((f"1: {HEART}", [ESSAYS[1], ESSAYS[0], ESSAYS[0]]), ("4.0", [3, 2, 1])),
    )
    exam = imported(data).assignment
    assert bring_in(exam, {"a.csv": data}).outcome["grades"] == 0
    assert list(exam.essays.order_by("attempt").values_list("mark", "counts")) == [
        *((1, False), (2, False), (3, True))
    ]


def test_columns_find_their_questions_by_wording_or_number_and_otherwise_are_guesses():
    exam = make_exam()
    first, second = exam.questions

    def matched(*headers):
        data = table(("Name", NAMES), *zip(headers, (ESSAYS, OTHERS), strict=True))
        source = start(exam, {"a.csv": data})
        parts = lifecycle.plan_of(source).arrangement.parts
        return source, [(part.question_id, part.is_guess) for part in parts]

    reversed_and_sure = [(second.pk, False), (first.pk, False)]
    assert matched("why is winter cold", first.prompt)[1] == reversed_and_sure
    assert matched("Q2", "Q1")[1] == reversed_and_sure
    source, found = matched(HEART, LUNGS)
    assert found == [(first.pk, True), (second.pk, True)]
    with pytest.raises(InputError, match="Choose which question"):
        lifecycle.confirm(source)
    lifecycle.revise(source, questions={1: {"question_id": second.pk}, 2: {"question_id": None}})
    lifecycle.confirm(source)
    assert [answer.text for answer in answers_of(counting(exam)[0])] == ["", ESSAYS[0]]


def test_marks_out_of_another_maximum_or_off_the_scale_are_refused_by_name():
    exam = make_exam()
    data = table(("Name", NAMES), ("Q1", ESSAYS), ("Q1 mark /4", [1, 2, 3]), ("Q2", OTHERS))
    with pytest.raises(InputError, match="out of 4, but the question is worth 3"):
        lifecycle.confirm(start(exam, {"a.csv": data}))
    source = start(exam, {"a.csv": data.replace(b" /4", b"").replace(b",2,", b",9,")})
    with pytest.raises(InputError, match="row 3: 'Q1': The grade '9' is not on the scale"):
        lifecycle.confirm(source)
    assert lifecycle.confirm(source, skip_problems=True).outcome["essays"] == 2


def test_a_name_that_an_account_typed_is_only_a_guess():
    course = factories.make_course()
    account = factories.make_member(course, name=NAMES[0]).students.get()
    author = lifecycle.plan_of(preview(course)).rows[0].author
    assert (author.student.pk, author.suggestion) == (None, account)


def test_undo_takes_answers_grades_and_new_students_and_leaves_the_questions():
    source = imported()
    grade(counting(source.assignment)[2], 1)
    with pytest.raises(InputError, match=r"since the import \(1\)"):
        lifecycle.undo(source)
    assert lifecycle.undo(source, with_later_grades=True).state == Import.State.UNDONE
    assert not (Essay.objects.exists())
    assert not (Grade.objects.exists())
    assert not (Student.objects.exists())
    assert source.assignment.questions.count() == 2


def test_erasing_a_student_discards_an_upload_that_has_no_exam_yet():
    course = factories.make_course()
    student = factories.make_member(course)
    preview(course)
    erasure.erase_person(student, by=factories.make_user(is_superuser=True))
    assert not Import.objects.exists()


def test_a_file_with_no_table_says_what_is_wanted():
    source = start(make_exam(), {"answers.txt": ESSAYS[0]})
    assert source.state == Import.State.FAILED
    assert "a column for each answer" in source.error


def test_no_query_is_made_for_each_student():
    def queries(count):
        rows = [[f"S{n}", f"{ESSAYS[0]} {n}", 1 + n % 2, f"{OTHERS[0]} {n}"] for n in range(count)]
        data = makers.delimited([["Student id", "Q1", "Q1 mark", "Q2"], *rows])
        with CaptureQueriesContext(connection) as made:
            assert imported(data).outcome["essays"] == count
        return sum(query["sql"].startswith("SELECT") for query in made)

    assert queries(60) <= queries(15) + 4
