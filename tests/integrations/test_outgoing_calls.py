import socket
from contextlib import contextmanager
from threading import Thread

import pytest
from werkzeug import Response
from werkzeug.serving import make_server

from grading.lms import remote


@contextmanager
def answering(response):
    server = make_server("127.0.0.1", 0, response)
    thread = Thread(target=server.serve_forever, args=[0.02])
    thread.start()
    try:
        yield f"http://127.0.0.1:{server.server_port}/"
    finally:
        server.shutdown()
        thread.join()


def test_a_server_that_never_answers_is_given_up(monkeypatch):
    monkeypatch.setattr(remote, "TIMEOUT_SECONDS", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(remote.Unreachable):
        remote.call("GET", f"http://127.0.0.1:{silent.getsockname()[1]}/")


def test_a_redirect_is_not_followed():
    with (
        answering(Response("fine")) as elsewhere,
        answering(Response(status=307, headers={"Location": elsewhere})) as url,
        pytest.raises(remote.Refused, match="307"),
    ):
        remote.call("POST", url)


@pytest.mark.parametrize(
    ("status", "body", "failure"),
    [
        (503, "", remote.Unreachable),
        (429, "", remote.Unreachable),
        (409, "", remote.Unreachable),
        (403, "403 Forbidden (Rate Limit Exceeded)", remote.Unreachable),
        (403, "", remote.Refused),
        (422, "This assignment is still unpublished", remote.Refused),
    ],
)
def test_only_what_may_pass_is_tried_again(status, body, failure):
    with answering(Response(body, status)) as url, pytest.raises(failure, match=str(status)):
        remote.call("POST", url)


@pytest.mark.parametrize(
    ("url", "origin"),
    [
        ("https://School.example:443/a?b", "https://school.example"),
        ("https://school.example:8443", "https://school.example:8443"),
        ("http://localhost:81/a", "http://localhost:81"),
        ("http://school.example", ""),
        ("https://school.example@other.example", ""),
        ("https://school.example\\.other.example", ""),
        ("https://school.example:port", ""),
        ("javascript:1", ""),
    ],
)
def test_an_origin_is_encrypted_or_local_and_never_ambiguous(url, origin):
    assert remote.origin(url) == origin
