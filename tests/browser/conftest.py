"""These tests make no query of their own, so their files can share one Chromium."""

import pytest

from tests.harness.browser import chromium


@pytest.fixture(scope="package")
def browser():
    with chromium() as running:
        yield running
