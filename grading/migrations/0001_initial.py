import django.contrib.auth.models
import django.contrib.auth.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import grading.models.files


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="Assessment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("model_number", models.PositiveIntegerField()),
                ("score", models.FloatField()),
                ("low", models.FloatField()),
                ("high", models.FloatField()),
                ("classic", models.FloatField()),
                ("doubt", models.FloatField()),
                ("held", models.BooleanField()),
                (
                    "learned_from",
                    models.BooleanField(default=False, help_text="The model knew its grade."),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "traits",
                    models.JSONField(default=dict, help_text="By trait key: score, low and high."),
                ),
                (
                    "flags",
                    models.JSONField(
                        default=list, help_text="Each: reason, message, start, end, holds."
                    ),
                ),
                (
                    "neighbours",
                    models.JSONField(default=list, help_text="Each: essay_id, cosine, grade."),
                ),
                ("neighbour_score", models.FloatField(null=True)),
                ("explanation", models.JSONField(default=dict)),
                ("classic_explanation", models.JSONField(default=dict)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Course",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(max_length=200)),
                ("term", models.CharField(blank=True, max_length=100)),
                ("join_token", models.CharField(blank=True, db_index=True, max_length=64)),
                ("archived", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Essay",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "external_id",
                    models.CharField(blank=True, help_text="As its file gave it.", max_length=255),
                ),
                (
                    "group",
                    models.CharField(
                        blank=True, help_text="For the fairness report.", max_length=200
                    ),
                ),
                ("attempt", models.PositiveIntegerField(default=1)),
                (
                    "chosen",
                    models.BooleanField(
                        default=False, help_text="Staff chose this attempt to count."
                    ),
                ),
                ("submitted_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "dated",
                    models.BooleanField(
                        default=True, help_text="False if only its upload's time is known."
                    ),
                ),
                (
                    "marked_late",
                    models.BooleanField(default=False, help_text="By the platform it came from."),
                ),
                (
                    "submission_key",
                    models.CharField(
                        blank=True,
                        help_text="Makes a repeated request store one essay.",
                        max_length=100,
                    ),
                ),
                ("word_count", models.PositiveIntegerField(default=0)),
                ("digest", models.CharField(help_text="SHA-256 of the text.", max_length=64)),
                (
                    "problem",
                    models.CharField(blank=True, help_text="Why it has no score.", max_length=1000),
                ),
                ("needs_copy_check", models.BooleanField(default=False)),
                ("needs_feedback", models.BooleanField(default=False)),
                ("needs_score", models.BooleanField(default=False)),
                ("scoring_tries", models.PositiveSmallIntegerField(default=0)),
                (
                    "counts",
                    models.BooleanField(
                        default=False, help_text="The class's attempt that counts."
                    ),
                ),
                (
                    "listed",
                    models.BooleanField(default=False, help_text="It counts, or awaits a review."),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("held", "Held"),
                            ("requested", "Review requested"),
                            ("waiting", "Not scored"),
                            ("scored", "Scored"),
                            ("graded", "Graded"),
                            ("released", "Released"),
                            ("excused", "Excused"),
                        ],
                        default="waiting",
                        max_length=16,
                    ),
                ),
                (
                    "held",
                    models.BooleanField(default=False, help_text="Its score must not be used."),
                ),
                (
                    "blind",
                    models.BooleanField(
                        default=False, help_text="Staff must grade it without its score."
                    ),
                ),
                ("late", models.BooleanField(default=False)),
                (
                    "mark",
                    models.FloatField(
                        help_text="Its grade, or else a score that may be used.", null=True
                    ),
                ),
                (
                    "urgency",
                    models.FloatField(
                        default=0, help_text="Orders the review queue, highest first."
                    ),
                ),
                ("file", models.FileField(blank=True, upload_to=grading.models.files.stored_name)),
                ("file_name", models.CharField(blank=True, max_length=255)),
                ("text", models.TextField(blank=True)),
                (
                    "assessment",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="grading.assessment",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                ("queue", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("heard_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="ModelVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("file", models.FileField(upload_to=grading.models.files.stored_name)),
                (
                    "verdict",
                    models.CharField(
                        choices=[
                            ("ready", "Ready"),
                            ("unproven", "Unproven"),
                            ("not_usable", "Not usable"),
                        ],
                        max_length=16,
                    ),
                ),
                ("qwk", models.FloatField()),
                ("graded_count", models.PositiveIntegerField()),
                (
                    "settings",
                    models.JSONField(help_text="The assignment's settings that shaped it."),
                ),
                ("inputs_digest", models.CharField(max_length=64)),
                ("inputs_read_at", models.DateTimeField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "ordering": ["-number"],
            },
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("spent", models.PositiveIntegerField(default=0)),
                ("ends_at", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="User",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                (
                    "last_login",
                    models.DateTimeField(blank=True, null=True, verbose_name="last login"),
                ),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                (
                    "username",
                    models.CharField(
                        error_messages={"unique": "A user with that username already exists."},
                        help_text="Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.",
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                        verbose_name="username",
                    ),
                ),
                (
                    "first_name",
                    models.CharField(blank=True, max_length=150, verbose_name="first name"),
                ),
                (
                    "last_name",
                    models.CharField(blank=True, max_length=150, verbose_name="last name"),
                ),
                (
                    "email",
                    models.EmailField(blank=True, max_length=254, verbose_name="email address"),
                ),
                (
                    "is_staff",
                    models.BooleanField(
                        default=False,
                        help_text="Designates whether the user can log into this admin site.",
                        verbose_name="staff status",
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True,
                        help_text="Designates whether this user should be treated as active. Unselect this instead of deleting accounts.",
                        verbose_name="active",
                    ),
                ),
                (
                    "date_joined",
                    models.DateTimeField(
                        default=django.utils.timezone.now, verbose_name="date joined"
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=200)),
                ("time_zone", models.CharField(blank=True, max_length=64)),
                ("can_teach", models.BooleanField(default=False, help_text="May start courses.")),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
            ],
            options={
                "verbose_name": "user",
                "verbose_name_plural": "users",
                "abstract": False,
            },
            managers=[
                ("objects", django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("used_at", models.DateTimeField(null=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="api_tokens",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="DomainText",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(max_length=255)),
                ("digest", models.CharField(help_text="SHA-256 of the text.", max_length=64)),
                ("word_count", models.PositiveIntegerField(default=0)),
                (
                    "staff_only",
                    models.BooleanField(default=False, help_text="Students see none of it."),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("file", models.FileField(blank=True, upload_to=grading.models.files.stored_name)),
                ("file_name", models.CharField(blank=True, max_length=255)),
                ("text", models.TextField(help_text="A heading is a line that starts with '# '.")),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="domain_texts",
                        to="grading.course",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("scale_low", models.FloatField(default=0)),
                ("scale_high", models.FloatField(default=10)),
                ("scale_step", models.FloatField(default=1)),
                ("scale_labels", models.JSONField(blank=True, default=list)),
                ("title", models.CharField(max_length=200)),
                ("prompt", models.TextField(blank=True)),
                (
                    "language",
                    models.CharField(blank=True, help_text="Detected when empty.", max_length=8),
                ),
                (
                    "method",
                    models.CharField(
                        choices=[("full", "Full"), ("classic", "Classic")],
                        default="full",
                        max_length=16,
                    ),
                ),
                (
                    "overall",
                    models.CharField(
                        choices=[
                            ("graded", "Graded by itself"),
                            ("total", "The weighted total of the traits"),
                        ],
                        default="graded",
                        max_length=16,
                    ),
                ),
                ("mechanics", models.BooleanField(default=True)),
                ("min_words", models.PositiveIntegerField(blank=True, null=True)),
                ("max_words", models.PositiveIntegerField(blank=True, null=True)),
                ("is_open", models.BooleanField(default=True, help_text="Students can submit.")),
                ("due_at", models.DateTimeField(blank=True, null=True)),
                ("accepts_late", models.BooleanField(default=True)),
                (
                    "attempts",
                    models.PositiveIntegerField(blank=True, help_text="Any when empty.", null=True),
                ),
                ("practice", models.BooleanField(default=False)),
                (
                    "label_percents",
                    models.JSONField(blank=True, default=dict, help_text="For gradebooks."),
                ),
                ("hide_names", models.BooleanField(default=False)),
                (
                    "model_pinned",
                    models.BooleanField(
                        default=False,
                        help_text="Staff went back to this version, so new grades do not retrain.",
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="grading.course",
                    ),
                ),
                (
                    "domain_texts",
                    models.ManyToManyField(
                        blank=True, related_name="assignments", to="grading.domaintext"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="DomainTextFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=1000)),
                ("size", models.PositiveBigIntegerField()),
                ("file", models.FileField(blank=True, upload_to=grading.models.files.stored_name)),
                ("staff_only", models.BooleanField(default=False)),
                ("problem", models.TextField(blank=True)),
                ("assignments", models.ManyToManyField(related_name="+", to="grading.assignment")),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="domain_text_files",
                        to="grading.course",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Feedback",
            fields=[
                (
                    "essay",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="feedback",
                        serialize=False,
                        to="grading.essay",
                    ),
                ),
                (
                    "data",
                    models.JSONField(
                        help_text="The engine's feedback: coverage, breaks and readings."
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Fingerprint",
            fields=[
                (
                    "essay",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="grading.essay",
                    ),
                ),
                ("data", models.BinaryField()),
            ],
        ),
        migrations.AddField(
            model_name="essay",
            name="assignment",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="essays",
                to="grading.assignment",
            ),
        ),
        migrations.AddField(
            model_name="essay",
            name="grader",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="assessment",
            name="essay",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="assessments",
                to="grading.essay",
            ),
        ),
        migrations.CreateModel(
            name="Grade",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("value", models.FloatField()),
                ("traits", models.JSONField(blank=True, default=dict)),
                ("comment", models.TextField(blank=True)),
                (
                    "reason",
                    models.CharField(
                        choices=[
                            ("uploaded", "Uploaded"),
                            ("second", "Second grade"),
                            ("picked", "Picked for training"),
                            ("spot_check", "Spot check"),
                            ("review", "Review"),
                            ("request", "Student's request"),
                        ],
                        max_length=16,
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("instructor", "Instructor"),
                            ("assistant", "Assistant"),
                            ("student", "Student"),
                        ],
                        default="instructor",
                        max_length=16,
                    ),
                ),
                ("saw_score", models.BooleanField(default=False)),
                (
                    "score_then",
                    models.FloatField(
                        help_text="The score from a model that had not learned from this essay.",
                        null=True,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("retracted_at", models.DateTimeField(null=True)),
                (
                    "by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "essay",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="grades",
                        to="grading.essay",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddField(
            model_name="essay",
            name="grade",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="grading.grade",
            ),
        ),
        migrations.CreateModel(
            name="Guide",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("file", models.FileField(upload_to=grading.models.files.stored_name)),
                ("inputs_digest", models.CharField(max_length=64)),
                (
                    "assignment",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="guide",
                        to="grading.assignment",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Identity",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("issuer", models.CharField(max_length=255)),
                ("subject", models.CharField(max_length=255)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="identities",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Import",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("title", models.CharField(blank=True, max_length=255)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("reading", "Being read"),
                            ("preview", "Waiting for you"),
                            ("storing", "Being imported"),
                            ("done", "Imported"),
                            ("undoing", "Being undone"),
                            ("undone", "Undone"),
                            ("failed", "Could not be read"),
                        ],
                        default="reading",
                        max_length=16,
                    ),
                ),
                ("error", models.TextField(blank=True)),
                (
                    "examples",
                    models.BooleanField(
                        default=False, help_text="From another class, only to train."
                    ),
                ),
                (
                    "contents",
                    models.FileField(
                        blank=True,
                        help_text="As read, in JSON.",
                        upload_to=grading.models.files.stored_name,
                    ),
                ),
                (
                    "columns",
                    models.JSONField(
                        default=dict, help_text="Chosen, by table; null leaves one out."
                    ),
                ),
                (
                    "authors",
                    models.JSONField(
                        default=dict, help_text="Chosen students, by place; null is new."
                    ),
                ),
                ("left_out", models.JSONField(default=list, help_text="Names of documents.")),
                ("skip_problems", models.BooleanField(default=False)),
                (
                    "outcome",
                    models.JSONField(
                        default=dict, help_text="Counts of what it added and skipped."
                    ),
                ),
                (
                    "new_student_ids",
                    models.JSONField(default=list, help_text="What an undo takes off the list."),
                ),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="imports",
                        to="grading.assignment",
                    ),
                ),
                (
                    "created_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.AddField(
            model_name="grade",
            name="source",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="grades",
                to="grading.import",
            ),
        ),
        migrations.AddField(
            model_name="essay",
            name="source",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="essays",
                to="grading.import",
            ),
        ),
        migrations.CreateModel(
            name="ImportFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=1000)),
                ("size", models.PositiveBigIntegerField()),
                ("file", models.FileField(blank=True, upload_to=grading.models.files.stored_name)),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="files",
                        to="grading.import",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=32)),
                (
                    "subject_id",
                    models.PositiveBigIntegerField(help_text="The row that this kind works on."),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("retrying", "Retrying"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="queued",
                        max_length=16,
                    ),
                ),
                ("stage", models.CharField(blank=True, max_length=200)),
                ("progress", models.FloatField(default=0)),
                ("error", models.TextField(blank=True)),
                ("tries", models.PositiveSmallIntegerField(default=0)),
                (
                    "excused_tries",
                    models.PositiveSmallIntegerField(default=0, help_text="Ended by an outage."),
                ),
                ("run_after", models.DateTimeField(default=django.utils.timezone.now)),
                ("woken_at", models.DateTimeField(null=True)),
                ("lease_until", models.DateTimeField(null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "assignment",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="grading.assignment",
                    ),
                ),
                (
                    "course",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="grading.course",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("instructor", "Instructor"),
                            ("assistant", "Assistant"),
                            ("student", "Student"),
                        ],
                        max_length=16,
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="grading.course",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ModelDetail",
            fields=[
                (
                    "version",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="detail",
                        serialize=False,
                        to="grading.modelversion",
                    ),
                ),
                ("report", models.JSONField()),
                (
                    "essay_ids",
                    models.JSONField(help_text="The graded essays, in the model's order."),
                ),
                ("grades", models.JSONField(help_text="Their grades as it learned them.")),
                (
                    "ungraded_ids",
                    models.JSONField(help_text="The other essays that built its space."),
                ),
                ("domain_text_ids", models.JSONField()),
                (
                    "map",
                    models.JSONField(
                        default=list, help_text="For some or all essays: id, x and y, 0 to 1."
                    ),
                ),
                (
                    "would_change",
                    models.JSONField(
                        default=dict,
                        help_text="By essay id, its score where a released score differs.",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="modelversion",
            name="assignment",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="versions",
                to="grading.assignment",
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="model",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="grading.modelversion",
            ),
        ),
        migrations.AddField(
            model_name="assessment",
            name="model",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="assessments",
                to="grading.modelversion",
            ),
        ),
        migrations.CreateModel(
            name="NearCopy",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("share", models.FloatField()),
                (
                    "first",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="copies_as_first",
                        to="grading.essay",
                    ),
                ),
                (
                    "second",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="copies_as_second",
                        to="grading.essay",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="OneTimeLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                (
                    "purpose",
                    models.CharField(
                        choices=[
                            ("first_administrator", "First Administrator"),
                            ("invitation", "Invitation"),
                            ("reset", "Reset"),
                            ("sign_in", "Sign In"),
                            ("connect", "Connect"),
                        ],
                        max_length=32,
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("instructor", "Instructor"),
                            ("assistant", "Assistant"),
                            ("student", "Student"),
                        ],
                        max_length=16,
                    ),
                ),
                (
                    "invitee",
                    models.CharField(
                        blank=True, help_text="Tells invitations apart.", max_length=200
                    ),
                ),
                ("expires_at", models.DateTimeField()),
                (
                    "course",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to="grading.course",
                    ),
                ),
                (
                    "created_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links_issued",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Pick",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "reason",
                    models.CharField(
                        choices=[
                            ("uploaded", "Uploaded"),
                            ("second", "Second grade"),
                            ("picked", "Picked for training"),
                            ("spot_check", "Spot check"),
                            ("review", "Review"),
                            ("request", "Student's request"),
                        ],
                        max_length=16,
                    ),
                ),
                (
                    "essay",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="picks",
                        to="grading.essay",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Platform",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                (
                    "origins",
                    models.JSONField(
                        help_text="Where it is served: these may frame us and get grades."
                    ),
                ),
                ("issuer", models.CharField(max_length=255)),
                ("client_id", models.CharField(max_length=255)),
                ("deployment_ids", models.JSONField()),
                ("authentication_url", models.CharField(max_length=1000)),
                ("token_url", models.CharField(max_length=1000)),
                ("keys_url", models.CharField(max_length=1000)),
                (
                    "private_key",
                    models.TextField(help_text="Ours, as PEM, for what we send to it."),
                ),
            ],
            options={
                "ordering": ["name", "pk"],
                "constraints": [
                    models.UniqueConstraint(fields=("issuer", "client_id"), name="registered_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="PlatformCourse",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("deployment_id", models.CharField(max_length=255)),
                ("context_id", models.CharField(max_length=255)),
                (
                    "course",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="on_platform",
                        to="grading.course",
                    ),
                ),
                (
                    "platform",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="courses",
                        to="grading.platform",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="GradeColumn",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("url", models.CharField(max_length=1000)),
                ("title", models.CharField(max_length=200)),
                (
                    "problem",
                    models.TextField(blank=True, help_text="Why the last try did not get through."),
                ),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="grade_columns",
                        to="grading.assignment",
                    ),
                ),
                (
                    "platform_course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="columns",
                        to="grading.platformcourse",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Release",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "automatic",
                    models.BooleanField(help_text="The mark is the model's score, not a grade."),
                ),
                ("earned", models.FloatField(help_text="The mark before any penalty.")),
                ("penalty", models.FloatField(default=0)),
                ("value", models.FloatField(help_text="The mark after it.")),
                ("traits", models.JSONField(blank=True, default=dict)),
                ("comment", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("withdrawn_at", models.DateTimeField(null=True)),
                (
                    "assessment",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="grading.assessment",
                    ),
                ),
                (
                    "by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "essay",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="releases",
                        to="grading.essay",
                    ),
                ),
                (
                    "grade",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="grading.grade",
                    ),
                ),
                (
                    "withdrawn_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddField(
            model_name="essay",
            name="release",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="grading.release",
            ),
        ),
        migrations.CreateModel(
            name="ReviewRequest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reason", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("reply", models.TextField(blank=True)),
                ("closed_at", models.DateTimeField(null=True)),
                (
                    "closed_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "essay",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="requests",
                        to="grading.essay",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="ScaleChange",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("scale_low", models.FloatField(default=0)),
                ("scale_high", models.FloatField(default=10)),
                ("scale_step", models.FloatField(default=1)),
                ("scale_labels", models.JSONField(blank=True, default=list)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scale_changes",
                        to="grading.assignment",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="SentGrade",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("percent", models.FloatField(help_text="Empty clears the cell.", null=True)),
                ("confirmed", models.BooleanField(default=False)),
                ("refusal", models.TextField(blank=True)),
                (
                    "submitted_at",
                    models.DateTimeField(
                        help_text="Of the essay that it last accepted.", null=True
                    ),
                ),
                (
                    "column",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sent",
                        to="grading.gradecolumn",
                    ),
                ),
                (
                    "identity",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sent_grades",
                        to="grading.identity",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Student",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=200)),
                ("external_id", models.CharField(blank=True, max_length=200)),
                ("email", models.CharField(blank=True, max_length=254)),
                (
                    "position",
                    models.PositiveIntegerField(
                        blank=True, help_text="In the class list.", null=True
                    ),
                ),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="students",
                        to="grading.course",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="students",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": [models.OrderBy(models.F("position"), nulls_last=True), "name", "pk"],
            },
        ),
        migrations.AddField(
            model_name="essay",
            name="original_author",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="grading.student",
            ),
        ),
        migrations.AddField(
            model_name="essay",
            name="student",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="essays",
                to="grading.student",
            ),
        ),
        migrations.CreateModel(
            name="Draft",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("saved_at", models.DateTimeField(auto_now=True)),
                (
                    "revision",
                    models.CharField(
                        help_text="Which window saved it, and which edit.", max_length=64
                    ),
                ),
                ("file", models.FileField(blank=True, upload_to=grading.models.files.stored_name)),
                ("file_name", models.CharField(blank=True, max_length=255)),
                (
                    "file_text",
                    models.TextField(blank=True, help_text="Read from the file, to be checked."),
                ),
                ("text", models.TextField(blank=True)),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="drafts",
                        to="grading.assignment",
                    ),
                ),
                (
                    "student",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="drafts",
                        to="grading.student",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Adjustment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("due_at", models.DateTimeField(blank=True, null=True)),
                ("extra_attempts", models.PositiveIntegerField(default=0)),
                ("excused", models.BooleanField(default=False)),
                (
                    "penalty",
                    models.FloatField(
                        default=0, help_text="Taken off the mark, in the scale's units."
                    ),
                ),
                ("note", models.CharField(blank=True, help_text="For staff only.", max_length=500)),
                ("changed_at", models.DateTimeField(auto_now=True)),
                (
                    "changed_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="adjustments",
                        to="grading.assignment",
                    ),
                ),
                (
                    "student",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="adjustments",
                        to="grading.student",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Trait",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("scale_low", models.FloatField(default=0)),
                ("scale_high", models.FloatField(default=10)),
                ("scale_step", models.FloatField(default=1)),
                ("scale_labels", models.JSONField(blank=True, default=list)),
                ("name", models.CharField(max_length=100)),
                ("weight", models.FloatField(default=1)),
                (
                    "levels",
                    models.JSONField(
                        blank=True, default=dict, help_text="Descriptions, by grade's label."
                    ),
                ),
                ("position", models.PositiveIntegerField(default=0)),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="traits",
                        to="grading.assignment",
                    ),
                ),
            ],
            options={
                "ordering": ["position", "pk"],
            },
        ),
        migrations.CreateModel(
            name="CourseSpace",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "with_essays",
                    models.BooleanField(
                        help_text="For staff. Students' has the domain texts alone."
                    ),
                ),
                ("file", models.FileField(blank=True, upload_to=grading.models.files.stored_name)),
                ("inputs_digest", models.CharField(max_length=64)),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="spaces",
                        to="grading.course",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("course", "with_essays"), name="one_space")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="identity",
            constraint=models.UniqueConstraint(
                fields=("issuer", "subject"), name="one_account_each"
            ),
        ),
        migrations.AddConstraint(
            model_name="identity",
            constraint=models.UniqueConstraint(fields=("issuer", "user"), name="one_subject_each"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["state", "run_after"], name="job_due"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["kind", "subject_id", "-id"], name="job_latest"),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "queued")),
                fields=("kind", "subject_id"),
                name="one_queued",
            ),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "running")),
                fields=("kind", "subject_id"),
                name="one_running",
            ),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(fields=("course", "user"), name="one_role"),
        ),
        migrations.AddConstraint(
            model_name="modelversion",
            constraint=models.UniqueConstraint(fields=("assignment", "number"), name="one_number"),
        ),
        migrations.AddIndex(
            model_name="assessment",
            index=models.Index(fields=["model", "learned_from"], name="assessment_taught"),
        ),
        migrations.AddConstraint(
            model_name="assessment",
            constraint=models.UniqueConstraint(fields=("essay", "model"), name="assessed_once"),
        ),
        migrations.AddConstraint(
            model_name="nearcopy",
            constraint=models.UniqueConstraint(fields=("first", "second"), name="one_pair"),
        ),
        migrations.AddConstraint(
            model_name="pick",
            constraint=models.UniqueConstraint(fields=("essay", "reason"), name="picked_once"),
        ),
        migrations.AddConstraint(
            model_name="platformcourse",
            constraint=models.UniqueConstraint(
                fields=("platform", "deployment_id", "context_id"), name="one_course_each"
            ),
        ),
        migrations.AddConstraint(
            model_name="gradecolumn",
            constraint=models.UniqueConstraint(
                fields=("platform_course", "url"), name="one_column"
            ),
        ),
        migrations.AddConstraint(
            model_name="reviewrequest",
            constraint=models.UniqueConstraint(
                condition=models.Q(("closed_at", None)), fields=("essay",), name="one_open_request"
            ),
        ),
        migrations.AddConstraint(
            model_name="sentgrade",
            constraint=models.UniqueConstraint(fields=("column", "identity"), name="one_cell"),
        ),
        migrations.AddConstraint(
            model_name="student",
            constraint=models.UniqueConstraint(fields=("course", "user"), name="one_line_each"),
        ),
        migrations.AddIndex(
            model_name="essay",
            index=models.Index(
                condition=models.Q(("listed", True)),
                fields=["assignment", "state", "mark", "listed"],
                name="essay_tally",
            ),
        ),
        migrations.AddIndex(
            model_name="essay",
            index=models.Index(
                condition=models.Q(("listed", True)),
                fields=["assignment", "-urgency", "id"],
                name="essay_queue",
            ),
        ),
        migrations.AddIndex(
            model_name="essay",
            index=models.Index(
                condition=models.Q(("counts", True)),
                fields=["assignment", "digest"],
                name="essay_sample",
            ),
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
                ],
                name="essay_preview",
            ),
        ),
        migrations.AddIndex(
            model_name="essay",
            index=models.Index(
                condition=models.Q(("grader__isnull", False), ("listed", True)),
                fields=["assignment", "state", "grader"],
                name="essay_shared_out",
            ),
        ),
        migrations.AddIndex(
            model_name="essay",
            index=models.Index(
                condition=models.Q(("release__isnull", False)),
                fields=["assignment", "release"],
                name="essay_released",
            ),
        ),
        migrations.AddIndex(
            model_name="essay",
            index=models.Index(fields=["assignment", "student", "counts"], name="essay_author"),
        ),
        migrations.AddIndex(
            model_name="essay",
            index=models.Index(fields=["assignment", "grade"], name="essay_graded"),
        ),
        migrations.AddIndex(
            model_name="essay",
            index=models.Index(
                condition=models.Q(("needs_copy_check", True)),
                fields=["assignment"],
                name="needs_copy_check",
            ),
        ),
        migrations.AddIndex(
            model_name="essay",
            index=models.Index(
                condition=models.Q(("needs_feedback", True)),
                fields=["assignment"],
                name="needs_feedback",
            ),
        ),
        migrations.AddIndex(
            model_name="essay",
            index=models.Index(
                condition=models.Q(("needs_score", True)), fields=["assignment"], name="needs_score"
            ),
        ),
        migrations.AddConstraint(
            model_name="essay",
            constraint=models.UniqueConstraint(
                condition=models.Q(("submission_key", ""), _negated=True),
                fields=("assignment", "student", "submission_key"),
                name="submitted_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="draft",
            constraint=models.UniqueConstraint(fields=("assignment", "student"), name="one_draft"),
        ),
        migrations.AddConstraint(
            model_name="adjustment",
            constraint=models.UniqueConstraint(
                fields=("assignment", "student"), name="one_adjustment"
            ),
        ),
    ]
