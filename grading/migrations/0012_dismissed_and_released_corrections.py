import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("grading", "0011_former_names"),
    ]

    operations = [
        # Off for those that exist: their teachers graded, or set practice, with none in view.
        migrations.AddField(
            model_name="assignment",
            name="proofreading",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="assignment",
            name="proofreading",
            field=models.BooleanField(default=True, help_text="Corrections are shown."),
        ),
        migrations.AddField(
            model_name="release",
            name="corrections",
            field=models.JSONField(default=list, help_text="Each: start, end and kind."),
        ),
        migrations.AddField(
            model_name="release",
            name="proofread",
            field=models.CharField(blank=True, help_text="How far, if at all.", max_length=16),
        ),
        migrations.CreateModel(
            name="Dismissal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "place",
                    models.CharField(
                        blank=True, help_text="A digest of the words there.", max_length=64
                    ),
                ),
                ("word", models.CharField(blank=True, max_length=100)),
                ("kind", models.CharField(blank=True, max_length=32)),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="dismissals",
                        to="grading.assignment",
                    ),
                ),
                (
                    "essay",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="dismissals",
                        to="grading.essay",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
    ]
