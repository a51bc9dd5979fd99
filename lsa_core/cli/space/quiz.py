"""Take a synonym test or a multiple-choice exam."""

import argparse
from pathlib import Path

from lsa_core.cli.output import add_table_output, check_destination, tell, write_table
from lsa_core.cli.space import options, questions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_space(parser)
    parser.add_argument("table", type=Path, metavar="TABLE", help=questions.HELP)
    add_table_output(parser)
    parser.epilog = "If every question is a single word, the table is a synonym test."


def run(arguments: argparse.Namespace) -> None:
    from lsa_core.applications import quizzes
    from lsa_core.applications.corpus import Corpus
    from lsa_core.text.length import count_words

    check_destination(arguments.out, [arguments.space, arguments.table])
    test = questions.read_questions(arguments.table)
    # A Chinese word is up to four characters, and a Chinese sentence has no spaces.
    if all(
        len(question.text.split()) == 1 and count_words(question.text) <= 4 for question in test
    ):
        scores = quizzes.synonym_scores(options.load_space(arguments), test)
    else:
        scores = quizzes.exam_scores(Corpus.load(arguments.space), test)
    rows = []
    for question, top in zip(test, map(quizzes.top_choices, scores), strict=True):
        chosen = question.choices[top[0]] if len(top) == 1 else ""
        answer = "" if question.answer is None else question.choices[question.answer]
        rows.append([question.text, chosen, answer])
    write_table([["question", "chosen", "answer"], *rows], arguments.out)
    if keyed := sum(question.answer is not None for question in test):
        right = quizzes.accuracy(test, scores)
        tell([f"{right:.1%} right of {keyed:,}. A tie earns what a guess would."])
