import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from statistics import median
from typing import Any

import django

from benchmarks import markdown, targets
from tests.harness.installation import Installation

TITLE = "Lists and dashboards in a large class"
SIZES = SMALL, LARGE = 50, 5000
ROUNDS, VISITS = 3, 5
MOST_RATIO = 2
WORST_SHOWN = 5


def measure() -> str:
    return described(list(figures()))


def described(rows: Sequence[Sequence[Any]]) -> str:
    header = ["Page", f"{SMALL}, ms", f"{LARGE:,}, ms", "Ratio", "Added queries"]
    table = [
        [
            name,
            f"{small:.1f}",
            f"{large:.1f}",
            targets.at_most(ratio, MOST_RATIO, ".2f"),
            targets.at_most(many - few, 0, "d"),
        ]
        for name, small, large, ratio, few, many in sorted(rows, key=lambda row: -row[3])
    ]
    shown = [row for place, row in enumerate(table) if place < WORST_SHOWN or "missed" in str(row)]
    return (
        f"Two embedded installations, with {SMALL} and {LARGE:,} essays from prompts 4 to 6 of "
        "ASAP (the Hewlett Foundation), about 120 words each. Each is trained and scored, and a "
        "tenth of its essays are graded and released; three pages are timed once every score that "
        "is not held is released too. A search reads every essay, so longer ones slow it. "
        "A time is the processor's, through Django's whole handler "
        f"with no network: the median of {ROUNDS * VISITS} visits, taken in turns. Where the small "
        "class does not fill a page, both pages are cut to the rows that it has. "
        f"Of {len(rows)} pages and API lists, these are the {WORST_SHOWN} that slow most, and any "
        f"that miss a target.\n\n{markdown.table(header, shown)}"
    )


def figures() -> Iterator[tuple[Any, ...]]:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from benchmarks import graded_class, site_lists

    with ExitStack() as stack:
        classes = []
        for size in SIZES:
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            site = Installation(folder, GRADESERVER_API="true")
            stack.callback(site.stop)
            site.run("migrate").check_returncode()
            classes.append((site, *site.call(graded_class.set_up, size)))
        yield from compared(classes, site_lists.before_release)
        for site, assignment, _ in classes:
            site.call(graded_class.release, assignment)
        yield from compared(classes, site_lists.after_release)


def compared(classes: Sequence[Any], visits: Callable[..., Any]) -> Iterator[tuple[Any, ...]]:
    from benchmarks.site_lists import cost

    sides = [(site, site.call(visits, *made)) for site, *made in classes]
    for name, small in sides[0][1].items():
        rounds = [
            [site.call(cost, own[name], small.rows, VISITS) for site, own in sides]
            for _ in range(ROUNDS)
        ]
        few, many = (
            1000 * median(second for seconds, _ in side for second in seconds)
            for side in zip(*rounds, strict=True)
        )
        yield name, few, many, many / few, *(queries for _, queries in rounds[-1])
