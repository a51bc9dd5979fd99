import os
import sys
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest
from django.core.exceptions import ImproperlyConfigured
from hypothesis import given
from hypothesis import strategies as st

from gradeserver import environment
from gradeserver.settings import secret_key


def read(reader, value, *arguments, **keywords):
    with mock.patch.dict(os.environ, GRADESERVER_SAMPLE=value):
        return reader("GRADESERVER_SAMPLE", *arguments, **keywords)


@pytest.mark.parametrize(
    ("value", "meant"), [("True", True), (" 1 ", True), ("no", False), ("", False)]
)
def test_a_flag_is_read_as_people_write_it(value, meant):
    assert read(environment.flag, value) is meant


def test_a_mistyped_flag_is_refused_by_name():
    with pytest.raises(ImproperlyConfigured, match="GRADESERVER_SAMPLE is 'ture'"):
        read(environment.flag, "ture")


@given(st.integers(-200, 200))
def test_a_number_is_taken_only_within_its_bounds(value):
    if 1 <= value <= 100:
        assert read(environment.number, str(value), 7, least=1, most=100) == value
    else:
        with pytest.raises(ImproperlyConfigured, match="from 1 to 100"):
            read(environment.number, str(value), 7, least=1, most=100)


@pytest.mark.parametrize(
    ("value", "meant"),
    [
        ("https://Grades.example.edu/", "https://grades.example.edu"),
        ("https://grades.example.edu:443", "https://grades.example.edu"),
        ("http://localhost:8080", "http://localhost:8080"),
        ("http://[::1]:8080", "http://[::1]:8080"),
    ],
)
def test_an_address_is_read_as_browsers_send_it(value, meant):
    assert read(environment.origin, value) == meant


@pytest.mark.parametrize(
    "value",
    [
        "grades.example.edu",
        "https://",
        "https://example.edu/grades",
        "https://a@example.edu",
        "https://example.edu:port",
        "https://[::1",
    ],
)
def test_an_address_that_the_site_cannot_be_at_is_refused(value):
    with pytest.raises(ImproperlyConfigured, match="GRADESERVER_SAMPLE must"):
        read(environment.origin, value)


def test_a_refused_url_does_not_show_its_password():
    with pytest.raises(ImproperlyConfigured, match="postgresql://") as refusal:
        read(environment.url, "mysql://name:hidden@localhost/grades", "postgresql")
    assert "hidden" not in str(refusal.value)


def test_processes_that_start_together_share_one_private_key(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        [key] = set(pool.map(secret_key.kept_in, [tmp_path] * 8))
    assert len(key) >= 50
    if sys.platform != "win32":
        assert (tmp_path / "secret_key").stat().st_mode & 0o077 == 0


def test_each_installation_has_a_key_of_its_own(tmp_path_factory):
    assert len({secret_key.kept_in(tmp_path_factory.mktemp("data")) for _ in range(2)}) == 2
