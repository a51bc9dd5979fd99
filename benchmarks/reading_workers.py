import time
from typing import Any

from benchmarks import markdown, site_under_load, targets

TITLE = "Workers that share an upload's reading"
ESSAYS = 300
GRADED = 20
# Enough for every worker to take some, and so to load the encoder.
WARMING = 100


def measure() -> str:
    essays = site_under_load.essays()
    one_core = {"OMP_NUM_THREADS": "1"}
    with site_under_load.classroom(site_under_load.SET_UPS[1], 0, GRADED, **one_core) as (room, _):
        alone = seconds_to_read(room, essays[:ESSAYS])
        room.site.launch("worker", "--queue", "training")
        seconds_to_read(room, essays[ESSAYS : ESSAYS + WARMING])
        together = seconds_to_read(room, essays[ESSAYS + WARMING :][:ESSAYS])
    header = ["One worker, words a second", "Two workers", "Gain"]
    rates = [
        _words(essays[:ESSAYS]) / alone,
        _words(essays[ESSAYS + WARMING :][:ESSAYS]) / together,
    ]
    row = [*(f"{rate:,.0f}" for rate in rates), targets.at_least(rates[1] / rates[0], 1.8, ".2f")]
    return (
        f"{ESSAYS} essays are stored at once in one assignment, on PostgreSQL and Redis. Each "
        f"worker may use one core. {site_under_load.CREDIT}\n\n{markdown.table(header, [row])}"
    )


def seconds_to_read(room: Any, essays: list[dict[str, str]]) -> float:
    from grading.models import Essay, Unread
    from grading.services.essays import storing
    from tests.harness.waiting import wait_until

    room.site.call(storing.store, room.assignment, [Essay(text=each["text"]) for each in essays])
    start = time.perf_counter()
    wait_until(lambda: not room.site.call(lambda: Unread.objects.exists()), "the reading", 600)
    return time.perf_counter() - start


def _words(essays: list[dict[str, str]]) -> int:
    return sum(len(essay["text"].split()) for essay in essays)
