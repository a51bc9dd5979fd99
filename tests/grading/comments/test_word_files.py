from io import BytesIO
from xml.etree import ElementTree
from zipfile import ZipFile

import docx
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from grading.services.essays import adjustments
from grading.services.exports import word_files
from grading.services.marks import releases
from lsa_core.files.documents.reading import read_essay
from tests.grading import proofread
from tests.grading.comments.commenting import comment, release
from tests.grading.exams import sitting
from tests.grading.factories import make_essay
from tests.grading.roads import signed_in

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def margin(data):
    """Each comment's words and text, read without the library that wrote them."""
    with ZipFile(BytesIO(data)) as parts:
        body, notes = (
            ElementTree.fromstring(parts.read(f"word/{name}.xml"))
            for name in ("document", "comments")
        )
    words, inside = {}, set()
    for element in body.iter():
        if element.tag == f"{W}commentRangeStart":
            inside.add(element.get(f"{W}id"))
        elif element.tag == f"{W}commentRangeEnd":
            inside.remove(element.get(f"{W}id"))
        elif element.tag == f"{W}t":
            words |= {key: words.get(key, "") + element.text for key in inside}
    return [(words[each.get(f"{W}id")], "".join(each.itertext()).strip()) for each in notes]


def download(user, name, of):
    return signed_in(user).get(reverse(name, args=[of.pk]))


def test_margin_comments_lie_on_their_words_across_overlaps_and_paragraphs(essay, student):
    comment(essay, "axis is", "<b>One</b> & 🙂")
    comment(essay, "is tilted.\r\nSo", "Two")
    comment(essay, "👩‍🔬 agrees", "Three")
    release(essay)
    comment(essay, "warm", "Not released")
    assert margin(download(student, "word_file", essay).getvalue()) == [
        ("axis is", "<b>One</b> & 🙂"),
        ("is tilted.So", "Two"),
        ("👩‍🔬 agrees", "Three"),
    ]


def test_staffs_single_file_keeps_a_hidden_name_hidden(essay, assistant):
    comment(essay, "says Maria", "Who?")
    release(essay)
    essay.assignment.hide_names = True
    essay.assignment.save()
    response = download(assistant, "word_file", essay)
    data = response.getvalue()
    assert margin(data) == [("says [name hidden]", "Who?")]
    assert b"Maria" not in ZipFile(BytesIO(data)).read("word/document.xml")
    assert "Maria" not in response["Content-Disposition"]


def test_the_file_lists_the_released_corrections_but_not_for_staff_while_names_are_hidden(
    essay, student, assistant
):
    release(proofread.check(essay, [("says", "agreement", "say")]))
    essay.assignment.hide_names = True
    essay.assignment.save()
    own, staffs = (
        ZipFile(BytesIO(download(user, "word_file", essay).getvalue())).read("word/document.xml")
        for user in (student, assistant)
    )
    assert "This is why. Try “say”." in own.decode()
    assert b"Maria" not in staffs


def test_an_assistant_who_is_kept_blind_gets_no_file_with_the_models_score(essay, assistant):
    release(essay)
    essay.releases.update(automatic=True)
    essay.assignment.blind_assistants = True
    essay.assignment.save()
    assert download(assistant, "word_file", essay).status_code == 404


def test_the_class_has_a_file_for_each_released_mark(assignment, teacher, student):
    released = make_essay(assignment, "A form\x0cfeed and a bell\x07.", student)
    comment(released, "form\x0cfeed", "Odd")
    comment(make_essay(assignment), "short", "Not released")
    release(released)
    files = ZipFile(BytesIO(download(teacher, "export_word_files", assignment).getvalue()))
    assert files.namelist() == ["1 Maria Sample.docx"]
    assert margin(files.read("1 Maria Sample.docx")) == [("form feed", "Odd")]


def test_an_exams_file_has_its_total_and_every_answer_as_released(assignment, teacher, student):
    exam = sitting.make_exam(assignment.course)
    script = sitting.hand_in(exam, [sitting.ANSWERS[0], ""], student.students.get())
    answer = sitting.answers_of(script)[0]
    comment(answer, "axis", "Which?")
    adjustments.adjust(exam, script.student, by=teacher, penalty=0.5)
    sitting.grade(script, 3, 0)
    assert download(student, "word_file", script).status_code == 302
    releases.release_one(script, by=teacher)
    comment(answer, "tilted", "Not released")
    sitting.grade(script, 1)

    files = ZipFile(BytesIO(download(teacher, "export_word_files", exam).getvalue()))
    own, staffs = (download(who, "word_file", script).getvalue() for who in (student, teacher))
    for data in (own, staffs, files.read("1 Maria Sample.docx")):
        assert margin(data) == [("axis", "Which?")]
        body = ElementTree.fromstring(ZipFile(BytesIO(data)).read("word/document.xml"))
        lines = ["".join(each.itertext()) for each in body.iter(f"{W}p")]
        assert lines[2:] == [
            *("Your total: 2.5 out of 5", "Your answers earned 3, before a penalty."),
            *("Question 1", "Why are there seasons?", "Your mark: 3 out of 3"),
            *("Your answer", sitting.ANSWERS[0]),
            *("Question 2", "Why is winter cold?", "Your mark: 0 out of 2"),
            *("Your answer", "You left this blank."),
        ]
    for who in (student, teacher):
        assert download(who, "word_file", answer).status_code == 404


def test_a_revision_made_in_the_file_is_read_without_the_feedback_round_it(essay, student):
    comment(essay, "axis is", "Which axis?")
    release(proofread.check(essay, [("says", "agreement", "say")]))
    data = download(student, "word_file", essay).getvalue()
    assert read_essay("feedback.docx", data).text.split() == essay.text.split()

    revised, output = docx.Document(BytesIO(data)), BytesIO()
    heading = next(each for each in revised.paragraphs if each.text == "Your essay")
    heading.runs[0].text = "Seasons"
    revised.add_paragraph("A new ending.", style="List Bullet")
    revised.save(output)
    expected = f"Seasons {essay.text} A new ending."
    assert read_essay("revised.docx", output.getvalue()).text.split() == expected.split()


def test_a_classes_files_take_no_query_for_each_essay(essay):
    def queries():
        with CaptureQueriesContext(connection) as asked:
            word_files.archive(essay.assignment).close()
        return len(asked)

    release(essay)
    few = queries()
    for _ in range(3):
        release(make_essay(essay.assignment))
    assert essay.assignment.proofreading
    assert queries() <= few
