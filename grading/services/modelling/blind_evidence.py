"""Pooling all the grades that were given blind into one verdict on the model in use."""

from dataclasses import asdict, replace
from typing import Any

from grading.models import Assignment, Grade, ModelDetail, ModelVersion, Role
from grading.services.base import answer_keys, coursework, locks
from grading.services.base.digests import digest_of
from grading.services.modelling import blind_checks
from lsa_core.evaluation.agreement import share_within
from lsa_core.evaluation.closeness import near_distance, near_words
from lsa_core.evaluation.report import Report
from lsa_core.evaluation.verdict import BlindGrade, Verdict, decide


def reconsider(assignment: Assignment, before: str = "") -> None:
    """Bring the verdict up to date. It is stored, since many pages ask for it.

    Once it is settled, no more essays wait for a check. `before` is the verdict that staff last
    saw, if the model's own is another.
    """
    if assignment.model_id is None:
        return
    with locks.locked(assignment) as current:
        version = ModelVersion.objects.filter(pk=current.model_id or 0).first()
        if version is None or not version.is_measured:
            return
        before = before or version.verdict
        blind, reminded = _blind_grades(current)
        digest = digest_of((blind, reminded))
        if digest != version.evidence.get("digest"):
            _judge(version, current, blind, reminded)
            version.evidence["digest"] = digest
            version.save(update_fields=["verdict", "more", "evidence"])
        if version.verdict not in (before, ModelVersion.Verdict.UNPROVEN):
            blind_checks.stop(current)


def forget_scores(assignment: Assignment) -> None:
    """The scores of one kind of model say nothing of another. The grades still do."""
    blind_checks.stop(assignment)
    given = Grade.objects.filter(essay__assignment=assignment, score_then__isnull=False)
    given.update(score_then=None)


def _blind_grades(assignment: Assignment) -> tuple[dict[int, BlindGrade], dict[int, BlindGrade]]:
    """The blind grades, and those together with the checks whose score was once in view.

    Both are by essay, oldest first.

    A grade that is changed with the score in view, as at a second look, leaves the blind one as
    the evidence: to drop or follow it would flatter the model just where it was wrong.
    """
    # Students ask for reviews where they think the mark wrong, so those are no fair sample.
    given = coursework.deciding_grades().exclude(reason=Grade.Reason.REQUEST)
    given = given.filter(~answer_keys.outdated_totals(assignment))
    rows = given.filter(essay__assignment=assignment).values_list(
        "essay", "value", "score_then", "role", "reason", "saw_score", named=True
    )
    hidden = [row for row in rows if not row.saw_score or row.reason == Grade.Reason.SPOT_CHECK]
    return _one_each([row for row in hidden if not row.saw_score]), _one_each(hidden)


def _one_each(rows: list[Any]) -> dict[int, BlindGrade]:
    """The grade that prevails among these, beside the score that the first was given against."""
    found: dict[int, BlindGrade] = {}
    by_instructor: set[int] = set()
    for row in rows:
        if row.role == Role.INSTRUCTOR:
            by_instructor.add(row.essay)
        elif row.essay in by_instructor:
            continue
        then = found[row.essay].score_then if row.essay in found else None
        found[row.essay] = BlindGrade(
            row.value, score_then=row.score_then if then is None else then
        )
    return found


def _judge(
    version: ModelVersion,
    assignment: Assignment,
    blind: dict[int, BlindGrade],
    reminded: dict[int, BlindGrade],
) -> None:
    detail = ModelDetail.objects.only("report", "essay_ids", "class_scores").get(version=version)
    report, scale = Report.from_dict(detail.report), assignment.scale
    # With too few blind grades to learn from, the report's scores have learned from the others.
    places = {pk: at for at, pk in enumerate(detail.essay_ids)} if any(report.blind) else {}
    # Reports of earlier releases kept only rounded scores.
    unrounded = dict(enumerate(report.unrounded))

    def pooled(grades: dict[int, BlindGrade]) -> list[BlindGrade]:
        return [
            replace(
                one,
                held_out=report.predictions[at],
                family=report.families[at],
                unrounded=unrounded.get(at),
            )
            if (at := places.get(pk)) is not None
            else one
            for pk, one in grades.items()
        ]

    class_scores = detail.class_scores or report.predictions
    evidence = pooled(blind)
    decision = decide(evidence, class_scores, scale, report.unrounded_variance)
    # An essay whose score was once in view, and then hidden, can count against but never for.
    if reminded != blind and decision.verdict is not Verdict.NOT_USABLE:
        harsher = decide(pooled(reminded), class_scores, scale, report.unrounded_variance)
        if harsher.check_failed:
            evidence, decision = pooled(reminded), harsher
    version.verdict, version.more = decision.verdict.value, decision.more
    version.evidence = {"check_failed": decision.check_failed}
    pairs = [(one.grade, one.score) for one in evidence if one.score is not None]
    if decision.agreement and pairs:
        grades, scores = zip(*pairs, strict=True)
        share = share_within(grades, scores, near_distance(scale))
        version.evidence |= {
            "agreement": asdict(decision.agreement),
            "near": round(share * len(pairs)),
            "near_words": near_words(scale),
        }
