import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("grading", "0028_goals_of_upkeep"),
    ]

    operations = [
        migrations.AddField(
            model_name="essay",
            name="submitted_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="grading.student",
            ),
        ),
    ]
