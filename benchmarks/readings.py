"""Texts that the language model has read, kept on disk so that each is read only once."""

import sqlite3
import tempfile
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from lsa_core.proofreading.reading import Reading, read
from lsa_core.version import READER_VERSION

KEPT = Path(tempfile.gettempdir()) / f"gradeserver-benchmark-readings-{READER_VERSION}.sqlite3"


def readings_of(texts: Sequence[str], *, correct: bool = False) -> dict[str, Reading]:
    path = KEPT.with_suffix(".corrected.sqlite3") if correct else KEPT
    with closing(sqlite3.connect(path, timeout=60)) as kept:
        kept.execute("CREATE TABLE IF NOT EXISTS readings (text TEXT PRIMARY KEY, reading BLOB)")
        found = {
            text: Reading.from_bytes(data)
            for text in texts
            for (data,) in kept.execute("SELECT reading FROM readings WHERE text = ?", [text])
        }
        unread = list(set(texts) - found.keys())
        new = dict(zip(unread, read(unread, correct=correct), strict=True))
        with kept:
            rows = ((text, reading.to_bytes()) for text, reading in new.items())
            kept.executemany("INSERT OR IGNORE INTO readings VALUES (?, ?)", rows)
    return found | new
