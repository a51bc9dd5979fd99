from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("grading", "0027_due_dates_of_revisions"),
    ]

    operations = [
        migrations.AddField(
            model_name="job",
            name="goal",
            field=models.CharField(
                blank=True, help_text="What upkeep wanted of it.", max_length=64
            ),
        ),
    ]
