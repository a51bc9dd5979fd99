import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import Queue
from typing import Any

import psutil

from benchmarks import markdown, site_under_load
from tests.harness.installation import PARTS
from tests.harness.servers import Servers
from tests.harness.waiting import PATIENCE_SECONDS, wait_until

TITLE = "Kills at random moments"
KILLS_EACH = 300
LONGEST_GAP_SECONDS = 1.5
GRADED = 60
# Work is handed out between kills, so that the last meets as much of it as the first.
ESSAYS_FOR_A_KILL = 2
KILLS_FOR_LONG_WORK = 5
UPLOADED_AT_ONCE = 12
# Smaller children of a worker only keep its books.
ENCODER_BYTES = 100_000_000
JOBS = {
    "reading": ("read", "read_awaited"),
    "key points": ("examine", "examine_awaited", "judge"),
    "scoring": ("score",),
    "training": ("train",),
}


def measure() -> str:
    header = ["Set-up", "Kills", "Essays", "Exams", "Lost", "Jobs cut short", "Requests cut short"]
    rows = [[set_up, *ordeal(set_up)] for set_up in site_under_load.SET_UPS]
    return (
        "While essays and exams are handed in and read, key points are looked for and a model "
        "trains, a random process is killed every few seconds: the site, a worker or its encoder "
        "by SIGKILL, PostgreSQL by an immediate shutdown, Redis with all that it holds. A student "
        "who gets no receipt tries again. Work counts as lost unless it ends up stored once, "
        "unchanged and proofread: an essay with its file and one assessment by the model in use, "
        "and an exam with each answer checked for its key points. "
        f"{site_under_load.CREDIT}\n\n{markdown.table(header, rows)}"
    )


def ordeal(set_up: str, kills_wanted: int = KILLS_EACH) -> list[object]:
    texts = (essay["text"] for essay in site_under_load.essays()[:-GRADED])
    draw, kills, due = random.Random(0), Counter[str](), Queue[str | None]()
    lease = {"GRADESERVER_JOB_LEASE_SECONDS": "3"}
    with site_under_load.classroom(set_up, 150, GRADED, **lease) as (room, outside):
        from tests.harness.exam_hall import ExamHall

        hall, handed_in = ExamHall(room), []
        names = [*PARTS, "encoder", *(["database", "broker"] if outside else [])]
        with ThreadPoolExecutor(1) as sitting, room.essays_arriving(iter(due.get, None)):
            for number in range(kills_wanted):
                if number % KILLS_FOR_LONG_WORK == 0:
                    room.upload([next(texts)[:600] for _ in range(UPLOADED_AT_ONCE)])
                    hall.reword_a_point()
                    room.train()
                for _ in range(ESSAYS_FOR_A_KILL):
                    due.put(next(texts))
                handed_in.append(sitting.submit(hall.hand_in))
                time.sleep(draw.uniform(0, LONGEST_GAP_SECONDS))
                kills[wait_until(lambda: kill(draw.choice(names), room.site, outside))] += 1
            wait_until(due.empty, "the last essays", PATIENCE_SECONDS + due.qsize())
            due.put(None)
        for each in handed_in:
            each.result()
        losses = room.losses() + hall.losses()
        print(*losses, sep="\n")
        cut = Counter(job.kind for job in room.jobs() + hall.jobs() for _ in range(job.tries - 1))
        return [
            f"{kills.total()}: " + ", ".join(f"{name} {kills[name]}" for name in names),
            len(room.receipts),
            len(hall.receipts),
            len(losses),
            ", ".join(f"{name} {sum(cut[kind] for kind in JOBS[name])}" for name in JOBS),
            room.failed_tries + hall.failed_tries,
        ]


def kill(name: str, site: Any, outside: Servers | None) -> str | None:
    """Returns the name, unless that process is not at work yet, when a kill would prove little."""
    if name == "encoder":
        return name if kill_an_encoder(site) else None
    if name not in PARTS:
        getattr(outside, name).stop()
        getattr(outside, name).start()
    elif (process := site.process(name)) and is_at_work(name, process.create_time(), site):
        try:
            process.kill()
        except psutil.NoSuchProcess:
            return None  # The last kill was its end.
    else:
        return None
    return name


def kill_an_encoder(site: Any) -> bool:
    workers = filter(None, (site.process(name) for name in PARTS if name.endswith("worker")))
    with suppress(psutil.NoSuchProcess):
        children = [child for worker in workers for child in worker.children(recursive=True)]
        if loaded := [child for child in children if child.memory_info().rss > ENCODER_BYTES]:
            random.choice(loaded).kill()
            return True
    return False


def is_at_work(name: str, started_at: float, site: Any) -> bool:
    from grading.models import Heartbeat

    if name == "web server":
        return site.readiness() is not None
    queue = name.removesuffix(" worker")
    # A process's start is known only to the second.
    return (
        site.call(lambda: Heartbeat.objects.get(queue=queue).heard_at).timestamp() > started_at + 1
    )
