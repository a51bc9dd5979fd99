"""Where a page would otherwise leave a teacher or student with the wrong idea of a mark."""

from io import BytesIO

import docx
import pytest
from django.urls import reverse

from grading.models import Assignment, Essay
from grading.services.essays import attempts, review_requests
from grading.services.exports import word_files
from grading.services.marks import results, student_marks
from tests.grading.comments.commenting import release
from tests.grading.factories import give_grade, make_essay
from tests.grading.redrafts.marked import FIRST, SECOND, mark
from tests.grading.roads import signed_in


@pytest.mark.parametrize(
    ("weight", "said"), [(2, "counts double"), (7.5, "counts 7.5 times"), (0, "not counted in")]
)
def test_a_weight_is_said_wherever_the_criteria_stand_beside_their_total(room, weight, said):
    traits = room.assignment.traits
    traits.filter(pk=traits.first().pk).update(weight=weight)

    def places():
        handed_back = word_files.document(Essay.objects.get(pk=room.first.pk), "Maria Sample")
        return [
            signed_in(room.student).get(reverse("result", args=[room.first.pk])).text,
            signed_in(room.teacher).get(room.first.get_absolute_url()).text,
            " ".join(one.text for one in docx.Document(BytesIO(handed_back)).paragraphs),
        ]

    assert [text.count(said) for text in places()] == [1, 1, 1]
    room.assignment.overall = Assignment.Overall.GRADED
    room.assignment.save()
    assert [text.count(said) for text in places()] == [0, 0, 0]


def test_a_changed_weight_is_not_said_beside_a_mark_that_the_old_one_gave(room):
    first, *others = room.assignment.traits.all()
    levels = {first.key: 4} | {trait.key: 1 for trait in others}

    def released_anew():
        essay = Essay.objects.get(pk=room.first.pk)
        give_grade(essay, None, traits=levels)
        release(essay)

    def said():
        return results.mark_of(Essay.objects.get(pk=room.first.pk)).traits[0].weighting

    released_anew()
    room.assignment.traits.filter(pk=first.pk).update(weight=2)
    assert said() == ""
    released_anew()
    assert said() == "counts double"


@pytest.mark.parametrize("text", [FIRST, SECOND])
def test_a_draft_with_the_same_words_is_pointed_out(room, text):
    draft, teacher = make_essay(room.assignment, text, room.student), signed_in(room.teacher)
    listed = teacher.get(reverse("redrafts", args=[room.assignment.pk])).text
    assert ("Same words" in listed) == (text == FIRST)
    opened = teacher.get(draft.get_absolute_url()).text
    assert ("Not a word has changed" in opened) == (text == FIRST)


def test_drafts_with_pages_that_could_not_be_read_are_not_said_to_have_the_same_words(room):
    scanned = {"problem": "Page 2 is a picture.", "read_in_part": True}
    Essay.objects.update(**scanned)
    draft = make_essay(room.assignment, FIRST, room.student, **scanned)
    teacher = signed_in(room.teacher)
    listed = teacher.get(reverse("redrafts", args=[room.assignment.pk])).text
    assert "attempt 2" in listed
    assert "Same words" not in listed
    assert "Not a word has changed" not in teacher.get(draft.get_absolute_url()).text


def test_answering_a_review_of_a_replaced_attempt_leads_to_the_choice_of_which_counts(room):
    review_requests.ask(Essay.objects.get(pk=room.first.pk), "Please look again.")
    mark(draft := make_essay(room.assignment, SECOND, room.student), 3)
    attempts.choose(draft)
    release(draft)
    teacher, first = signed_in(room.teacher), room.first.get_absolute_url()
    page = teacher.get(first)
    assert "only if you then count this one" in page.text

    answer = {f"trait_{trait.key}": 4 for trait in room.assignment.traits.all()}
    seen = page.context["form"]["last_seen"].value()
    saved = teacher.post(first, {**answer, "reply": "Agreed.", "last_seen": seen}, follow=True)
    assert "Count this one" in saved.text
    result = reverse("result", args=[room.first.pk])
    assert "This attempt's mark" in signed_in(room.student).get(result).text

    teacher.post(reverse("choose_attempt", args=[room.first.pk]))
    assert [given.value for _, given in student_marks.of_class(room.assignment)] == [16]
    assert "This attempt's mark" not in signed_in(room.student).get(result).text


def test_both_are_told_when_a_draft_was_weighed_and_the_earlier_mark_kept(room):
    mark(draft := make_essay(room.assignment, SECOND, room.student), 1)
    student, result = signed_in(room.student), reverse("result", args=[draft.pk])
    assert "chose not to count" not in student.get(result).text
    teacher, drafts = signed_in(room.teacher), reverse("redrafts", args=[room.assignment.pk])
    choice = {**teacher.get(drafts).context["tokens"], "count": "higher"}
    told = teacher.post(drafts, choice, follow=True).text
    assert "The earlier attempt was kept for 1 student." in told
    assert "Your instructor chose not to count this attempt." in student.get(result).text
