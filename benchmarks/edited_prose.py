"""Edited prose, parted for the proofreader: to "fit" on, to "tune" on, and to "test" on."""

import re

from benchmarks import data

# The articles were taken from PDF files, which left a space in words such as "fi gures".
_PARTED_LIGATURE = re.compile(r"(?<!-)(f[il]) (?=[a-z])")
# Of every eight articles or chapters.
_PARTS = ("fit", "fit", "test", "fit", "fit", "tune", "fit", "fit")


def articles(part: str) -> list[str]:
    """OneStopEnglish's news. Its middle level has lost its apostrophes, and is left out."""
    rows = [row for row in data.rows("onestop/texts.csv") if row["level"] != "2"]
    numbers = {title: n for n, title in enumerate(sorted({row["article"] for row in rows}))}
    chosen = (row["text"] for row in rows if _PARTS[numbers[row["article"]] % 8] == part)
    return [_PARTED_LIGATURE.sub(r"\1", text) for text in chosen]


def textbook(part: str) -> list[str]:
    rows = data.rows("openstax_psychology/paragraphs.csv")
    return [row["text"] for row in rows if _PARTS[int(row["chapter"]) % 8] == part]
