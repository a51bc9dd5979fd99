"""Throwaway PostgreSQL and Redis servers on loopback.

`python -m tests.harness.servers COMMAND...` runs a command with their addresses in its environment.
"""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from uuid import uuid4

import psycopg
import redis

from tests.harness.programs import program
from tests.harness.waiting import free_port, wait_until


class Server:
    abrupt_stop = signal.SIGTERM

    def __init__(self):
        self.port = free_port()
        self.process = None
        self.user = None

    def __enter__(self):
        self.folder = tempfile.mkdtemp(prefix="gradeserver-server-")
        self.prepare()
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def prepare(self):
        pass

    def launch(self, command):
        silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return subprocess.Popen(command, cwd=self.folder, user=self.user, **silent)

    def start(self):
        self.process = self.launch(self.command())
        wait_until(self.answers, f"{type(self).__name__} to start")

    def stop(self):
        self.process.send_signal(self.abrupt_stop)
        self.process.wait()


class PostgreSQL(Server):
    @property
    def abrupt_stop(self):
        return signal.SIGQUIT  # Its "immediate" shutdown: the next start recovers as from a crash.

    def prepare(self):
        initdb = program("initdb")
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            self.user = "nobody"
            shutil.chown(self.folder, self.user)
        options = ["-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync", "--locale=C.UTF-8"]
        assert self.launch([initdb, "-D", self.folder, *options]).wait() == 0

    def command(self):
        options = ["-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        return [program("postgres"), "-D", self.folder, *options]

    def url(self, database="postgres"):
        return f"postgresql://postgres@127.0.0.1:{self.port}/{database}"

    def answers(self):
        try:
            psycopg.connect(self.url()).close()
        except psycopg.OperationalError:
            return False
        return True

    def new_database(self):
        name = f"site_{uuid4().hex}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)


class Redis(Server):
    """It saves nothing, so it is empty after every start."""

    def command(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        return [program("redis-server", "valkey-server"), *options]

    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def answers(self):
        try:
            return redis.Redis.from_url(self.url()).ping()
        except redis.ConnectionError:
            return False


class Servers:
    """One of each, and the settings that point an installation at them."""

    def __init__(self, database, broker):
        self.database, self.broker = database, broker
        self.environment = {"DATABASE_URL": database.new_database(), "REDIS_URL": broker.url()}


@contextmanager
def servers():
    with PostgreSQL() as database, Redis() as broker:
        yield Servers(database, broker)


if __name__ == "__main__":
    with servers() as running:
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | running.environment))
