"""Doing several things at the same moment, each on its own connection to the database."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Barrier

from django.db import connection


def at_once(*calls):
    start = Barrier(len(calls))

    def run(call):
        start.wait()
        with closing(connection):
            return call()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))
