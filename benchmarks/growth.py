"""What ten times the comments, key points, answers or words cost, through each interface."""

import os
import tempfile
from collections.abc import Callable, Iterator
from typing import Any

import django

from benchmarks import markdown, targets
from benchmarks.stopwatch import Stopwatch
from tests.harness.installation import Installation

TITLE = "Ten times the comments, key points or answers"
MOST_RATIO = 12
TRIAL_SIZE = 4

# Given a size, it sets up a case and times its steps.
Case = Callable[[Stopwatch, int], None]


def measure() -> str:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    rows, count = [], 0
    for label, steps in figures():
        count += len(steps)
        steepest = max(steps, key=lambda step: step[2] / step[1])
        slowest = max(steps, key=lambda step: step[2])
        for step in steps:
            name, small, large, few, many = step
            if step in (steepest, slowest) or large / small > MOST_RATIO:
                ratio = targets.at_most(large / small, MOST_RATIO, ".1f")
                queries = f"{few} to {many}" if many else ""
                rows.append([label, name, f"{small:,.0f} to {large:,.0f}", ratio, queries])
    return (
        f"Processor time on one thread, and SQLite. Of {count} steps, these are the slowest and "
        "the steepest of each kind, and any that miss the target. Pages and the API go through "
        "Django's whole handler, and `lsa` starts cold. Key points are found by words unless the "
        "model is named. The essays and answers are from ASAP (the Hewlett Foundation).\n\n"
        f"{markdown.table(['Change', 'Step', 'ms', 'Ratio', 'Queries'], rows)}"
    )


def cases() -> list[tuple[str, int, Case]]:
    from benchmarks import growth_of_engine as engine
    from benchmarks import growth_of_site as site

    return [
        ("comments on an essay", 50, site.comments),
        ("saved comments", 100, site.saved_comments),
        ("key points", 5, engine.points),
        ("answers to a key", 100, engine.answers),
        ("key points, on the site", 5, site.points),
        ("answers to a key, on the site", 100, site.answers),
        ("scripts of an exam", 100, site.scripts),
        ("essays with a rubric", 30, site.marked_class),
        ("essays to proofread", 3, engine.essays),
        ("words to proofread", 1000, engine.length),
        ("essays to check for spelling only", 50, engine.spelling),
        ("words in each of two drafts", 500, engine.drafts),
        ("words in each of two drafts", 5000, engine.drafts),
    ]


def figures() -> Iterator[tuple[str, list[tuple[Any, ...]]]]:
    """For each case, each step's name, its two times in ms, and its two counts of queries."""
    with tempfile.TemporaryDirectory() as folder:
        one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        site = Installation(folder, GRADESERVER_API="true", **one_thread)
        try:
            site.run("migrate").check_returncode()
            for what, size, case in cases():
                yield f"{size:,} to {10 * size:,} {what}", site.call(steps_of, case, size)
        finally:
            site.stop()


def steps_of(case: Case, size: int) -> list[tuple[Any, ...]]:
    # A trial first, so that the small size does not pay for imports and flatter the ratio.
    case(Stopwatch(repeats=1), TRIAL_SIZE)
    small, large = Stopwatch(), Stopwatch()
    case(small, size)
    case(large, 10 * size)
    return [
        (name, 1000 * seconds, 1000 * large.costs[name][0], queries, large.costs[name][1])
        for name, (seconds, queries) in small.costs.items()
    ]
