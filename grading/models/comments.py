"""What staff write beside an essay's words, and the bank of what they write often."""

from collections.abc import Iterable

from django.db import models
from django.utils import timezone

from grading.models.assignments import Trait
from grading.models.essays import Essay
from grading.models.people import Course, User

LONGEST_COMMENT = 2000
LONGEST_KEY = 64


class SavedComment(models.Model):
    """It belongs to a course, so that each of its assignments has it."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="saved_comments")
    text = models.TextField()
    # In another assignment, it stands for the criterion of the same name.
    criterion = models.ForeignKey(Trait, models.SET_NULL, null=True, related_name="+")
    owner = models.ForeignKey(User, models.SET_NULL, null=True, related_name="saved_comments")
    shared = models.BooleanField(default=True, help_text="With the course's other staff.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text

    def criterion_among(self, traits: Iterable[Trait]) -> Trait | None:
        """Its criterion in the rubric that has these, which may be another assignment's."""
        name = self.criterion.name.casefold() if self.criterion else None
        return next((trait for trait in traits if trait.name.casefold() == name), None)


class Comment(models.Model):
    """Staff's working copy. A student sees only the copy in a `Release`."""

    essay = models.ForeignKey(Essay, models.CASCADE, related_name="comments")
    key = models.CharField(max_length=LONGEST_KEY, help_text="Makes a repeated request store one.")
    start = models.PositiveIntegerField(help_text="In characters of the essay's own text.")
    end = models.PositiveIntegerField()
    text = models.TextField()
    saved = models.ForeignKey(SavedComment, models.SET_NULL, null=True, related_name="uses")
    adapted = models.BooleanField(default=False, help_text="Reworded for this essay alone.")
    teaches = models.BooleanField(default=True, help_text="Not once its saved comment is deleted.")
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    changed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["start", "end", "pk"]
        constraints = [models.UniqueConstraint(fields=["essay", "key"], name="commented_once")]

    def heading(self, traits: Iterable[Trait]) -> str:
        """The criterion that it is about, if its own assignment's rubric has that."""
        criterion = self.saved.criterion_among(traits) if self.saved else None
        return criterion.name if criterion else ""


class DismissedSuggestion(models.Model):
    """A comment was suggested on these words, and refused. No other suggestion is stored."""

    essay = models.ForeignKey(Essay, models.CASCADE, related_name="dismissed_suggestions")
    key = models.CharField(max_length=LONGEST_KEY, help_text="Makes a repeated request store one.")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    saved = models.ForeignKey(SavedComment, models.CASCADE, null=True, related_name="+")
    wording = models.CharField(max_length=64, help_text="A digest of the comment's words.")
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["essay", "key"], name="refused_once")]
