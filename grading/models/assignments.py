"""What is asked of a class, and on what scale it is graded."""

from django.db import models
from django.urls import reverse

from grading.models.files import stored_name
from grading.models.people import Course, Student, User
from lsa_core import scale as scales
from lsa_core.scoring import levels as grid


class Scaled(models.Model):
    """A scale as columns. A labelled one stores its labels, lowest first, and counts from 0."""

    scale_low = models.FloatField(default=0)
    scale_high = models.FloatField(default=10)
    scale_step = models.FloatField(default=1)
    scale_labels = models.JSONField(default=list, blank=True)

    class Meta:
        abstract = True

    @property
    def scale(self) -> scales.Scale:
        labels = tuple(self.scale_labels)
        return scales.Scale(self.scale_low, self.scale_high, self.scale_step, labels)

    @scale.setter
    def scale(self, scale: scales.Scale) -> None:
        self.scale_low, self.scale_high, self.scale_step = scale.low, scale.high, scale.step
        self.scale_labels = list(scale.labels)


class DomainText(models.Model):
    course = models.ForeignKey(Course, models.CASCADE, related_name="domain_texts")
    title = models.CharField(max_length=255)
    digest = models.CharField(max_length=64, help_text="SHA-256 of the text.")
    word_count = models.PositiveIntegerField(default=0)
    staff_only = models.BooleanField(default=True, help_text="Students see none of it.")
    created_at = models.DateTimeField(auto_now_add=True)
    file = models.FileField(upload_to=stored_name, blank=True)
    file_name = models.CharField(max_length=255, blank=True)
    text = models.TextField(help_text="A heading is a line that starts with '# '.")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.title


class Assignment(Scaled):
    """An exam is one too. It has the dates, attempts, total, release and gradebook column, and
    each of its `questions` is an assignment with a scale, grades and a model of its own."""

    class Method(models.TextChoices):
        NEURAL = "neural"
        FULL = "full"
        CLASSIC = "classic"

    class Overall(models.TextChoices):
        GRADED = "graded", "Graded by itself"
        TOTAL = "total", "The weighted total of the traits"

    course = models.ForeignKey(Course, models.CASCADE, related_name="assignments")
    is_exam = models.BooleanField(default=False, editable=False)
    exam = models.ForeignKey("self", models.CASCADE, null=True, editable=False, related_name="+")
    position = models.PositiveIntegerField(
        default=0, editable=False, help_text="A question's number in its exam, from 1."
    )
    grader = models.ForeignKey(
        User,
        models.SET_NULL,
        null=True,
        editable=False,
        related_name="+",
        help_text="Of a question.",
    )
    title = models.CharField(max_length=200)
    prompt = models.TextField(blank=True)
    domain_texts = models.ManyToManyField(DomainText, blank=True, related_name="assignments")
    language = models.CharField(max_length=8, blank=True, help_text="Detected when empty.")
    detected_language = models.CharField(max_length=8, blank=True, editable=False)
    method = models.CharField(max_length=16, choices=Method, default=Method.NEURAL)
    overall = models.CharField(max_length=16, choices=Overall, default=Overall.GRADED)
    totals_by_percent = models.BooleanField(
        default=False, help_text="The total is a percentage, which becomes a letter."
    )
    mechanics = models.BooleanField(default=True)
    proofreading = models.BooleanField(default=True, help_text="Corrections are shown.")
    min_words = models.PositiveIntegerField(null=True, blank=True)
    max_words = models.PositiveIntegerField(null=True, blank=True)
    is_open = models.BooleanField(default=True, help_text="Students can submit.")
    due_at = models.DateTimeField(null=True, blank=True)
    accepts_late = models.BooleanField(default=True)
    attempts = models.PositiveIntegerField(null=True, blank=True, help_text="Any when empty.")
    practice = models.BooleanField(default=False)
    label_percents = models.JSONField(default=dict, blank=True, help_text="For gradebooks.")
    hide_names = models.BooleanField(default=False)
    blind_assistants = models.BooleanField(default=False, help_text="They are shown no score.")
    has_key_points = models.BooleanField(
        default=False, editable=False, help_text="Spares the others every query about them."
    )
    model = models.ForeignKey(
        "ModelVersion", models.SET_NULL, null=True, blank=True, related_name="+"
    )
    model_pinned = models.BooleanField(
        default=False, help_text="Staff went back to this version, so new grades do not retrain."
    )
    save_key = models.CharField(
        max_length=64, blank=True, help_text="Of the form that last saved it, to know a repeat."
    )
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("exam" if self.is_exam else "assignment", args=[self.pk])

    @property
    def work_noun(self) -> str:
        """What pages call the thing that a student hands in for it."""
        return "exam" if self.is_exam else "answer" if self.exam_id else "essay"

    @property
    def questions(self) -> models.QuerySet["Assignment"]:
        return Assignment.objects.filter(exam=self).order_by("position", "pk")

    @property
    def whole(self) -> "Assignment":
        """What gives a student their mark: a question's exam, or else the assignment itself."""
        return self.exam or self


class Trait(Scaled):
    """A row of the rubric. Grades, scores and releases hold its values under its `key`."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="traits")
    name = models.CharField(max_length=100)
    weight = models.FloatField(default=1)
    levels = models.JSONField(default=dict, blank=True, help_text="Descriptions, by grade's label.")
    level_names = models.JSONField(
        default=dict, blank=True, help_text="By grade's label. If empty, every grade is a level."
    )
    position = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["position", "pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def key(self) -> str:
        return str(self.pk)

    @property
    def weighting(self) -> str:
        """How it counts in the total, in words. Empty where its points are simply added."""
        if self.weight == 1 or self.assignment.overall != Assignment.Overall.TOTAL:
            return ""
        usual = {0: "not counted in the total", 0.5: "counts half", 2: "counts double"}
        return usual.get(self.weight, f"counts {self.weight:.4g} times")

    def for_engine(self) -> scales.Trait:
        return scales.Trait(self.name, self.scale, self.weight, self.levels, self.level_names)

    @property
    def rubric_levels(self) -> list[grid.Level]:
        return grid.levels_of(self.for_engine())

    def level_at(self, grade: float) -> grid.Level | None:
        return grid.level_at(self.rubric_levels, grade)

    def nearest_level_grade(self, grade: float) -> float:
        return grid.nearest_level_grade(self.rubric_levels, grade)


class ScaleChange(Scaled):
    """The scale that an assignment had until this moment, which older history is read on."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="scale_changes")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]


class Adjustment(models.Model):
    """What differs for one student. It is apart from the grade, and never trains a model."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="adjustments")
    student = models.ForeignKey(Student, models.CASCADE, related_name="adjustments")
    due_at = models.DateTimeField(null=True, blank=True)
    extra_attempts = models.PositiveIntegerField(default=0)
    excused = models.BooleanField(default=False)
    penalty = models.FloatField(default=0, help_text="Taken off the mark, in the scale's units.")
    for_lateness = models.BooleanField(default=False, help_text="The penalty spares on-time work.")
    note = models.CharField(max_length=500, blank=True, help_text="For staff only.")
    changed_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    changed_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["assignment", "student"], name="one_adjustment")
        ]
