from io import BytesIO
from xml.etree import ElementTree
from zipfile import ZipFile

from django.urls import reverse

from tests.grading.comments.commenting import comment, release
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
