"""The sample course's files. They are model-written and model-labelled."""

import csv
import io
from importlib.resources import files


def text(name: str) -> str:
    return (files(__name__) / name).read_text(encoding="utf-8")


def rows(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(text(name))))
