"""Bring stored work under the new rules for attempts, lateness and late penalties.

No grade or release is touched. The essays' derived columns end as `essay_state` would have them.
"""

from datetime import timedelta
from itertools import groupby
from typing import Any

from django.db import migrations
from django.db.models import Exists, F, OuterRef

URGENCY = {"held": 3, "waiting": 0, "graded": -1, "released": -2}


def apply_rules(apps: Any, schema_editor: Any) -> None:
    essays = apps.get_model("grading", "Essay").objects
    adjustments = apps.get_model("grading", "Adjustment").objects
    # First, while the essays still say what staff saw when they gave each penalty.
    late = _same_student(essays).filter(counts=True, late=True)
    adjustments.filter(Exists(late), penalty__gt=0).update(for_lateness=True)
    _forgive_the_due_minute(essays, adjustments)
    _lift_penalties_from_work_on_time(essays, adjustments)
    _count_decided_attempts(essays)
    _mark_outdated(essays)
    # PostgreSQL cannot alter a table while checks on its changed rows are pending.
    schema_editor.connection.check_constraints()


def _same_student(rows: Any) -> Any:
    return rows.filter(assignment=OuterRef("assignment"), student=OuterRef("student"))


def _forgive_the_due_minute(essays: Any, adjustments: Any) -> None:
    late = essays.filter(late=True, dated=True, assignment__due_at__isnull=False)
    late = late.annotate(extension=_same_student(adjustments).values("due_at"))
    for pk, submitted_at, marked_late, due_at, extension in list(
        late.values_list("pk", "submitted_at", "marked_late", "assignment__due_at", "extension")
    ):
        due_minute = max(due_at, extension or due_at).replace(second=0, microsecond=0)
        if submitted_at < due_minute + timedelta(minutes=1) and (extension or not marked_late):
            essays.filter(pk=pk).update(late=False)


def _lift_penalties_from_work_on_time(essays: Any, adjustments: Any) -> None:
    """A release is now up to date if it had no penalty, and out of date if it had one."""
    spared = essays.filter(Exists(_same_student(adjustments).filter(for_lateness=True)), late=False)
    shown = spared.filter(release__isnull=False).exclude(state__in=("excused", "requested"))
    for essay in list(shown.select_related("release", "assessment").defer("text")):
        release, score = essay.release, essay.assessment
        same_mark = release.grade_id == essay.grade_id and not (release.automatic and essay.held)
        if same_mark and not release.penalty:
            state = "released"
        elif essay.grade_id:
            state = "graded"
        else:
            state = "held" if essay.held else "scored" if score else "waiting"
        urgency = URGENCY[state] if state in URGENCY else 1 + score.doubt / (1 + score.doubt)
        essays.filter(pk=essay.pk).update(state=state, urgency=urgency)


def _count_decided_attempts(essays: Any) -> None:
    """A later attempt used to displace one that was graded or released."""
    theirs = _same_student(essays)
    essays.filter(chosen=True).update(chosen_at=F("submitted_at"))
    essays.filter(Exists(theirs.filter(chosen=True)), chosen=False).update(passed_over=True)
    several = essays.filter(Exists(theirs.exclude(pk=OuterRef("pk"))), assignment__practice=False)
    several = several.order_by("assignment", "student", "attempt", "pk").defer("text")
    for _, own in groupby(list(several), lambda essay: (essay.assignment_id, essay.student_id)):
        attempts = list(own)
        counting = max(
            reversed(attempts),
            key=lambda essay: (essay.chosen, bool(essay.release_id), bool(essay.grade_id)),
        )
        for essay in attempts:
            counts = essay is counting
            undecided = not (counts or essay.passed_over or essay.state == "excused")
            essays.filter(pk=essay.pk).update(
                counts=counts,
                listed=counts or essay.state == "requested",
                awaits_choice=undecided and essay is attempts[-1],
            )


def _mark_outdated(essays: Any) -> None:
    untold = essays.filter(counts=True, state__in=("held", "waiting", "scored", "graded"))
    untold.filter(release__isnull=False).update(outdated=True)
    released = _same_student(essays).filter(release__isnull=False)
    untold.filter(Exists(released), assignment__practice=False).update(outdated=True)


class Migration(migrations.Migration):
    dependencies = [("grading", "0002_groups_and_choices")]

    operations = [
        migrations.RunPython(apply_rules),
        migrations.RemoveField(model_name="essay", name="chosen"),
    ]
