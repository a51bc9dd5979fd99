import json
from zipfile import ZipFile

import pytest
from django.urls import reverse

from grading.models import Comment, Release, SavedComment, Trait
from grading.services.assignments import duplication
from grading.services.marks.comments import bank, for_staff
from grading.services.people import courses
from grading.services.privacy import erasure, personal_data
from lsa_core import InputError
from tests.grading.comments.commenting import comment, release, seen_by
from tests.grading.factories import make_assignment, make_course, make_essay
from tests.grading.roads import signed_in


def test_the_next_assignment_has_the_bank_with_its_own_row_of_that_name(assignment, teacher):
    row = Trait.objects.create(assignment=assignment, name="Evidence")
    bank.save(assignment.course, "Source?", by=teacher, criterion=row)
    following = make_assignment(assignment.course)
    own_row = Trait.objects.create(assignment=following, name="evidence")
    [saved] = for_staff.of(make_essay(following), teacher)["bank"]
    assert (saved["text"], saved["row"]) == ("Source?", own_row.key)


def test_a_comment_is_headed_only_by_a_criterion_of_its_own_assignment(assignment, essay, teacher):
    Trait.objects.create(assignment=assignment, name="evidence")
    other = make_assignment(assignment.course, is_open=False)
    for name, words in (("Evidence", "axis"), ("Names the tilt", "tilted")):
        row = Trait.objects.create(assignment=other, name=name)
        comment(essay, words, saved=bank.save(other.course, words, by=teacher, criterion=row))
    release(essay)
    for comments in (essay.release.comments, for_staff.of(essay, teacher)["comments"]):
        assert [each["criterion"] for each in comments] == ["evidence", ""]


def test_assistants_have_what_is_shared_and_cannot_change_it(assignment, teacher, assistant):
    shared = bank.save(assignment.course, "For all", by=teacher)
    bank.save(assignment.course, "For me", by=teacher, shared=False)
    assert list(bank.of(assignment, assistant)) == [shared]
    with pytest.raises(InputError, match="Only an instructor"):
        bank.delete(shared, by=assistant)


def test_a_few_letters_find_one_and_the_most_used_come_first(assignment, essay, teacher):
    cliche, thesis, _ = (
        bank.save(assignment.course, text, by=teacher)
        for text in ("This is a cliché.", "Is this your thesis?", "Good.")
    )
    comment(essay, "axis", saved=thesis)
    assert bank.found(assignment, teacher, "CLICHE") == [cliche]
    assert bank.found(assignment, teacher, "thi") == [thesis, cliche]


def test_editing_one_rewords_its_uses_but_not_an_adapted_one_or_what_was_released(
    assignment, essay, teacher, student
):
    comment(essay, "axis", "Vage")
    saved = bank.save(assignment.course, "Vage", by=teacher)
    comment(essay, "warm", "Vage: how warm?", saved=saved)
    elsewhere = comment(make_essay(make_assignment(assignment.course)), "short", saved=saved)
    release(essay)
    url = reverse("saved_comment", args=[assignment.pk, saved.pk])
    page = signed_in(teacher).post(url, {"text": "Vague", "rewording": "here"}, follow=True).text
    assert "changed in 1 place." in page
    assert "Used 3 times" in page
    assert "1 released mark is out of date" in page
    assert [each.text for each in essay.comments.all()] == ["Vague", "Vage: how warm?"]
    assert seen_by(student, essay)[0] == ("axis", "Vage")
    assert Comment.objects.get(pk=elsewhere.pk).text == "Vage"
    signed_in(teacher).post(url, {"text": "Vague", "rewording": "course"})
    assert Comment.objects.get(pk=elsewhere.pk).text == "Vague"


def test_deleting_one_leaves_its_uses(assignment, essay, teacher):
    saved = bank.save(assignment.course, "Vague", by=teacher)
    comment(essay, "axis", saved=saved)
    bank.delete(saved, by=teacher)
    assert essay.comments.get().text == "Vague"


def test_next_terms_copy_has_the_bank_once_and_no_students_name(assignment, essay, teacher):
    row = Trait.objects.create(assignment=assignment, name="Evidence")
    named = bank.save(assignment.course, "Well put, Maria.", by=teacher, criterion=row)
    comment(essay, "axis", saved=named)
    bank.save(assignment.course, "Read Maria Edgeworth.", by=teacher)
    next_term = make_course()
    courses.enrol(next_term, teacher, "instructor")
    made, _ = (duplication.copy(assignment, next_term, title="A", by=teacher) for _ in range(2))
    assert [(each.text, each.criterion) for each in next_term.saved_comments.all()] == [
        ("Well put, [name].", made.traits.get()),
        ("Read Maria Edgeworth.", None),
    ]


def test_the_data_download_has_released_comments_and_ones_own_bank(essay, teacher, student):
    comment(essay, "axis", saved=bank.save(essay.assignment.course, "Which?", by=teacher))
    release(essay)
    comment(essay, "warm", "Not released")
    theirs, teachers = (
        json.loads(ZipFile(personal_data.archive(user)).read("data.json"))
        for user in (student, teacher)
    )
    assert [each["text"] for each in theirs["essays"][0]["result"]["comments"]] == ["Which?"]
    assert [each["text"] for each in teachers["saved_comments"]] == ["Which?"]


def test_erasing_a_student_reaches_the_comments_on_their_work(assignment, essay, teacher, student):
    comment(essay, "axis", saved=bank.save(assignment.course, "Well put, Maria.", by=teacher))
    release(essay)
    erasure.erase_students(student.students.all())
    assert not Comment.objects.exists()
    assert not Release.objects.exists()
    assert SavedComment.objects.get().text == "Well put, [name]."


def test_erasing_a_grader_takes_their_private_comments_and_leaves_the_shared(
    essay, assistant, teacher
):
    course = essay.assignment.course
    bank.save(course, "For me", by=assistant, shared=False)
    comment(essay, "axis", by=assistant, saved=bank.save(course, "For all", by=assistant))
    erasure.erase_person(assistant, by=teacher)
    assert list(SavedComment.objects.values_list("text", "owner")) == [("For all", None)]
    assert list(essay.comments.values_list("text", "by")) == [("For all", None)]
