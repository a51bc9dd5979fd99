import random
import time
from collections import Counter
from typing import Any

from benchmarks import markdown, site_under_load
from tests.harness.installation import PARTS
from tests.harness.servers import Servers
from tests.harness.waiting import wait_until

TITLE = "Kills at random moments"
KILLS_EACH = 50
LONGEST_GAP_SECONDS = 1.5
GRADED = 60


def measure() -> str:
    header = ["Set-up", "Kills", "Receipts", "Lost", "Jobs cut short", "Requests cut short"]
    rows = [[set_up, *ordeal(set_up)] for set_up in site_under_load.SET_UPS]
    return (
        "While essays are read and a model trains, a random process is killed every second or so: "
        "the site or a worker by SIGKILL, PostgreSQL by an immediate shutdown, Redis with all that "
        "it holds. A student who gets no receipt tries again. An essay counts as lost unless it "
        "ends up stored once, unchanged, with its file, proofread, and with one assessment by the "
        f"model in use. {site_under_load.CREDIT}\n\n{markdown.table(header, rows)}"
    )


def ordeal(set_up: str) -> list[object]:
    texts = [essay["text"] for essay in site_under_load.essays()[:-GRADED]]
    draw, kills = random.Random(0), Counter[str]()
    lease = {"GRADESERVER_JOB_LEASE_SECONDS": "3"}
    with site_under_load.classroom(set_up, 150, GRADED, **lease) as (room, outside):
        names = [*PARTS, *(["database", "broker"] if outside else [])]
        with room.essays_arriving(texts, pause=0.05):
            for _ in range(KILLS_EACH):
                room.train()
                time.sleep(draw.uniform(0, LONGEST_GAP_SECONDS))
                kills[wait_until(lambda: kill(draw.choice(names), room.site, outside))] += 1
        return [
            f"{kills.total()}: " + ", ".join(f"{name} {kills[name]}" for name in names),
            len(room.receipts),
            len(room.losses()),
            sum(job.tries - 1 for job in room.jobs()),
            room.failed_tries,
        ]


def kill(name: str, site: Any, outside: Servers | None) -> str | None:
    """Returns the name, unless that process is not at work yet, when a kill would prove little."""
    if name not in PARTS:
        getattr(outside, name).stop()
        getattr(outside, name).start()
    elif (process := site.process(name)) and is_at_work(name, process.create_time(), site):
        process.kill()
    else:
        return None
    return name


def is_at_work(name: str, started_at: float, site: Any) -> bool:
    from grading.models import Heartbeat

    if name == "web server":
        return site.readiness() is not None
    queue = name.removesuffix(" worker")
    # A process's start is known only to the second.
    return (
        site.call(lambda: Heartbeat.objects.get(queue=queue).heard_at).timestamp() > started_at + 1
    )
