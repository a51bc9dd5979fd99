"""A simulated grader, who grades whole classes in the groups that the site would show."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from benchmarks import data, markdown, semeval, targets
from lsa_core.grouping.answers import Graded, Key, WaitingAnswer
from lsa_core.grouping.groups import next_group
from lsa_core.key_points.examining import examine
from lsa_core.key_points.marking import Scheme
from lsa_core.neural.download import download
from lsa_core.scale import Scale
from training.key_points import examples, fitting

TITLE = "Grading in groups"
CLASS = 300
KEYED_SETS = "1256"
# The order of groups and the constants were chosen on these, and on the sets' training file.
TRIAL_FOLDS = (0, 1)


@dataclass(frozen=True)
class Question:
    answers: Sequence[str]
    grades: Sequence[float]
    scale: Scale
    key: Key
    by_ticks: bool


def measure() -> str:
    download()
    rows = []
    for name, questions, target in (
        ("SemEval", list(semeval_questions()), 0.27),
        ("Keyed short answers", list(keyed_questions("test")), 0.42),
    ):
        answers = sum(len(each.answers) for each in questions)
        groups, exceptions, saved = np.sum([actions(each) for each in questions], axis=0) / answers
        keyless = np.sum([actions(each, with_key=False)[:2] for each in questions]) / answers
        figure = targets.at_most(groups + exceptions, target)
        others = [
            f"{each:.3f}" for each in (groups, exceptions, groups + exceptions - saved, keyless)
        ]
        rows.append([name, f"{answers:,}", figure, *others])
    header = [
        *("Data", "Answers", "Actions for each answer", "On groups", "On exceptions"),
        *("Changing a group's grade", "With no key"),
    ]
    return (
        "A simulated grader starts with no grades. They are shown up to twelve different answers "
        "with the same suggestion, and spend one action on the group and one on giving each "
        "exception its own grade. They never change a suggestion, except in the column that says "
        "so: there they may give the commonest grade for one action more, as they must where "
        "nothing is suggested. Each group is learned from.\n\n"
        "SemEval-2013 task 7 (Dzikovska, Nielsen and others) is graded right or wrong, with the "
        "reference as the one key point, and weights fitted to other questions. These are three "
        "of its five folds: the other two were used to choose the order of groups. The keyed sets "
        f"are 1, 2, 5 and 6 of the Hewlett Foundation's short answers, with {CLASS} answers each "
        "from the test file, graded 0 to 3, and any three points earning full marks.\n\n"
        f"{markdown.table(header, rows)}"
    )


def actions(question: Question, with_key: bool = True) -> tuple[int, int, int]:
    """Those spent on groups and on exceptions, and those that changing groups' grades saves."""
    waiting = {at: WaitingAnswer(at, text) for at, text in enumerate(question.answers)}
    graded: list[Graded] = []
    key, scale = question.key, question.scale
    on_groups = exceptions = saved = 0
    while group := next_group(
        list(waiting.values()), graded, scale, key if with_key else None, by_ticks=question.by_ticks
    ):
        shown = {at: question.grades[at] for card in group.cards for at in card}
        ticks = group.suggested if isinstance(group.suggested, tuple) else None
        given = key.scheme.total(ticks, scale) if ticks else group.suggested
        on_groups += 1 + (given is None)
        counts = Counter(shown.values())
        [(commonest, most)] = counts.most_common(1)
        given = commonest if given is None else given
        saved += max(most - counts[given] - 1, 0)
        for at, grade in shown.items():
            exceptions += grade != given
            graded.append(
                Graded(at, waiting.pop(at).text, grade, ticks if grade == given else None)
            )
    return on_groups, exceptions, saved


def semeval_questions() -> Iterator[Question]:
    examined = examples.examined(semeval.questions())
    for fold in sorted(set(range(semeval.FOLDS)) - set(TRIAL_FOLDS)):
        prior = fitting.fit([each for each in examined if each.question.fold != fold])
        for each in examined:
            if each.question.fold == fold:
                key = _key(Scheme([1]), [[record.tobytes()] for record in each.answers], prior)
                grades = each.question.correct.astype(float).tolist()
                yield Question(each.question.answers, grades, Scale(0, 1), key, by_ticks=True)


def keyed_questions(file: str) -> Iterator[Question]:
    everything, key_rows = data.rows(f"asap_sas/{file}.csv"), data.rows("asap_sas/key_points.csv")
    for name in KEYED_SETS:
        rows = [row for row in everything if row["essay_set"] == name]
        rows = [rows[at] for at in np.random.default_rng(0).permutation(len(rows))[:CLASS]]
        answers = [row["text"] for row in rows]
        grades = [float(row.get("score") or row["score1"]) for row in rows]
        points = [row["point"] for row in key_rows if row["essay_set"] == name]
        evidence = zip(*(examine(answers, point, neural=True) for point in points), strict=True)
        key = _key(Scheme([1] * len(points), cap=3), list(evidence))
        yield Question(answers, grades, Scale(0, 3), key, by_ticks=False)


def _key(scheme, evidence, prior=None) -> Key:
    return Key(scheme, lambda ids: {at: evidence[at] for at in ids}, prior=prior)
