import itertools

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from grading.models import Role, Sighting
from grading.services.marks import grades, pile, running_total, suggestions
from grading.services.marks.rubric import Rubric
from lsa_core.scale import Scale
from tests.grading import factories

pytestmark = pytest.mark.django_db

IN_PLACE = {"HX-Request": "true"}


def signed_in(client, assignment):
    client.force_login(factories.instructor_of(assignment))
    return assignment


@pytest.mark.parametrize(
    ("scale", "by_percent"),
    [(Scale(0, 100), False), (Scale(1, 6, 0.5), False), (Scale.from_text("F,D,C,B,B+,A"), True)],
)
def test_the_running_total_closes_in_on_the_grade_that_is_saved(scale, by_percent):
    assignment = factories.make_assignment(
        overall="total", scale=scale, totals_by_percent=by_percent
    )
    traits = [
        assignment.traits.create(name="Ideas", scale=Scale(1, 4), weight=2.5),
        assignment.traits.create(name="Style", scale=Scale.from_text("Weak,Fair,Good")),
        assignment.traits.create(name="Effort", scale=Scale(0, 1), weight=0),
    ]
    rubric = Rubric.of(assignment)
    for points in itertools.product(*(trait.scale.points for trait in traits)):
        given = [(trait.key, point) for trait, point in zip(traits, points, strict=True)]
        saved = grades.overall(assignment, traits, grades.Entry(traits=dict(given)))
        totals = [running_total.of(rubric, dict(given[:count])) for count in range(4)]
        assert [total.left for total in totals] == [2, 1, 0, 0]
        assert all(total.low <= saved <= total.high for total in totals)
        assert totals[2].low == totals[2].high


def test_what_is_not_a_grade_is_left_out_of_the_total(client):
    assignment = factories.make_assignment(overall="total", scale_low=0, scale_high=20)
    ideas, style = (assignment.traits.create(name=name) for name in ("Ideas", "Style"))
    url = reverse("running_total", args=[signed_in(client, assignment).pk])
    shown = client.get(url, {f"trait_{ideas.key}": "7", f"trait_{style.key}": "11"}).text
    assert "So far" in shown
    assert ">7<" in shown


def test_previous_and_next_go_through_the_graded_in_their_order_and_then_the_queue():
    assignment = factories.make_assignment()
    teacher = factories.instructor_of(assignment)
    waiting, second, first, last = (factories.make_essay(assignment) for _ in range(4))
    for essay in (first, second, first):
        factories.give_grade(essay, 3)
    in_order = [first, second, waiting, last]
    assert [pile.before(essay, teacher) for essay in in_order] == [None, *in_order[:-1]]
    assert [pile.after(essay, teacher) for essay in in_order] == [*in_order[1:], waiting]


def test_the_receipt_for_the_last_essay_waits_for_the_page_that_follows(client):
    essay = factories.make_essay(signed_in(client, factories.make_assignment()))
    saved = client.post(essay.get_absolute_url(), {"value": 4, "last_seen": 0}, headers=IN_PLACE)
    assert "Saved 4" in client.get(saved["HX-Redirect"]).text


def test_saving_takes_the_suggestion_that_was_shown_unless_a_grade_was_chosen(client):
    assignment = signed_in(client, factories.make_assignment())
    for chosen, saved in (("", 5), ("2", 2)):
        essay = factories.make_essay(assignment)
        typed = {"value": chosen, "suggested_value": "5", "last_seen": 0}
        client.post(essay.get_absolute_url(), typed)
        assert essay.grades.get().value == saved


def test_a_blind_grader_is_shown_no_score_on_the_page_or_in_its_details(client):
    assignment = factories.trained_assignment(verdict="ready")
    [essay] = factories.scored_essays(assignment, 1)
    pages = [essay.get_absolute_url(), reverse("essay_details", args=[essay.pk])]
    signs = ("Suggested grade", "suggested_value", "is likely", "1 suggested", "Release the")

    def signs_seen_by(user):
        client.force_login(user)
        text = "".join(client.get(page).text for page in pages)
        return {sign for sign in signs if sign in text}

    teacher = factories.instructor_of(assignment)
    suggestions.prefer_blind(teacher, True)
    assignment.blind_assistants = True
    assignment.save()
    assert not signs_seen_by(teacher)
    assert not signs_seen_by(factories.make_member(assignment.course, Role.ASSISTANT))
    assert not Sighting.objects.exists()
    suggestions.prefer_blind(teacher, False)
    assert signs_seen_by(teacher) == set(signs)


def test_a_larger_class_and_rubric_take_no_more_queries(client):
    assignment = signed_in(client, factories.make_assignment())
    counts = []
    for more in (2, 8):
        essays = [factories.make_essay(assignment) for _ in range(more)]
        for essay in essays[1:]:
            assignment.traits.create(name=f"Row {essay.pk}")
            factories.give_grade(essay, 3)
        with CaptureQueriesContext(connection) as queries:
            client.get(essays[0].get_absolute_url())
        counts.append(len(queries))
    assert counts[0] == counts[1]
