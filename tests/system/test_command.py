"""The `gradeserver` command, as whoever runs the site meets it."""

import re
import signal
import socket

import psutil
import pytest
import requests

from tests.grading import factories
from tests.harness.installation import PARTS, Installation
from tests.harness.waiting import free_port, wait_until

PUBLIC = "https://grades.example.edu"


def test_the_first_start_serves_on_loopback_and_prints_the_administrators_link(tmp_path):
    with Installation(tmp_path, "web") as site:
        [link] = re.findall(r"http://\S+/welcome/\S+", site.log)
        assert requests.get(link).status_code == 200
        sockets = site.process("web server").net_connections()
        assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
        assert requests.get(f"{site.url}/static/grading/site.css").status_code == 200
        assert "DEBUG" not in requests.get(f"{site.url}/no-such-page/").text
        assert requests.get(site.url, headers={"Host": "other.example"}).status_code == 400

        site.call(factories.make_user, is_superuser=True)
        site.stop()
        site.start()
        assert site.log.count("/welcome/") == 1


def test_the_database_is_private_in_a_folder_that_is_open_to_others(tmp_path):
    (tmp_path / "data").mkdir(mode=0o755)
    with Installation(tmp_path, "web") as site:
        modes = [path.stat().st_mode & 0o777 for path in site.data.glob("gradeserver.sqlite3*")]
    assert modes == [0o600] * 3


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_nothing_outlives_the_command(tmp_path, stop):
    with Installation(tmp_path) as site:
        parts = [site.process(name) for name in PARTS]
        site.supervisors[0].send_signal(stop)
        wait_until(lambda: all(map(has_ended, parts)), "every process to end")
    assert "Traceback" not in site.log


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_staff_are_told_while_no_worker_is_alive(tmp_path):
    with Installation(tmp_path, "web", GRADESERVER_JOB_LEASE_SECONDS="4") as site:
        course = site.call(factories.make_course)
        staff = site.cookies(course.instructor)
        student = site.cookies(site.call(factories.make_member, course))

        def page(cookies):
            return requests.get(site.url + course.get_absolute_url(), cookies=cookies).text

        assert site.readiness()["workers"] is False
        wait_until(
            lambda: "Suggesting grades and training are paused" in page(staff), "the grace to end"
        )
        assert "paused" not in page(student)
        assert requests.get(f"{site.url}/readyz").status_code == 200
        worker = site.launch("worker", "--queue", "scoring")
        wait_until(lambda: "Training is paused" in page(staff), "the worker to be noticed")
        worker.terminate()
        wait_until(
            lambda: "Suggesting grades and training are" in page(staff), "its end to be noticed"
        )


def test_behind_an_https_proxy_the_deployment_check_is_clean(tmp_path):
    with Installation(tmp_path, "web", GRADESERVER_URL=PUBLIC) as site:
        check = site.run("check", "--deploy", "--fail-level", "WARNING")
        assert check.returncode == 0, check.stderr

        def through_proxy(scheme):
            headers = {"Host": "grades.example.edu", "X-Forwarded-Proto": scheme}
            return requests.get(f"{site.url}/sign-in/", headers=headers, allow_redirects=False)

        page = through_proxy("https")
        assert page.status_code == 200
        assert "Secure" in page.headers["Set-Cookie"]
        assert "max-age" in page.headers["Strict-Transport-Security"]
        assert through_proxy("http").headers["Location"] == f"{PUBLIC}/sign-in/"
        probe = requests.get(f"{site.url}/healthz", headers={"Host": "container-7"})
        assert probe.json() == {"alive": True}


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"GRADESERVER_DEBUG": "maybe"}, "Set it to true or false"),
        ({"GRADESERVER_TIME_ZONE": "Mars/Olympus"}, "GRADESERVER_TIME_ZONE"),
        ({"GRADESERVER_HOST": "127.0.0.2"}, "set GRADESERVER_URL"),
    ],
)
def test_a_bad_setting_stops_the_start_with_its_cause(tmp_path, settings, advice):
    outcome = Installation(tmp_path, **settings).run("serve")
    assert outcome.returncode == 1
    assert advice in outcome.stderr
    assert "Traceback" not in outcome.stderr


def test_a_port_in_use_is_named(tmp_path):
    site = Installation(tmp_path)
    with socket.create_server(("127.0.0.1", site.port)):
        assert f"Cannot listen on port {site.port}" in site.run("serve").stderr


def test_a_database_that_does_not_answer_is_named(tmp_path):
    site = Installation(tmp_path, DATABASE_URL=f"postgresql://127.0.0.1:{free_port()}/absent")
    assert site.run("serve").stderr.startswith("gradeserver: The database cannot be opened")


def test_recovery_in_a_folder_with_no_site_names_the_folder(tmp_path):
    site = Installation(tmp_path)
    ended = site.run("recover_administrator")
    assert ended.returncode == 1
    assert f"No site has been started with the data folder {site.data}" in ended.stderr
    assert "Traceback" not in ended.stderr
