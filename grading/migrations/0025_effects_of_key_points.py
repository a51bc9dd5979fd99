from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("grading", "0024_invitations_to_revise")]

    operations = [
        migrations.AddField(
            model_name="assessment",
            name="key_points",
            field=models.JSONField(
                default=dict, help_text="By point's key: its part of the content."
            ),
        ),
    ]
