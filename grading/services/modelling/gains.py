"""How much better one model finds a revision than its authors' earlier drafts.

The drafts are scored again for this, since a released draft keeps the score of an older model.
"""

from collections.abc import Callable, Mapping, Sequence

from grading.models import Essay, ModelVersion
from grading.models.scoring import OVERALL
from grading.services.base import coursework
from grading.services.base.coursework import Coursework
from grading.services.modelling import key_evidence, methods
from grading.services.modelling.reading_queue import IS_READ
from lsa_core.features.answer_key import AnswerKey
from lsa_core.scoring.assessment import Assessment

Gains = dict[str, dict[str, float]]


def over_earlier_drafts(
    version: ModelVersion,
    key: AnswerKey | None,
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
        pk: {one for work in authors for one in _starting_points(work, pk)}
        for pk, authors in coursework.behind(assignment, revisions).items()
    }
    if not (wanted := set().union(*earlier_ids.values())):
        return {}
    readable = assignment.essays.filter(pk__in=wanted, problem="")
    if methods.needs_readings(version):
        readable = readable.filter(IS_READ)
    drafts = list(key_evidence.already_examined(key, readable))
    found = assess(drafts) if drafts else []
    before = {one.pk: _unrounded(version, each) for one, each in zip(drafts, found, strict=True)}
    gains = {}
    for pk, ids in earlier_ids.items():
        now = _unrounded(version, scored[revisions[pk]])
        gains[pk] = {
            str(earlier): {part: round(now[part] - before[earlier][part], 6) for part in now}
            for earlier in ids & before.keys()
        }
    return gains


def _starting_points(work: Coursework, revision_id: int) -> list[int]:
    """The last graded attempt, and the one just before the revision, which may be graded later."""
    earlier = work.before(revision_id)
    graded = [one for one in earlier if one.graded]
    return [one.id for one in graded[-1:] + ([] if work.assignment.practice else earlier[-1:])]


def _unrounded(version: ModelVersion, found: Assessment) -> dict[str, float]:
    names = {key: name for key, (name, _) in version.settings["traits"].items()}
    traits = {key: found.traits[name].raw for key, name in names.items() if name in found.traits}
    return {OVERALL: found.raw, **traits}
