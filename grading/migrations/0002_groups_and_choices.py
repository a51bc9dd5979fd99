import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("grading", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="adjustment",
            name="for_lateness",
            field=models.BooleanField(default=False, help_text="The penalty spares on-time work."),
        ),
        migrations.AddField(
            model_name="essay",
            name="awaits_choice",
            field=models.BooleanField(default=False, help_text="It is later than what counts."),
        ),
        migrations.AddField(
            model_name="essay",
            name="chosen_at",
            field=models.DateTimeField(help_text="When staff chose it to count.", null=True),
        ),
        migrations.AddField(
            model_name="essay",
            name="group_name",
            field=models.CharField(blank=True, help_text="Of those who wrote it.", max_length=200),
        ),
        migrations.AddField(
            model_name="essay",
            name="outdated",
            field=models.BooleanField(default=False, help_text="Its author sees an older mark."),
        ),
        migrations.AddField(
            model_name="essay",
            name="partners",
            field=models.ManyToManyField(related_name="group_essays", to="grading.student"),
        ),
        migrations.AddField(
            model_name="essay",
            name="passed_over",
            field=models.BooleanField(default=False, help_text="Staff chose another attempt."),
        ),
        migrations.AddField(
            model_name="release",
            name="partner",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="grading.student",
            ),
        ),
        migrations.AddField(
            model_name="release",
            name="token",
            field=models.CharField(
                blank=True, help_text="Of a bulk release's preview.", max_length=64
            ),
        ),
        migrations.AlterField(
            model_name="essay",
            name="counts",
            field=models.BooleanField(default=False, help_text="For at least one of its authors."),
        ),
        migrations.AddIndex(
            model_name="essay",
            index=models.Index(
                condition=models.Q(("outdated", True)), fields=["assignment"], name="outdated"
            ),
        ),
        migrations.AddIndex(
            model_name="essay",
            index=models.Index(
                condition=models.Q(("awaits_choice", True)),
                fields=["assignment"],
                name="awaits_choice",
            ),
        ),
    ]
