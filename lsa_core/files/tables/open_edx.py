"""Open edX's report of open responses, which has a row for each answer to any of a course's
problems, reshaped to a row for each student as other quizzes have."""

import ast
import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from lsa_core.files.documents.paragraphs import printable
from lsa_core.files.tables.extent import check_extent

# Parsing takes many times a text's size in memory, and no essay is this long.
_LONGEST = 500_000
_EARNED, _POSSIBLE = "Final Score Points Earned", "Final Score Points Possible"


def is_report(header: Sequence[str]) -> bool:
    return {"Response", _EARNED, _POSSIBLE} <= set(header)


def by_student(
    header: list[str], rows: list[list[str]], numbers: list[int]
) -> tuple[list[str], list[list[str]], list[int]]:
    """The new header and rows, and for each row the number of that student's first."""
    problems: dict[str, str] = {}
    students: list[tuple[str, int, dict[str, list[str]]]] = []
    latest: dict[str, dict[str, list[str]]] = {}
    for number, row in zip(numbers, rows, strict=True):
        cell = dict(zip(header, row, strict=True))
        who = cell.get("Username") or cell.get("Anonymized Student ID") or ""
        problem = cell.get("Location") or cell.get("Item ID") or ""
        problems.setdefault(problem, cell.get("Problem Name") or "Response")
        # A second answer to one problem keeps a row of its own, for the instructor to settle.
        if not who or who not in latest or problem in latest[who]:
            latest[who] = {}
            students.append((who, number, latest[who]))
        earned, possible = cell[_EARNED], cell[_POSSIBLE]
        grade = "" if earned in ("", "None") else f"{earned}/{possible}" if possible else earned
        latest[who][problem] = [_text(cell["Response"]), grade]
    titles = list(problems.values())
    titles = [f"{t} ({n})" if titles.count(t) > 1 else t for n, t in enumerate(titles, 1)]
    check_extent(len(students), len(students) * (1 + 2 * len(titles)))
    return (
        ["Username", *(name for title in titles for name in (title, f"{title} [Score]"))],
        [
            [who, *(cell for problem in problems for cell in answers.get(problem, ["", ""]))]
            for who, _, answers in students
        ],
        [number for _, number, _ in students],
    )


def _text(response: str) -> str:
    """The platform writes the answer's parts as JSON, or as Python prints a dictionary."""
    for parse in (json.loads, ast.literal_eval):
        with suppress(
            ValueError,
            SyntaxError,
            TypeError,
            KeyError,
            AttributeError,
            RecursionError,
            MemoryError,
        ):
            answer: Any = parse(response[:_LONGEST])
            parts = answer.get("parts", [answer])
            return printable("\n\n".join(part.get("text") or "" for part in parts))
    return response
