from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("grading", "0030_gains_of_revisions"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="essay",
            name="essay_preview",
        ),
        migrations.RemoveIndex(
            model_name="essay",
            name="essay_author",
        ),
        migrations.AddIndex(
            model_name="essay",
            index=models.Index(
                condition=models.Q(("counts", True)),
                fields=[
                    "assignment",
                    "id",
                    "state",
                    "blind",
                    "needs_copy_check",
                    "grade",
                    "release",
                    "assessment",
                    "counts",
                    "student",
                    "attempt",
                ],
                name="essay_preview",
            ),
        ),
        migrations.AddIndex(
            model_name="essay",
            index=models.Index(
                fields=["assignment", "student", "attempt", "counts"], name="essay_author"
            ),
        ),
    ]
