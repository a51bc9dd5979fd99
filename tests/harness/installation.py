"""A real installation: the `gradeserver` command, its processes and a data folder."""

import os
import pickle
import re
import subprocess
import sys
import threading
from pathlib import Path

import cloudpickle
import psutil
import requests

from tests.harness.waiting import PATIENCE_SECONDS, free_port, wait_until

CHECKOUT = Path(__file__).resolve().parents[2]
GRADESERVER = [sys.executable, "-m", "gradeserver"]
PARTS = ("web server", "scoring worker", "training worker")
OUTSIDE_SETTINGS = ("GRADESERVER_", "DATABASE_URL", "REDIS_URL", "DJANGO_", "AWS_")


class Installation:
    """As a context manager it runs `command`. Keywords are its settings, as in the environment."""

    def __init__(self, folder, command="serve", **settings):
        self.folder, self.command = Path(folder), command
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = {
            **{k: v for k, v in os.environ.items() if not k.startswith(OUTSIDE_SETTINGS)},
            "DJANGO_SETTINGS_MODULE": "gradeserver.settings",
            "GRADESERVER_DATA_DIR": str(self.folder / "data"),
            "GRADESERVER_PORT": str(self.port),
            "GRADESERVER_WEB_PROCESSES": "1",
            "GRADESERVER_NEURAL": "false",
            **settings,
        }
        self.data = Path(self.environment["GRADESERVER_DATA_DIR"])
        if command == "demo":
            self.data /= "demo"
        self.supervisors = []
        self._log = self.folder / f"{self.port}.log"
        self._inside = None
        self._one_call = threading.Lock()

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *error):
        self.stop()

    def start(self):
        supervisor = self.launch(self.command, "--port", str(self.port))

        def started():
            assert supervisor.poll() is None, self.log
            state = self.readiness()
            return state and (state["workers"] or self.command == "web")

        wait_until(started, f"the site to start (see {self._log})")

    def launch(self, *words):
        """Start `gradeserver WORDS...` and return its process."""
        self.supervisors.append(self._spawn([*GRADESERVER, *words]))
        return self.supervisors[-1]

    def stop(self):
        processes = [*self.supervisors, *filter(None, [self._inside])]
        self.supervisors, self._inside = [], None
        for process in processes:
            process.terminate()
        for process in processes:
            process.communicate(timeout=PATIENCE_SECONDS)

    def run(self, *words):
        """Run `gradeserver WORDS...` to its end."""
        return subprocess.run(
            [*GRADESERVER, *map(str, words)],
            env=self.environment,
            cwd=CHECKOUT,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
        )

    def call(self, function, *arguments, **keywords):
        """Run a function, or a lambda, with this installation's database, files and broker."""
        with self._one_call:
            self._inside = self._inside or self._spawn(
                [sys.executable, "-m", "tests.harness.inside"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=self.environment | {"GRADESERVER_DATA_DIR": str(self.data)},
            )
            pickle.dump(cloudpickle.dumps((function, arguments, keywords)), self._inside.stdin)
            self._inside.stdin.flush()
            value, failure = pickle.load(self._inside.stdout)
        if failure:
            raise RuntimeError(failure)
        return value

    def settle(self):
        """Wait until the workers have done all that they have been asked to."""
        if self.command != "web":
            wait_until(lambda: not self.call(has_work), "the workers to finish")

    def cookies(self, user):
        """The cookies of a browser in which this user has signed in."""
        return self.call(signed_in_cookies, user)

    def readiness(self):
        try:
            return requests.get(f"{self.url}/readyz", timeout=5).json()
        except requests.RequestException:
            return None

    def process(self, name):
        """The latest of these PARTS, if it is running."""
        started = re.findall(rf"Started a {name} \(process (\d+)\)", self.log)
        for supervisor in self.supervisors:
            if started and supervisor.poll() is None:
                for child in psutil.Process(supervisor.pid).children():
                    if child.pid == int(started[-1]):
                        return child
        return None

    @property
    def log(self):
        return self._log.read_text(encoding="utf-8", errors="replace")

    def _spawn(self, command, **options):
        with self._log.open("ab") as log:
            usual = {"env": self.environment, "stdin": subprocess.DEVNULL, "stdout": log}
            return subprocess.Popen(command, cwd=CHECKOUT, stderr=log, **usual | options)


def has_work():
    """A job asks for its successors before it ends. One that is being retried may never end."""
    from django.utils import timezone

    from grading.models import Job
    from grading.services.base.job_kinds import IMPORT, READ_TEXTS

    wanted = Job.objects.filter(state__in=(Job.State.QUEUED, Job.State.RUNNING))
    # These stand by for a minute, in case the request that does their work should die.
    standing_by = {"kind__in": (IMPORT.name, READ_TEXTS.name), "run_after__gt": timezone.now()}
    return wanted.exclude(**standing_by).exists()


def signed_in_cookies(user):
    from django.test import Client

    client = Client()
    client.force_login(user)
    return {name: cookie.value for name, cookie in client.cookies.items()}
