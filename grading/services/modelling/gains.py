"""How much better one model finds a revision than its authors' graded drafts.

An earlier draft's own score will not do: it stands still once released, so is an older model's.
"""

from collections.abc import Callable, Mapping, Sequence

from grading.models import Essay, ModelVersion
from grading.services.base import coursework
from grading.services.modelling import methods, versions
from grading.services.modelling.reading_queue import IS_READ
from lsa_core.scoring.assessment import Assessment

# Beside the criteria's keys, which are numbers.
OVERALL = "overall"

Gains = dict[str, dict[str, float]]


def over_earlier_drafts(
    version: ModelVersion,
    scored: Mapping[Essay, Assessment],
    assess: Callable[[list[Essay]], Sequence[Assessment]],
) -> dict[int, Gains]:
    """By revision, then by earlier draft, then by criterion.

    They are of unrounded scores, or one word could tip a criterion by a whole level.
    """
    if not (revisions := {essay.pk: essay for essay in scored if essay.attempt > 1}):
        return {}
    assignment = version.assignment
    earlier_ids = {
        pk: {one.id for work in authors for one in work.before(pk) if one.graded}
        for pk, authors in coursework.behind(assignment, revisions).items()
    }
    if not (wanted := set().union(*earlier_ids.values())):
        return {}
    graded = versions.graded_essays(assignment).filter(pk__in=wanted)
    drafts = list(graded.filter(IS_READ) if methods.needs_readings(version) else graded)
    found = assess(drafts) if drafts else []
    before = {one.pk: _unrounded(version, each) for one, each in zip(drafts, found, strict=True)}
    gains = {}
    for pk, ids in earlier_ids.items():
        now = _unrounded(version, scored[revisions[pk]])
        gains[pk] = {
            str(earlier): {key: round(now[key] - before[earlier][key], 6) for key in now}
            for earlier in ids & before.keys()
        }
    return gains


def _unrounded(version: ModelVersion, found: Assessment) -> dict[str, float]:
    names = {key: name for key, (name, _) in version.settings["traits"].items()}
    traits = {key: found.traits[name].raw for key, name in names.items() if name in found.traits}
    return {OVERALL: found.raw, **traits}
