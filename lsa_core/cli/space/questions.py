"""A test as a table: the question, a column for each choice, and perhaps the answer."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from lsa_core.cli.space.sources import read_table
from lsa_core.errors import InputError

if TYPE_CHECKING:
    from lsa_core.applications.quizzes import Question

HELP = "a table with the columns question (or word), a, b, c... and perhaps answer"

_QUESTION = re.compile(r"question|word|stem|target")
_ANSWER = re.compile(r"answer|key|correct|correct answer|synonym")
_CHOICE = re.compile(r"(choice|option|answer)?[ _]?([a-h1-8])")


def read_questions(path: Path) -> list["Question"]:
    from lsa_core.applications.quizzes import Question

    table = read_table(path)
    header = [name.strip().casefold() for name in table.header]
    asked, answers, offered = (
        [column for column, name in enumerate(header) if pattern.fullmatch(name)]
        for pattern in (_QUESTION, _ANSWER, _CHOICE)
    )
    if not asked or len(offered) < 2:
        raise InputError(
            f"{table.name} must be {HELP}. Its columns are: {', '.join(table.header[:30])}."
        )
    questions = []
    for row, number in zip(table.rows, table.numbers, strict=True):
        columns = sorted((column for column in offered if row[column]), key=header.__getitem__)
        if not row[asked[0]] or len(columns) < 2:
            raise InputError(f"{table.place(number)}: A question and two choices are needed.")
        answer = None
        if key := answers and row[answers[0]].casefold():
            letters = [header[column][-1] for column in columns]
            texts = [row[column].casefold() for column in columns]
            if key not in letters + texts:
                raise InputError(
                    f"{table.place(number)}: The answer '{row[answers[0]]}' is none of the "
                    f"choices. Give its text, or one of {', '.join(letters)}."
                )
            answer = (letters + texts).index(key) % len(columns)
        questions.append(Question(row[asked[0]], [row[column] for column in columns], answer))
    return questions
