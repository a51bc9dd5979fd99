"""Fixtures for tests that use real processes. Such tests are not marked `django_db`."""

import pytest

from tests.harness.installation import Installation


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """A running embedded installation. Tests share it, so each makes its own course and people."""
    seeded = {"DJANGO_SETTINGS_MODULE": "tests.harness.seeded_settings"}
    with Installation(tmp_path_factory.mktemp("site"), **seeded) as installation:
        yield installation


@pytest.fixture(scope="module")
def browser():
    # Not for the session: Django refuses queries in a thread where Playwright's loop is running.
    from tests.harness.browser import chromium

    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser, site):
    """`visit(user, phone=, dark=)` opens a page, once the workers have done all that is set up.

    After whatever else starts a job, `site.settle()`. A script error on the page fails the test.
    """
    from tests.harness.browser import act_only_when_loaded, close, open_page

    pages = []

    def visit(user=None, site=site, **options):
        site.settle()
        pages.append(open_page(browser, site, user, **options))
        if options.get("java_script_enabled", True):
            act_only_when_loaded(pages[-1])
        return pages[-1]

    yield visit
    for page in pages:
        close(page.context)
    assert [problem for page in pages for problem in page.problems] == []


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """Show a failed test's server logs."""
    report = yield
    if report.failed:
        for value in getattr(item, "funcargs", {}).values():
            if isinstance(value, Installation):
                report.sections.append(("gradeserver's log", value.log[-6000:]))
    return report
