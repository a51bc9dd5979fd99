"""The kinds of background work."""

from dataclasses import dataclass

QUEUES = QUICK, LONG = "scoring", "training"


@dataclass(frozen=True)
class Kind:
    name: str
    # The dotted path of `handler(job, progress)`, which only workers import. It must be safe
    # to run twice. An InputError ends the job with that message; other errors are tried again.
    handler: str
    queue: str
    tries: int = 4
    # Whether several may run on one subject at once. They then part the work among themselves.
    shared: bool = False


SCORE = Kind("score", "grading.services.modelling.scoring.run", QUICK, tries=6)
READ_AWAITED = Kind("read_awaited", "grading.services.modelling.reading.run", QUICK, shared=True)
WARM_UP = Kind("warm_up", "grading.services.modelling.scoring.warm_up", QUICK, tries=1)
READ = Kind("read", "grading.services.modelling.reading.run", LONG, shared=True)
PICK = Kind("pick", "grading.services.modelling.picks.run", QUICK)
EXAMINE = Kind("examine", "grading.services.key_points.examining.run", LONG)
EXAMINE_AWAITED = Kind("examine_awaited", "grading.services.key_points.examining.run", QUICK)
JUDGE = Kind("judge", "grading.services.key_points.judging.run", QUICK)
TRAIN = Kind("train", "grading.services.modelling.training.run", LONG)
IMPORT = Kind("import", "grading.services.imports.lifecycle.run", LONG)
READ_TEXTS = Kind("read_texts", "grading.services.assignments.domain_texts.run", LONG)
EXPLORE = Kind("explore", "grading.services.explore.building.run", LONG)
GUIDE = Kind("guide", "grading.services.modelling.guides.run", LONG)
# With the wait doubling up to an hour, these tries outlast a day's outage.
RETURN_GRADES = Kind("return_grades", "grading.lms.sending.run", LONG, tries=30)


def every() -> list[Kind]:
    return [kind for kind in globals().values() if isinstance(kind, Kind)]


def named(name: str) -> Kind:
    return next(kind for kind in every() if kind.name == name)
