"""What is worked out about a model once it is fitted: its report, a map, and a second look."""

from typing import Any

import numpy as np

from grading.models import Assignment, ModelDetail, ModelVersion
from grading.services.modelling import key_evidence
from grading.services.modelling.kept_readings import KeptReadings
from grading.services.modelling.training_inputs import Inputs
from lsa_core import EssayScorer
from lsa_core.evaluation.cross_validation import evaluate
from lsa_core.evaluation.essay_map import essay_map
from lsa_core.evaluation.report import Report
from lsa_core.evaluation.second_look import second_look
from lsa_core.progress import Progress

VERSION_FIELDS = ("qwk", "verdict", "more", "evidence")
DETAIL_FIELDS = ("report", "class_scores", "map", "would_change", "out_of_line")


def measure(
    version: ModelVersion,
    detail: ModelDetail,
    scorer: EssayScorer,
    inputs: Inputs,
    progress: Progress,
) -> None:
    """Fill in `VERSION_FIELDS` and `DETAIL_FIELDS`, without saving them."""
    report = _evaluate(scorer, inputs, progress)
    version.qwk = report.agreement.qwk
    version.verdict, version.more, version.evidence = report.verdict.value, report.more, {}
    detail.report = report.to_dict()
    detail.class_scores = [*report.predictions, *scorer.ungraded_scores_.tolist()]
    detail.map = _map(inputs, scorer)
    detail.would_change = _would_change(version.assignment, scorer)
    detail.out_of_line = _out_of_line(inputs, scorer)


def _evaluate(scorer: EssayScorer, inputs: Inputs, progress: Progress) -> Report:
    second = [inputs.second_grades.get(essay.pk, np.nan) for essay in inputs.graded]
    groups = [essay.group for essay in inputs.graded]
    return evaluate(
        scorer,
        second_grades=second if inputs.second_grades else None,
        groups=groups if any(groups) else None,
        picked=np.array([essay.pk in inputs.picked for essay in inputs.graded]),
        blind=[(grade.essay_id, grade.value) in inputs.blind for grade in inputs.grades],
        progress=progress,
    )


def _would_change(assignment: Assignment, scorer: EssayScorer) -> dict[int, float]:
    released = list(assignment.essays.filter(release__automatic=True).select_related("release"))
    if not released:
        return {}
    assessments = scorer.assess(
        [essay.text for essay in released],
        authors=[essay.author_key for essay in released],
        readings=KeptReadings(assignment.essays.all()),
        evidence=key_evidence.to_score(scorer.key_, released),
    )
    return {
        essay.pk: assessment.score
        for essay, assessment in zip(released, assessments, strict=True)
        if essay.release and assessment.score != essay.release.earned
    }


def _map(inputs: Inputs, scorer: EssayScorer) -> list[tuple[int, float, float]]:
    essays = inputs.graded + inputs.ungraded
    places = essay_map(scorer, [essay.text for essay in essays])
    return [(essays[index].pk, x, y) for index, x, y in places]


def _out_of_line(inputs: Inputs, scorer: EssayScorer) -> list[dict[str, Any]]:
    if not any(essay.student_id for essay in inputs.graded):
        return []
    ids = [essay.pk for essay in inputs.graded]
    keys = {name: key for key, (name, _) in inputs.settings["traits"].items()}
    return [
        {
            "essay_id": ids[found.index],
            "grade": found.grade,
            "score": found.score,
            "trait": keys.get(found.trait),
            "like": [ids[index] for index in found.like],
        }
        for found in second_look(scorer, graders=[grade.by_id for grade in inputs.grades])
    ]
