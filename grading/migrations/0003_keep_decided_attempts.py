"""A later attempt used to displace one that was graded or released. Count the decided one again."""

from itertools import groupby

from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Exists, F, OuterRef


def count_decided_attempts(apps: Apps, schema_editor: object) -> None:
    essays = apps.get_model("grading", "Essay").objects
    essays.filter(chosen=True).update(chosen_at=F("submitted_at"))
    theirs = essays.filter(assignment=OuterRef("assignment"), student=OuterRef("student"))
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

    untold = essays.filter(counts=True, state__in=("held", "waiting", "scored", "graded"))
    untold.filter(release__isnull=False).update(outdated=True)
    released = theirs.filter(release__isnull=False)
    untold.filter(Exists(released), assignment__practice=False).update(outdated=True)
    adjustments = apps.get_model("grading", "Adjustment").objects
    late = theirs.filter(counts=True, late=True)
    adjustments.filter(Exists(late), penalty__gt=0).update(for_lateness=True)


class Migration(migrations.Migration):
    # PostgreSQL cannot alter a table in the transaction that changed its rows.
    atomic = False

    dependencies = [("grading", "0002_groups_and_choices")]

    operations = [
        migrations.RunPython(count_decided_attempts, atomic=True),
        migrations.RemoveField(model_name="essay", name="chosen"),
    ]
