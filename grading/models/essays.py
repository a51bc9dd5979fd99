"""Essays, and what their authors do with them."""

from collections.abc import Iterable

from django.db import models
from django.urls import reverse
from django.utils import timezone

from grading.models.assignments import Assignment
from grading.models.files import stored_name
from grading.models.people import Student, User


class State(models.TextChoices):
    HELD = "held", "Held"
    REQUESTED = "requested", "Review requested"
    WAITING = "waiting", "Not scored"
    SCORED = "scored", "Scored"
    GRADED = "graded", "Graded"
    RELEASED = "released", "Released"
    EXCUSED = "excused", "Excused"


class Essay(models.Model):
    """One attempt by a student of the class or, with no student, an example from elsewhere.

    A group's essay has one member as its `student` and the others as its `partners`.
    An attempt at an exam is called a script, and the answer to each question is an essay too.
    The text and the file never change, but a script's text follows its exam's questions.
    """

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="essays")
    student = models.ForeignKey(Student, models.CASCADE, null=True, related_name="essays")
    partners = models.ManyToManyField(Student, related_name="group_essays")
    script = models.ForeignKey("self", models.CASCADE, null=True, related_name="answers")
    group_name = models.CharField(max_length=200, blank=True, help_text="Of those who wrote it.")
    # Set on a group's essay that one of its members submitted here.
    submitted_by = models.ForeignKey(Student, models.SET_NULL, null=True, related_name="+")
    # Set on an example that was copied from a class, so that erasing its author reaches it.
    # Their line of the class list must therefore last as long as the copy does.
    original_author = models.ForeignKey(
        Student, models.RESTRICT, null=True, related_name="copied_essays"
    )
    source = models.ForeignKey("Import", models.SET_NULL, null=True, related_name="essays")
    external_id = models.CharField(max_length=255, blank=True, help_text="As its file gave it.")
    group = models.CharField(max_length=200, blank=True, help_text="For the fairness report.")
    attempt = models.PositiveIntegerField(default=1)
    chosen_at = models.DateTimeField(null=True, help_text="When staff chose it to count.")
    passed_over = models.BooleanField(default=False, help_text="Staff chose another attempt.")
    invited = models.BooleanField(default=False, help_text="Staff asked for a revised draft of it.")
    revise_by = models.DateTimeField(null=True, help_text="When that draft is due.")
    invited_alone = models.BooleanField(default=False, help_text="That date is not the class's.")
    is_revision = models.BooleanField(default=False, help_text="It answers an invitation.")
    revision_due_at = models.DateTimeField(null=True, help_text="A revision's own due date.")
    submitted_at = models.DateTimeField(default=timezone.now)
    dated = models.BooleanField(default=True, help_text="False if only its upload's time is known.")
    marked_late = models.BooleanField(default=False, help_text="By the platform it came from.")
    submission_key = models.CharField(
        max_length=100, blank=True, help_text="Makes a repeated request store one essay."
    )
    word_count = models.PositiveIntegerField(default=0)
    digest = models.CharField(max_length=64, help_text="SHA-256 of the text.")
    problem = models.CharField(max_length=1000, blank=True, help_text="Why it has no score.")
    grader = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

    # What the scoring job still owes this essay.
    needs_copy_check = models.BooleanField(default=False)
    needs_feedback = models.BooleanField(default=False)
    needs_score = models.BooleanField(default=False)
    scoring_tries = models.PositiveSmallIntegerField(default=0)

    assessment = models.ForeignKey("Assessment", models.SET_NULL, null=True, related_name="+")

    # Derived from other tables by `essay_state`, so that lists need not join them.
    grade = models.ForeignKey("Grade", models.SET_NULL, null=True, related_name="+")
    release = models.ForeignKey("Release", models.SET_NULL, null=True, related_name="+")
    counts = models.BooleanField(default=False, help_text="For at least one of its authors.")
    listed = models.BooleanField(default=False, help_text="It counts, or awaits a review.")
    state = models.CharField(max_length=16, choices=State, default=State.WAITING)
    held = models.BooleanField(default=False, help_text="Its score must not be used.")
    blind = models.BooleanField(default=False, help_text="Staff must grade it without its score.")
    late = models.BooleanField(default=False)
    outdated = models.BooleanField(default=False, help_text="Its author sees an older mark.")
    awaits_choice = models.BooleanField(default=False, help_text="It is later than what counts.")
    mark = models.FloatField(null=True, help_text="Its grade, or else a score that may be used.")
    urgency = models.FloatField(default=0, help_text="Orders the review queue, highest first.")

    file = models.FileField(upload_to=stored_name, blank=True)
    file_name = models.CharField(max_length=255, blank=True)
    file_digest = models.CharField(max_length=64, blank=True, help_text="Tells a corrected file.")
    read_in_part = models.BooleanField(default=False, help_text="Its `problem` says which part.")
    text = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["assignment", "student", "submission_key"],
                condition=~models.Q(submission_key=""),
                name="submitted_once",
            )
        ]
        indexes = [
            models.Index(
                fields=["assignment", "state", "mark", "listed"],
                condition=models.Q(listed=True),
                name="essay_tally",
            ),
            models.Index(
                fields=["assignment", "-urgency", "id"],
                condition=models.Q(listed=True),
                name="essay_queue",
            ),
            models.Index(
                fields=["assignment", "digest"],
                condition=models.Q(counts=True),
                name="essay_sample",
            ),
            # All that a release's preview reads, which spares it the essays' long rows.
            models.Index(
                fields=[
                    *("assignment", "id", "state", "blind", "needs_copy_check"),
                    *("grade", "release", "assessment", "counts", "student", "attempt"),
                ],
                condition=models.Q(counts=True),
                name="essay_preview",
            ),
            models.Index(
                fields=["assignment", "state", "grader"],
                condition=models.Q(listed=True, grader__isnull=False),
                name="essay_shared_out",
            ),
            models.Index(
                fields=["assignment", "release"],
                condition=models.Q(release__isnull=False),
                name="essay_released",
            ),
            # Without `attempt`, SQLite looks for a graded earlier draft among all graded essays.
            models.Index(
                fields=["assignment", "student", "attempt", "counts"], name="essay_author"
            ),
            models.Index(fields=["assignment", "grade"], name="essay_graded"),
            *(
                models.Index(fields=["assignment"], condition=models.Q(**{flag: True}), name=flag)
                for flag in ("outdated", "awaits_choice")
            ),
            *(
                models.Index(fields=["assignment"], condition=models.Q(**{need: True}), name=need)
                for need in ("needs_copy_check", "needs_feedback", "needs_score")
            ),
        ]

    def __str__(self) -> str:
        return f"Essay {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("review", args=[self.pk])

    def authors(self) -> list[Student]:
        return [self.student, *self.partners.all()] if self.student else []

    def has_words_of(self, other: "Essay") -> bool:
        """Unknown, and so false, if any of either could not be read."""
        return self.digest == other.digest and not (self.problem or other.problem)

    def open_request(self) -> "ReviewRequest | None":
        return next((asked for asked in self.requests.all() if asked.closed_at is None), None)

    @property
    def author_key(self) -> str:
        """The same for all attempts of one student, so that none is evidence for another."""
        return f"student {self.student_id}" if self.student_id else f"essay {self.pk}"


def written_by(students: Iterable[Student | int]) -> models.Q:
    """Selects the essays of these students, whether written alone or in a group."""
    # Joined by OR, these would make the database read every essay of the class.
    own = Essay.objects.filter(student__in=students).values("pk")
    shared = Essay.partners.through.objects.filter(student__in=students).values("essay")
    return models.Q(pk__in=own.union(shared))


def attempts_of(
    students: Iterable[Student | int], assignment_ids: Iterable[int]
) -> models.QuerySet[Essay]:
    """Found from the students' side, so that a class's size does not slow each student's pages."""
    # The sum rules out the assignment's index. PostgreSQL would choose that, and read every essay
    # of the class, for as long as its statistics predate the deadline.
    essays = Essay.objects.filter(written_by(students)).alias(set_for=models.F("assignment") + 0)
    return essays.filter(set_for__in=assignment_ids)


class Draft(models.Model):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="drafts")
    student = models.ForeignKey(Student, models.CASCADE, related_name="drafts")
    saved_at = models.DateTimeField(auto_now=True)
    revision = models.CharField(max_length=64, help_text="Which window saved it, and which edit.")
    file = models.FileField(upload_to=stored_name, blank=True)
    file_name = models.CharField(max_length=255, blank=True)
    file_text = models.TextField(blank=True, help_text="Read from the file, to be checked.")
    file_unread = models.TextField(blank=True, help_text="What of the file could not be read.")
    text = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["assignment", "student"], name="one_draft")]


class ReviewRequest(models.Model):
    """A student's request for a person's grade. Only a grade with a reply closes it."""

    essay = models.ForeignKey(Essay, models.CASCADE, related_name="requests")
    reason = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
    reply = models.TextField(blank=True)
    closed_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    closed_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["essay"], condition=models.Q(closed_at=None), name="one_open_request"
            )
        ]
