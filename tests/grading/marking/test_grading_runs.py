"""A run of grading leads from essay to essay, and stops where its work is done."""

from collections import Counter

import pytest
from django.core.files.base import ContentFile
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from grading.models import Role
from grading.services.essays import review_requests
from grading.services.imports import lifecycle
from grading.services.marks import dashboard, grades, next_step, releases
from lsa_core.files.tables.spreadsheets import csv_text
from lsa_core.scale import Scale
from tests.grading import factories

pytestmark = pytest.mark.django_db


def signed_in(client, assignment):
    client.force_login(factories.instructor_of(assignment))
    return assignment


def ungraded_class(client, size, examples=0):
    assignment = signed_in(client, factories.make_assignment())
    factories.add_examples(assignment, factories.sample_rows()[:examples])
    for row in factories.sample_rows()[examples : examples + size]:
        factories.make_essay(assignment, row["text"])
    return assignment


def address(page):
    return page.wsgi_request.get_full_path()


def save(client, url, essay, value):
    return client.post(url, {"value": value, "last_seen": grades.latest_id(essay)}, follow=True)


def grade_a_round(client, assignment):
    """Grade until the site stops serving essays. Returns the pages that it served."""
    pages = [client.get(reverse("grade_next", args=[assignment.pk]), follow=True)]
    while address(page := pages.pop()) != assignment.get_absolute_url():
        if "Picking the essays" in page.text:
            factories.run_jobs()
            pages.append(client.get(address(page), follow=True))
        else:
            pages += [page, save(client, address(page), page.context["essay"], len(pages) % 6 + 1)]
    return pages


@pytest.mark.parametrize(
    ("size", "examples", "served", "last"),
    [
        (24, 0, 5, "4 of 5"),
        (9, 3, 2, "4 of 5"),
    ],
)
def test_a_round_of_picked_essays_ends_on_the_overview_and_trains_at_once(
    client, size, examples, served, last
):
    assignment = ungraded_class(client, size, examples)
    pages = grade_a_round(client, assignment)
    assert len(pages) == served
    assert f"{last} graded" in pages[-1].text
    training = next_step.training_of(assignment)
    assert training.is_open
    assert not training.awaits_pause


def test_a_slip_is_one_click_away_and_a_name_stays_text(client):
    assignment = ungraded_class(client, 3)
    assignment.course.students.update(name="<b>Sample</b>")
    first = grade_a_round(client, assignment)
    way_back = address(first[0]).replace("&", "&amp;")
    assert f'&lt;b&gt;Sample&lt;/b&gt;. <a href="{way_back}">Change it</a>' in first[1].text
    assert client.get(address(first[0])).context["form"]["value"].value() == "1"


def test_the_last_held_essay_leads_to_the_next_step_and_a_scored_one_to_the_next(client):
    assignment = signed_in(client, factories.trained_assignment())
    first, second = factories.scored_essays(assignment, 2)
    held = factories.make_essay(assignment, "asdf qwer " * 100)
    factories.run_jobs()
    assert address(save(client, held.get_absolute_url(), held, 1)) == assignment.get_absolute_url()
    assert address(save(client, first.get_absolute_url(), first, 4)) == second.get_absolute_url()


def test_the_release_preview_waits_for_the_scores_that_new_grades_will_change(client):
    assignment = signed_in(client, factories.trained_assignment(verdict="ready"))
    factories.give_grade(factories.scored_essays(assignment, 2)[0], 3)
    url = reverse("release", args=[assignment.pk])
    assert "Bringing the suggested grades up to date" in client.get(url).text
    assert "Release 2 marks" in client.get(f"{url}?now").text
    factories.run_jobs(delayed=True)
    assert "Bringing the suggested grades up to date" not in client.get(url).text


def test_marks_out_of_100_are_charted_in_round_stretches_where_the_class_lies():
    bars = dashboard._bars(Scale(0, 100), Counter({62: 1, 64: 2, 98: 1}))
    assert [bar.label for bar in bars] == [f"{low}+" for low in range(60, 100, 5)]
    assert [bar.count for bar in bars] == [3, 0, 0, 0, 0, 0, 0, 1]


@given(st.integers(-3, 3), st.integers(1, 300), st.sampled_from([0.1, 0.5, 1, 5]), st.data())
def test_every_mark_is_in_one_of_a_few_bars(low, steps, step, data):
    scale = Scale(low, round(low + steps * step, 1), step)
    marks = data.draw(st.lists(st.sampled_from(scale.points.tolist()), min_size=1, max_size=5))
    bars = dashboard._bars(scale, Counter(marks))
    assert sum(bar.count for bar in bars) == len(marks)
    assert len(bars) <= dashboard.MOST_BARS + 1


def test_an_essay_says_whose_grade_stands_and_leads_to_its_own_sheet(client):
    assignment = ungraded_class(client, 2)
    assistant = factories.make_member(assignment.course, Role.ASSISTANT, "Sample Aide")
    for essay in assignment.essays.all():
        factories.give_grade(essay, 4, by=assistant)
        releases.release_one(essay, by=factories.instructor_of(assignment))
    page = client.get(essay.get_absolute_url()).text
    assert "<strong>4</strong>, given by Sample Aide" in page
    url = f"{reverse('feedback_sheets', args=[assignment.pk])}?essay={essay.pk}"
    assert url in page
    assert [shown for shown, _ in client.get(url).context["sheets"]] == [essay]


def test_the_instructor_is_told_of_a_student_who_joined_and_cannot_see_their_upload(client):
    assignment = ungraded_class(client, 1)
    urls = [assignment.course.get_absolute_url(), reverse("release", args=[assignment.pk])]
    assert not any("Confirm who they are" in client.get(url).text for url in urls)
    assignment.course.students.update(name="Jo Sample")
    factories.make_member(assignment.course, name="Jo Sample")
    assert all("Confirm who they are" in client.get(url).text for url in urls)


def test_staff_and_nobody_else_learn_of_a_request_on_their_first_page(client):
    assignment = signed_in(client, factories.make_assignment(practice=True))
    review_requests.ask(factories.make_essay(assignment), "Please look.")
    assert "1 review request" in client.get("/").text
    client.force_login(factories.make_member(assignment.course))
    assert "review request" not in client.get("/").text


@pytest.mark.parametrize(("graded", "offer"), [(0, "Go on to grading"), (22, "Train the model")])
def test_an_import_offers_the_assignments_next_step(client, graded, offer):
    assignment = signed_in(client, factories.make_assignment())
    rows = [
        [f"Sample {row['id']}", row["text"], row["grade"] if number < graded else ""]
        for number, row in enumerate(factories.sample_rows()[:24])
    ]
    table = ContentFile(csv_text([["name", "essay", "grade"], *rows]).encode(), "class.csv")
    source = lifecycle.start(assignment, [table], by=factories.instructor_of(assignment))
    assert offer in client.get(lifecycle.confirm(source).get_absolute_url()).text


def test_no_likely_grade_is_claimed_for_a_held_essay(client):
    assignment = signed_in(client, factories.trained_assignment())
    [scored] = factories.scored_essays(assignment, 1)
    held = factories.make_essay(assignment, "asdf qwer " * 100)
    factories.run_jobs()
    assert "grade is likely" in client.get(scored.get_absolute_url()).text
    assert "grade is likely" not in client.get(held.get_absolute_url()).text
