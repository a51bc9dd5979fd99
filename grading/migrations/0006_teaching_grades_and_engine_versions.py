from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("grading", "0005_private_by_default"),
    ]

    operations = [
        migrations.AddField(
            model_name="assignment",
            name="save_key",
            field=models.CharField(
                blank=True,
                help_text="Of the form that last saved it, to know a repeat.",
                max_length=64,
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="totals_by_percent",
            field=models.BooleanField(
                default=False, help_text="The total is a percentage, which becomes a letter."
            ),
        ),
        migrations.AddField(
            model_name="grade",
            name="carried",
            field=models.CharField(
                blank=True,
                choices=[("converted", "Converted"), ("unfinished", "Unfinished")],
                max_length=16,
            ),
        ),
        migrations.AddField(
            model_name="grade",
            name="teaches",
            field=models.BooleanField(default=True, help_text="The model learns from it."),
        ),
        migrations.AddField(
            model_name="guide",
            name="engine_version",
            field=models.PositiveIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="modelversion",
            name="engine_version",
            field=models.PositiveIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="modelversion",
            name="sources_digest",
            field=models.CharField(blank=True, help_text="Of what it follows.", max_length=64),
        ),
        migrations.AlterField(
            model_name="modelversion",
            name="inputs_digest",
            field=models.CharField(help_text="Also of the ungraded essays.", max_length=64),
        ),
    ]
