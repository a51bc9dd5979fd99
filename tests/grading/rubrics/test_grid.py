"""The grid on an assignment's form."""

import pytest
from django.urls import reverse

from grading.models import Essay
from grading.services.assignments import duplication
from grading.services.marks import releases
from grading.views.rubric_grid import TEMPLATES
from lsa_core import Scale
from tests.grading import factories
from tests.grading.api_client import Caller
from tests.grading.rubrics.forms import as_shown, fields_in, grid

pytestmark = pytest.mark.django_db

UNEVEN = """Criteria\tSuperb (10)\tSound (8)\tThin (5)\tAbsent (0)
Thesis\tSharp\tClear <b>\tVague\tNone
Evidence\tRich\tEnough\tLittle\tNone"""


class Editor:
    """The settings page, kept open."""

    def __init__(self, client, assignment):
        self.client, self.assignment = client, assignment
        client.force_login(factories.instructor_of(assignment))
        self.url = reverse("assignment_settings", args=[assignment.pk])
        self.data = as_shown(client, self.url)

    def do(self, change, at="", **typed):
        url = f"{reverse('rubric', args=[self.assignment.pk])}?do={change}&at={at}"
        page = self.client.post(url, self.data | typed).text
        others = {name: value for name, value in self.data.items() if "rubric-" not in name}
        self.data = others | fields_in(page)
        return page

    def save(self, way=None, **typed):
        response = self.client.post(self.url, self.data | typed)
        if way:
            answer = {"way": way, "token": response.context["question"].token}
            response = self.client.post(self.url, self.data | typed | answer)
        self.assignment.refresh_from_db()
        if response.status_code == 302:
            self.data = as_shown(self.client, self.url)
        return response


@pytest.fixture
def editor(client):
    return Editor(client, factories.make_assignment())


@pytest.fixture
def uneven(editor):
    editor.do("paste", pasted=UNEVEN)
    editor.save()
    return editor


def levels(trait):
    return [(level.name, level.points) for level in trait.rubric_levels]


def grade(assignment, *points, **essay):
    essay = factories.make_essay(assignment, **essay)
    keys = [trait.key for trait in assignment.traits.all()]
    factories.give_grade(essay, None, traits=dict(zip(keys, points, strict=True)))
    return Essay.objects.get(pk=essay.pk)


def test_names_and_uneven_points_reach_the_grader_and_the_student(uneven, client):
    assignment = uneven.assignment
    assert (assignment.scale, assignment.overall) == (Scale(0, 20), "total")
    student = factories.make_member(assignment.course)
    essay = grade(assignment, 8, 5, user=student)
    assert essay.mark == 13
    assert "Superb" in client.get(essay.get_absolute_url()).text
    releases.release_one(essay, by=factories.instructor_of(assignment))
    client.force_login(student)
    assert "Sound (8)" in client.get(reverse("student_assignment", args=[assignment.pk])).text
    result = client.get(reverse("result", args=[essay.pk])).text
    assert all(words in result for words in (">Sound<", "Clear &lt;b&gt;", ">Thin<"))


@pytest.mark.parametrize(
    ("template", "top"), list(zip(TEMPLATES, (16, 100, 16, 12, 100), strict=True))
)
def test_a_template_is_whole_and_sets_the_scale(editor, template, top):
    assert f"Total: {top} points" in editor.do("template", template)
    editor.save()
    traits = editor.assignment.traits.all()
    assert all(level.name and level.description for one in traits for level in one.rubric_levels)
    assert grade(editor.assignment, *(trait.scale_high for trait in traits)).mark == top


def test_rows_and_levels_are_added_moved_and_removed_and_keep_their_ids(uneven):
    thesis, evidence = uneven.assignment.traits.all()
    uneven.do("add_row")
    uneven.do("swap_rows", 0, **{"rubric-2-name": "Style"})
    uneven.do("own_levels", 2)
    uneven.do("remove_level", 2, **{"rubric-2-points": ["5", "4", "2", "1"]})
    uneven.save()
    first, second, style = uneven.assignment.traits.all()
    assert (first, second) == (evidence, thesis)
    assert levels(first) == [("Superb", "10"), ("Sound", "8"), ("Absent", "0")]
    assert levels(style) == [("Superb", "5"), ("Sound", "4"), ("Absent", "1")]
    assert uneven.assignment.scale == Scale(0, 25)


def test_a_removal_is_announced_and_can_be_undone(uneven):
    before = uneven.data
    assert "Saving removes Thesis" in uneven.do("remove_row", 0)
    assert "Saving removes" not in uneven.do("undo")
    assert uneven.data | {"before": ""} == before | {"before": ""}


def test_a_paste_that_cannot_be_read_says_why_and_loses_nothing(uneven):
    page = uneven.do("paste", pasted="Just <some> words")
    assert "That is not a table" in page
    assert (uneven.data["pasted"], uneven.data["rubric-1-name"]) == (
        "Just <some> words",
        ["Evidence"],
    )


def test_pasting_again_keeps_the_grades_of_criteria_with_the_same_names(uneven):
    essay = grade(uneven.assignment, 8, 5)
    uneven.do("paste", pasted=UNEVEN.replace("Sharp", "Keen"))
    assert uneven.save().status_code == 302
    assert essay.grades.get().traits.keys() == {t.key for t in uneven.assignment.traits.all()}


@pytest.mark.parametrize(
    ("points", "way", "mark"),
    [
        (["10", "7", "4", "0"], "convert", 11),
        (["10", "7", "4", "0"], "keep", 13),
        (["4", "3", "2", "1"], "convert", 5),
    ],
)
def test_new_points_ask_first_and_a_converted_grade_keeps_its_level(uneven, points, way, mark):
    essay = grade(uneven.assignment, 8, 5)
    uneven.save(way, **{"rubric-points": points})
    assert Essay.objects.get(pk=essay.pk).mark == mark


def test_released_marks_keep_points_from_changing_but_not_words(uneven):
    teacher = factories.instructor_of(uneven.assignment)
    releases.release_one(grade(uneven.assignment, 8, 5), by=teacher)
    assert "Withdraw them" in uneven.save(**{"rubric-points": ["10", "7", "5", "0"]}).text
    assert uneven.save(**{"rubric-level": ["A", "B", "C", "D"]}).status_code == 302


def test_a_first_rubric_leaves_the_scale_of_grades_already_given(client):
    assignment = factories.make_assignment()
    factories.give_grade(factories.make_essay(assignment), 5)
    assert Editor(client, assignment).save(**grid("Ideas")).status_code == 302
    assert (assignment.scale, assignment.overall) == (Scale(1, 6), "graded")


def test_saving_an_untouched_form_changes_no_stored_rubric(client):
    assignment = factories.make_assignment(overall="total", scale=Scale(2, 8))
    for name, scale, fields in (
        ("Words", Scale.labelled(["Weak", "Fair, so far", "Strong"]), {"weight": 1 / 3}),
        ("Halves", Scale(0, 10, 0.5), {"levels": {"10": "All", "2.5": "Some"}, "weight": 1e-7}),
        ("Wide", Scale(-50, 100), {"level_names": {"50": "Half"}, "weight": 0}),
    ):
        assignment.traits.create(name=name, scale=scale, **fields)
    before = [trait.for_engine() for trait in assignment.traits.all()]
    assert Editor(client, assignment).save().status_code == 302
    assert [trait.for_engine() for trait in assignment.traits.all()] == before
    assert assignment.scale == Scale(2, 8)


def test_only_ones_own_earlier_rubrics_can_be_started_from(uneven, client):
    source, stranger = uneven.assignment, factories.make_assignment()
    stranger.traits.create(name="Secret")
    later = Editor(client, factories.make_assignment(source.course))
    url = f"{reverse('rubric', args=[later.assignment.pk])}?do=earlier&at={stranger.pk}"
    assert client.post(url).status_code == 404
    later.do("earlier", source.pk)
    later.save()
    copy = duplication.copy(source, source.course, title="Copy", by=factories.instructor_of(source))
    rubrics = [[t.for_engine() for t in a.traits.all()] for a in (source, later.assignment, copy)]
    assert rubrics[0] == rubrics[1] == rubrics[2]


def test_a_program_that_knows_no_level_names_does_not_erase_them(uneven):
    call = Caller(factories.instructor_of(uneven.assignment))
    path = f"assignments/{uneven.assignment.pk}"
    traits = call("GET", path)["traits"]
    assert traits[0]["level_names"] == {"10": "Superb", "8": "Sound", "5": "Thin", "0": "Absent"}
    older = [{key: one[key] for key in one if key != "level_names"} for one in traits]
    for sent in (older, traits):
        assert call("PATCH", path, {"traits": sent})["traits"] == traits
