from datetime import timedelta
from unittest.mock import patch

from playwright.sync_api import expect

from grading.models import Job
from grading.services.base import job_kinds, jobs
from grading.services.modelling import retraining, training
from tests.grading import factories
from tests.harness.browser import assert_accessible


def graded_examples():
    assignment = factories.make_assignment()
    factories.add_examples(assignment, factories.sample_rows()[:24])
    return assignment, factories.instructor_of(assignment)


def train_but_for_the_report(assignment):
    """The job that will measure it waits until `end_pause`."""
    with patch.object(training, "_save_measures"):
        training.run(Job(subject_id=assignment.pk), lambda stage, done: None)
    jobs.request(job_kinds.TRAIN, assignment, delay=timedelta(hours=1))


def test_the_hub_follows_a_training_to_its_report_with_no_reload(site, visit):
    assignment, teacher = site.call(graded_examples)
    page = visit(teacher, dark=True)
    page.goto(assignment.get_absolute_url())
    page.get_by_role("button", name="Train").click()
    expect(page.locator("#progress:not([hx-get])")).to_contain_text("of the 24 essays")
    page.get_by_role("link", name="About the model").click()
    expect(page.locator("#verdict")).to_contain_text("of the 24 essays")
    dots = page.locator("#map circle")
    assert len(set(dots.evaluate_all("dots => dots.map(d => getComputedStyle(d).fill)"))) == 5
    assert_accessible(page)


def test_a_model_that_is_opened_before_it_is_measured_says_so_and_gets_its_report(site, visit):
    assignment, teacher = site.call(graded_examples)
    page = visit(teacher)
    site.call(train_but_for_the_report, assignment)
    try:
        page.goto(assignment.get_absolute_url())
        expect(page.locator("#progress")).to_contain_text("is being checked against your grades")
        # The hub is fetched again and again meanwhile, and a slow click must outlast that.
        page.get_by_role("link", name="About the model").hover()
        page.mouse.down()
        page.evaluate("new Promise((go) => addEventListener('htmx:afterOnLoad', () => go()))")
        page.mouse.up()
        expect(page.locator("#verdict")).to_contain_text("is being checked against your grades")
        assert_accessible(page)
    finally:
        site.call(retraining.end_pause, assignment)
    expect(page.locator("#verdict")).to_contain_text("of the 24 essays")
