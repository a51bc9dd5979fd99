"""The API on a real server, with real workers."""

import csv
import os
import re
import subprocess
import sys

import pytest
import requests
from django.urls import reverse
from playwright.sync_api import expect

from grading.models import Release
from grading.services.people import api_tokens
from tests.grading import factories
from tests.harness.installation import CHECKOUT, Installation
from tests.harness.waiting import PATIENCE_SECONDS


@pytest.fixture(scope="module")
def api_site(tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("api"), GRADESERVER_API="true") as installation:
        yield installation


def test_the_docs_example_goes_from_an_empty_course_to_exported_grades(api_site, tmp_path):
    page = (CHECKOUT / "docs" / "api.md").read_text(encoding="utf-8")
    [example] = re.findall(r"```python\n(.*?)```", page, flags=re.DOTALL)
    handed_in = factories.sample_rows("submissions.csv")
    for name, rows in (("graded.csv", factories.sample_rows()), ("class.csv", handed_in)):
        with (tmp_path / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(
                [["id", "name", "essay", "grade"]]
                + [[row.get(key, "") for key in ("id", "name", "text", "grade")] for row in rows]
            )
    token = api_site.call(lambda: api_tokens.create(factories.make_user(can_teach=True), "Docs"))
    ran = subprocess.run(
        [sys.executable, "-c", example],
        cwd=tmp_path,
        env=os.environ | {"GRADESERVER_URL": api_site.url, "GRADESERVER_TOKEN": token},
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
    )
    assert ran.returncode == 0, ran.stderr
    assert "held for a person" in ran.stdout

    with (tmp_path / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        exported = {row["id"]: row for row in csv.DictReader(file)}
    assert sorted(exported) == [row["id"] for row in handed_in]
    released = api_site.call(
        lambda: dict(Release.objects.values_list("essay__student__external_id", "value"))
    )
    assert len(released) >= 10
    assert {key: float(row["mark"]) for key, row in exported.items() if row["mark"]} == released
    assert {row["state"] for row in exported.values() if not row["mark"]} == {"Held"}


def test_a_token_from_its_page_works_in_the_reference_with_no_console_error(api_site, visit):
    page = visit(api_site.call(factories.make_user, "Sample Caller"), site=api_site)
    errors, asked = [], []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("request", lambda request: asked.append(request.url))
    page.goto(reverse("api_tokens"))
    page.get_by_label("What is it for?").fill("Trying it")
    page.get_by_role("button", name="Make a token").click()
    token = page.get_by_role("textbox", name="Your new token").input_value()
    page.get_by_role("link", name="API reference").click()
    page.locator(".auth-wrapper .authorize").click()
    page.locator(".auth-container input").fill(token)
    page.locator(".auth-container .authorize").click()
    page.locator(".auth-container .btn-done").click()
    page.get_by_text("Get account").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("Sample Caller")
    assert errors == []
    assert all(url.startswith((api_site.url, "data:")) for url in asked)


def test_the_api_is_off_until_it_is_configured(site):
    user = site.call(factories.make_user)
    headers = {"Authorization": f"Bearer {site.call(api_tokens.create, user, 'From before')}"}
    with requests.Session() as browser:
        browser.cookies.update(site.cookies(user))
        for name in ("api:get_account", "api:openapi-view", "api:openapi-json", "api_tokens"):
            assert browser.get(site.url + reverse(name), headers=headers).status_code == 404
        home = browser.get(site.url).text
    assert "Your profile" in home
    assert "API tokens" not in home
