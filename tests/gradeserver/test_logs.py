import logging

from gradeserver.logs import PrivateFormatter

ESSAY = "Words that a student wrote"


def logged(failing):
    try:
        failing()
    except Exception as error:
        about = (type(error), error, error.__traceback__)
    record = logging.LogRecord("sample", logging.ERROR, "", 0, "It failed.", (), about)
    return PrivateFormatter().format(record)


def test_a_logged_error_names_its_place_and_causes_but_quotes_no_essay():
    def failing():
        try:
            float(ESSAY)
        except ValueError as error:
            raise KeyError(ESSAY) from error

    line = logged(failing)
    assert all(part in line for part in ("test_logs.py", "ValueError", "KeyError"))
    assert ESSAY not in line


def test_a_logged_storage_error_says_what_the_system_said(tmp_path):
    line = logged((tmp_path / ESSAY).read_text)
    assert "No such file or directory" in line
    assert ESSAY not in line
