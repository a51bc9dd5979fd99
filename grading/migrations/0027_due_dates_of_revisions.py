"""A revision was due by the invitation on an earlier attempt, and now has that date itself."""

from collections import defaultdict
from typing import Any

from django.db import migrations, models


def date_revisions(apps: Any, schema_editor: Any) -> None:
    Essay = apps.get_model("grading", "Essay")
    with_invitations = Essay.objects.filter(invited=True).values("assignment")
    essays = Essay.objects.filter(assignment__in=with_invitations, student__isnull=False)
    rows = essays.order_by("attempt", "pk").values_list(
        "pk", "assignment", "student", "partners", "invited", "revise_by"
    )
    # By assignment and student: the last invited essay so far, and its date.
    invitations: dict[tuple[int, int], tuple[int, Any]] = {}
    # By revision: the dates that its authors were given.
    dates = defaultdict(list)
    for pk, assignment, student, partner, invited, revise_by in rows:
        for author in filter(None, (student, partner)):
            invited_id, date = invitations.get((assignment, author), (pk, None))
            # An essay has a row for each partner, so its student may have met it already.
            if invited_id != pk:
                dates[pk].append(date)
            if invited:
                invitations[assignment, author] = pk, revise_by
    revisions = [
        Essay(pk=pk, is_revision=True, revision_due_at=max(own) if all(own) else None)
        for pk, own in dates.items()
    ]
    Essay.objects.bulk_update(revisions, ["is_revision", "revision_due_at"], batch_size=200)


class Migration(migrations.Migration):
    dependencies = [
        ("grading", "0026_suggested_comments_switch"),
    ]

    operations = [
        migrations.AddField(
            model_name="essay",
            name="invited_alone",
            field=models.BooleanField(default=False, help_text="That date is not the class's."),
        ),
        migrations.AddField(
            model_name="essay",
            name="is_revision",
            field=models.BooleanField(default=False, help_text="It answers an invitation."),
        ),
        migrations.AddField(
            model_name="essay",
            name="revision_due_at",
            field=models.DateTimeField(help_text="A revision's own due date.", null=True),
        ),
        migrations.RunPython(date_revisions, migrations.RunPython.noop),
    ]
