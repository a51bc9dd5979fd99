"""What the engine makes: models, and their findings about essays."""

from django.db import models

from grading.models.assignments import Assignment
from grading.models.essays import Essay
from grading.models.files import stored_name

# The overall grade's key in `Assessment.gains`. The criteria's are numbers.
OVERALL = "overall"


class ModelVersion(models.Model):
    class Verdict(models.TextChoices):
        READY = "ready", "Ready"
        UNPROVEN = "unproven", "Unproven"
        NOT_USABLE = "not_usable", "Not usable"

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    file = models.FileField(upload_to=stored_name)
    # While it is in use, these three follow every grade that is given blind.
    verdict = models.CharField(max_length=16, choices=Verdict)
    more = models.PositiveIntegerField(default=0, help_text="Blind grades that the verdict wants.")
    evidence = models.JSONField(default=dict, help_text="The figures behind the verdict.")
    qwk = models.FloatField(null=True, help_text="From its report, once it has one.")
    graded_count = models.PositiveIntegerField()
    settings = models.JSONField(help_text="The assignment's settings that shaped it.")
    engine_version = models.PositiveIntegerField(default=1)
    sources_digest = models.CharField(max_length=64, blank=True, help_text="Of what it follows.")
    inputs_digest = models.CharField(max_length=64, help_text="Also of the ungraded essays.")
    inputs_read_at = models.DateTimeField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["assignment", "number"], name="one_number")]

    def __str__(self) -> str:
        return f"Version {self.number}"

    @property
    def is_measured(self) -> bool:
        """A small class's model starts to suggest grades a moment before it has its report."""
        return self.qwk is not None


class ModelDetail(models.Model):
    """The parts of a version that grow with the class, kept apart from what every page reads."""

    version = models.OneToOneField(
        ModelVersion, models.CASCADE, primary_key=True, related_name="detail"
    )
    report = models.JSONField(default=dict)
    essay_ids = models.JSONField(help_text="The graded essays, in the model's order.")
    grades = models.JSONField(help_text="Their grades as it learned them.")
    ungraded_ids = models.JSONField(help_text="The other essays that built its space.")
    domain_text_ids = models.JSONField()
    map = models.JSONField(default=list, help_text="For some or all essays: id, x and y, 0 to 1.")
    would_change = models.JSONField(
        default=dict, help_text="By essay id, its score where a released score differs."
    )
    class_scores = models.JSONField(default=list, help_text="Of all its essays, in no order.")
    out_of_line = models.JSONField(
        default=list, help_text="Worst first, each: essay_id, trait, grade, score and like."
    )


class Assessment(models.Model):
    """What one model version made of one essay."""

    essay = models.ForeignKey(Essay, models.CASCADE, related_name="assessments")
    model = models.ForeignKey(ModelVersion, models.SET_NULL, null=True, related_name="assessments")
    model_number = models.PositiveIntegerField()
    score = models.FloatField()
    low = models.FloatField()
    high = models.FloatField()
    classic = models.FloatField()
    doubt = models.FloatField()
    held = models.BooleanField()
    learned_from = models.BooleanField(default=False, help_text="The model knew its grade.")
    created_at = models.DateTimeField(auto_now_add=True)
    traits = models.JSONField(default=dict, help_text="By trait key: score, low and high.")
    flags = models.JSONField(default=list, help_text="Each: reason, message, start, end, holds.")
    neighbours = models.JSONField(default=list, help_text="Each: essay_id, cosine, grade.")
    neighbour_score = models.FloatField(null=True)
    explanation = models.JSONField(default=dict)
    classic_explanation = models.JSONField(default=dict)
    key_points = models.JSONField(
        default=dict, help_text="By point's key: its part of the content."
    )
    gains = models.JSONField(
        default=dict, help_text="By earlier draft, then criterion: how much higher this one scores."
    )

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["essay", "model"], name="assessed_once")]
        indexes = [models.Index(fields=["model", "learned_from"], name="assessment_taught")]


class Fingerprint(models.Model):
    essay = models.OneToOneField(Essay, models.CASCADE, primary_key=True)
    data = models.BinaryField()


class NearCopy(models.Model):
    """Two classmates' essays that share much of their wording. Both are held."""

    first = models.ForeignKey(Essay, models.CASCADE, related_name="copies_as_first")
    second = models.ForeignKey(Essay, models.CASCADE, related_name="copies_as_second")
    share = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["first", "second"], name="one_pair")]


class Guide(models.Model):
    """The space that an assignment's feedback comes from. It needs no grades."""

    assignment = models.OneToOneField(Assignment, models.CASCADE, related_name="guide")
    file = models.FileField(upload_to=stored_name)
    engine_version = models.PositiveIntegerField(default=1)
    inputs_digest = models.CharField(max_length=64)


class CourseSpace(models.Model):
    """What the Explore page searches. It has no file if the texts are too few to make a space."""

    course = models.ForeignKey("Course", models.CASCADE, related_name="spaces")
    with_essays = models.BooleanField(help_text="For staff. Students' has the domain texts alone.")
    file = models.FileField(upload_to=stored_name, blank=True)
    inputs_digest = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "with_essays"], name="one_space")]


class Feedback(models.Model):
    essay = models.OneToOneField(Essay, models.CASCADE, primary_key=True, related_name="feedback")
    data = models.JSONField(help_text="The engine's feedback: coverage, breaks and readings.")
