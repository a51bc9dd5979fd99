"""Showing marks to students, and taking them back."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from django.db.models import Case, Exists, OuterRef, Q, QuerySet, Value, When
from django.utils import timezone

from grading.models import Assessment, Assignment, Essay, Release, State, User
from grading.services.base import answer_keys, bulk, coursework, essay_state, job_kinds, jobs, locks
from grading.services.base.digests import digest_of
from grading.services.marks import exam_readiness, offers
from grading.services.marks.comments import released as released_comments
from grading.services.marks.corrections import showing
from grading.services.marks.key_points import for_students as key_points
from grading.services.modelling import score_bar
from lsa_core import InputError

LEFT_OUT = {
    "held": "held for a person to grade",
    "requested": "waiting for an answer to the student's request",
    "spot_check": "set aside to be graded blind",
    "new_point": "graded before a key point was added, and not yet checked for it",
    "revision": "revised since a person graded the work, and not yet graded again",
    "unscored": "with no suggested grade yet",
    "taught": "suggested by a model that learned from a grade since taken back",
    "barred": "with a suggested grade that cannot be released unread",
    "scores": "with a suggested grade, and none from a person",
    "excused": "excused",
}


@dataclass(frozen=True)
class Preview:
    """What a bulk release would give out. `token` stands for exactly that."""

    essay_ids: list[int]
    graded: int
    scored: int
    left_out: list[tuple[int, str]]
    token: str

    @property
    def left_out_count(self) -> int:
        return sum(count for count, _ in self.left_out)


def preview(
    assignment: Assignment, *, with_scores: bool = True, only_outdated: bool = False
) -> Preview:
    if assignment.is_exam:
        return _preview_totals(assignment, with_scores, only_outdated)
    unreleased = assignment.essays.filter(counts=True).exclude(state=State.RELEASED)
    if only_outdated:
        unreleased = unreleased.filter(outdated=True)
    rows = unreleased.order_by("pk").values_list(
        "pk", _outcome(assignment, with_scores), "grade", "assessment"
    )
    essay_ids, grade_ids, assessment_ids = [], [], []
    left_out: Counter[str] = Counter()
    for pk, outcome, grade, assessment in rows:
        if outcome in LEFT_OUT:
            left_out[outcome] += 1
            continue
        essay_ids.append(pk)
        if outcome == "grade":
            grade_ids.append(grade)
        else:
            assessment_ids.append(assessment)
    given = (
        grade_ids,
        assessment_ids,
        _penalties(assignment),
        released_comments.versions(assignment, essay_ids),
    )
    return Preview(
        essay_ids=essay_ids,
        graded=len(grade_ids),
        scored=len(assessment_ids),
        left_out=[(left_out[key], reason) for key, reason in LEFT_OUT.items() if left_out[key]],
        token=digest_of(given),
    )


def _preview_totals(exam: Assignment, with_scores: bool, only_outdated: bool) -> Preview:
    parts = [preview(question, with_scores=with_scores) for question in exam.questions]
    ready_answers = {pk for part in parts for pk in part.essay_ids}
    ready = exam_readiness.of(exam, ready_answers, only_outdated=only_outdated)
    given = (ready.script_ids, [part.token for part in parts], _penalties(exam))
    return Preview(
        essay_ids=ready.script_ids,
        graded=len(ready.script_ids) - ready.scored,
        scored=ready.scored,
        left_out=ready.left_out,
        token=digest_of(given),
    )


def _penalties(assignment: Assignment) -> list[tuple[int, float, bool]]:
    adjusted = assignment.adjustments.filter(Q(penalty__gt=0) | Q(excused=True))
    works = coursework.of_students(assignment, adjusted.values_list("student", flat=True))
    return [(pk, work.penalty, work.excused) for pk, work in works.items() if work.attempts]


def release_all(
    assignment: Assignment,
    *,
    token: str,
    by: User,
    with_scores: bool = True,
    only_outdated: bool = False,
) -> Preview:
    """Release what was previewed, once, or nothing if any of it has changed since."""
    _check_is_whole(assignment)
    with locks.locked(assignment) as current:
        previewed = preview(current, with_scores=with_scores, only_outdated=only_outdated)
        if previewed.token != token:
            if done := _released_before(current, token):
                return replace(done, left_out=previewed.left_out)
            raise InputError(
                "Grades or suggestions changed after this preview was made, or comments did, so "
                "nothing was released. Check the new preview, and release again."
            )
        for ids in bulk.chunks(previewed.essay_ids):
            _release(current, list(_with_marks(current).filter(pk__in=ids)), by, token)
    return previewed


def release_one(
    essay: Essay, *, by: User, expected: float | None = None, named: str | None = None
) -> Release:
    """Release an essay's grade, or else its score.

    `expected` is that value as staff saw it, and `named` the words on their button.
    """
    with locks.locked(essay.assignment) as assignment:
        essay = locks.present(_with_marks(assignment), essay)
        if refusal := why_not_releasable(essay):
            raise InputError(refusal)
        words = offers.in_words(offers.for_essay(essay), assignment.scale)
        if expected not in (None, essay.mark) or named not in (None, words):
            raise InputError(
                "This essay's mark changed after you opened it, so it was not released. "
                "Check the new mark, and release again."
            )
        if essay.state == State.RELEASED and essay.release:
            return essay.release
        return _release(assignment, [essay], by)[0]


def release_reply(essay: Essay, *, by: User) -> None:
    """An instructor has answered a request. An exam's goes out once all of it is answered."""
    with locks.locked(essay.assignment) as assignment:
        if essay.script_id is None:
            release_one(essay, by=by)
            return
        script = _with_marks(assignment.whole).get(pk=essay.script_id)
        if exam_readiness.only_replies_are_new(script):
            release_one(script, by=by)


def why_not_releasable(essay: Essay) -> str:
    if essay.script_id:
        return exam_readiness.ONLY_WHOLE
    if not essay.assignment.is_exam or essay.state == State.EXCUSED:
        return _why_not_by_itself(essay)
    answers = essay.answers.select_related("assignment__model").defer("text")
    for answer in answers.exclude(state=State.RELEASED).order_by("assignment__position"):
        if _why_not_by_itself(answer):
            return f"Question {answer.assignment.position} needs a person's grade first."
    return ""


def _check_is_whole(assignment: Assignment) -> None:
    if assignment.exam_id:
        raise InputError(exam_readiness.ONLY_WHOLE)


def _why_not_by_itself(essay: Essay) -> str:
    if essay.student_id is None:
        return "This is an example, so there is no student to release it to."
    if essay.state == State.EXCUSED:
        return "This student is excused from the assignment."
    if essay.blind:
        return "This essay is waiting for a person's grade, given without seeing a suggestion."
    if essay.grade_id is None and essay.held:
        return (
            "This essay is held, so its suggested grade cannot be released. Give it your own grade."
        )
    if essay.grade_id is None and (essay.assessment_id is None or essay.needs_copy_check):
        return "This essay has no grade or suggested grade to release yet."
    is_new_score = essay.grade_id is None and essay.state != State.RELEASED
    if is_new_score and score_bar.is_unusable(essay.assignment):
        return f"{score_bar.UNUSABLE} Give this essay your own grade."
    if is_new_score and Essay.objects.filter(_revises_graded_work(), pk=essay.pk).exists():
        return "A person graded an earlier draft of this essay, so give it your own grade too."
    return ""


def _revises_graded_work() -> Q:
    """The model's own score could be far from that grade for nearly the same words."""
    earlier = Essay.objects.filter(
        assignment=OuterRef("assignment"),
        student=OuterRef("student"),
        attempt__lt=OuterRef("attempt"),
        grade__isnull=False,
    )
    return Q(attempt__gt=1) & Q(Exists(earlier))


def withdraw(assignment: Assignment, essay_ids: Sequence[int] | None = None, *, by: User) -> int:
    """Hide these essays' marks, or all, from students again. Returns how many there were."""
    _check_is_whole(assignment)
    with locks.locked(assignment) as current:
        released = current.essays.filter(release__isnull=False)
        if essay_ids is not None:
            released = released.filter(pk__in=essay_ids)
        withdrawn = list(released.values_list("pk", flat=True))
        written = Essay.objects.filter(script__in=released) if current.is_exam else released
        for essays in {released, written}:
            Release.objects.filter(essay__in=essays, withdrawn_at=None).update(
                withdrawn_at=timezone.now(), withdrawn_by=by
            )
        # Their scores stood still while released, and may be from an older model.
        written.filter(problem="").update(needs_score=True)
        essay_state.refresh(current, withdrawn)
        for scored in current.questions if current.is_exam else [current]:
            jobs.request(job_kinds.SCORE, scored)
    return len(withdrawn)


def _outcome(assignment: Assignment, with_scores: bool) -> Case:
    """What a bulk release does with an essay: "grade", "score", or a key of LEFT_OUT.

    The first that fits counts. The database decides, as that is quicker for a large class.
    """
    barred = score_bar.why_scores_are_barred(assignment)
    scored = Value("barred" if barred else "score" if with_scores else "scores")
    current = Assessment.objects.filter(model=assignment.model_id or 0)
    key = answer_keys.of(assignment)
    new_point = (
        [When(key.awaiting_ticks, state=State.GRADED, then=Value("new_point"))] if key else []
    )
    return Case(
        *new_point,
        When(state=State.GRADED, then=Value("grade")),
        When(state__in=(State.HELD, State.REQUESTED, State.EXCUSED), then="state"),
        When(blind=True, then=Value("spot_check")),
        When(_revises_graded_work(), then=Value("revision")),
        When(state=State.WAITING, then=Value("unscored")),
        # A score that is out already keeps its model; only its penalty or comments have changed.
        When(release__automatic=True, then=scored),
        When(needs_copy_check=True, then=Value("unscored")),
        When(assessment__in=current.filter(learned_from=False), then=scored),
        When(assessment__in=current, then=Value("taught")),
        default=Value("unscored"),
    )


def _with_marks(assignment: Assignment) -> QuerySet[Essay]:
    return assignment.essays.select_related("grade", "assessment").defer("text")


def _release(
    assignment: Assignment, essays: Sequence[Essay], by: User, token: str = ""
) -> list[Release]:
    ids = [essay.pk for essay in essays]
    releases = _unsaved(assignment, essays, by, token)
    written = Essay.objects.filter(pk__in=ids)
    if assignment.is_exam:
        _release_answers(assignment, releases, by)
        written = Essay.objects.filter(script__in=ids)
    Release.objects.bulk_create(releases, batch_size=500)
    written.filter(assessment__isnull=False).update(needs_score=False)
    essay_state.refresh(assignment, ids)
    return releases


def _release_answers(exam: Assignment, totals: list[Release], by: User) -> None:
    """Every answer goes out with its total, which says of itself what they say together."""
    parts: dict[int | None, list[tuple[int, Release]]] = {total.essay_id: [] for total in totals}
    for question in exam.questions:
        answers = list(_with_marks(question).filter(script__in=list(parts)))
        for part in Release.objects.bulk_create(_unsaved(question, answers, by), batch_size=500):
            parts[part.essay.script_id].append((question.position, part))
    for total in totals:
        own = parts[total.essay_id]
        total.automatic = any(part.automatic for _, part in own)
        total.comment = exam_readiness.joined_comments((at, part.comment) for at, part in own)


def _unsaved(
    assignment: Assignment, essays: Sequence[Essay], by: User, token: str = ""
) -> list[Release]:
    offered = offers.for_essays(assignment, essays)
    together = {"by": by, "token": token, "created_at": timezone.now()}
    ids = [essay.pk for essay in essays]
    corrections = showing.to_release(assignment, ids)
    comments = released_comments.copies(assignment, ids)
    points = key_points.copies(assignment, essays)
    releases = [
        _recorded(
            essay,
            offer,
            **together,
            comments=comments[essay.pk],
            key_points=points.get(essay.pk, []),
            **corrections.get(essay.pk, {}),
        )
        for essay in essays
        for offer in offered[essay.pk]
    ]
    _put_on_levels(assignment, releases)
    return releases


def _recorded(essay: Essay, offer: offers.Offer, **fields: object) -> Release:
    release = Release(essay=essay, automatic=essay.grade is None, **fields)
    release.earned, release.penalty, release.value = offer.earned, offer.penalty, offer.value
    if offer.work.student_id != essay.student_id:
        release.partner_id = offer.work.student_id
    if grade := essay.grade:
        release.grade, release.traits, release.comment = grade, grade.traits, grade.comment
        release.trait_comments = grade.trait_comments
    elif assessment := essay.assessment:
        release.assessment = assessment
        release.traits = {key: trait["score"] for key, trait in assessment.traits.items()}
    return release


def _put_on_levels(assignment: Assignment, releases: list[Release]) -> None:
    """A criterion's score goes out as a level that the rubric offers. Where the scores add up to
    the mark, the model has seen to that, so that their total follows."""
    is_their_total = assignment.overall == Assignment.Overall.TOTAL
    scored = [release for release in releases if release.automatic and release.traits]
    if not scored or (is_their_total and not assignment.totals_by_percent):
        return
    for trait in assignment.traits.all():
        nearest = cache(trait.nearest_level_grade)
        for release in scored:
            if trait.key in release.traits:
                release.traits[trait.key] = nearest(release.traits[trait.key])


def _released_before(assignment: Assignment, token: str) -> Preview | None:
    """What this token has already given out, as it has when Release is pressed twice."""
    live = Release.objects.filter(essay__assignment=assignment, withdrawn_at=None)
    automatic = dict(live.filter(token=token).exclude(token="").values_list("essay", "automatic"))
    scored = sum(automatic.values())
    return Preview([*automatic], len(automatic) - scored, scored, [], token) if automatic else None
