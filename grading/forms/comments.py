"""Comments on an essay's words, and saved ones."""

from typing import Any

from django import forms
from django.db import models

from grading import access
from grading.forms.text import LinesField
from grading.models import Assignment, Course, SavedComment, User
from grading.models.comments import LONGEST_COMMENT, LONGEST_KEY
from grading.services.marks.comments import bank


class CommentForm(forms.Form):
    """What the marking page sends. Its places are in the text as staff are shown it."""

    key = forms.CharField(max_length=LONGEST_KEY)
    remove = forms.BooleanField(required=False)
    # It is about a suggestion's dismissal, which `remove` undoes.
    dismiss = forms.BooleanField(required=False)
    start = forms.IntegerField(required=False, min_value=0)
    end = forms.IntegerField(required=False, min_value=0)
    quote = forms.CharField(required=False, strip=False)
    text = LinesField(required=False)
    was = LinesField(required=False)
    saved = forms.IntegerField(required=False)
    keep = forms.BooleanField(required=False)
    row = forms.IntegerField(required=False)


class Rewording(models.TextChoices):
    HERE = "here", "Change it where it was given in this assignment"
    COURSE = "course", "Change it wherever it was given in the course"
    NOWHERE = "nowhere", "Leave it as it is where it was given"


class SavedCommentForm(forms.Form):
    text = LinesField(
        label="Comment",
        max_length=LONGEST_COMMENT,
        widget=forms.Textarea({"rows": 3, "dir": "auto"}),
    )
    criterion = forms.TypedChoiceField(required=False, coerce=int, empty_value=None)
    shared = forms.BooleanField(
        required=False, initial=True, label="Share it with the course's other staff"
    )
    rewording = forms.ChoiceField(
        label="If the words change",
        choices=Rewording,
        initial=Rewording.HERE,
        widget=forms.RadioSelect,
        help_text="A student who already has it sees the change when you release again.",
    )

    def __init__(
        self, assignment: Assignment, user: User, data: Any, saved: SavedComment | None = None
    ) -> None:
        super().__init__(data)
        self.assignment = assignment
        traits = list(assignment.traits.all())
        if saved:
            criterion = saved.criterion_among(traits) or saved.criterion
            traits += [criterion] if criterion and criterion not in traits else []
            self.initial = {"text": saved.text, "shared": saved.shared}
            self.initial["criterion"] = criterion and criterion.pk
            self.fields["shared"].disabled = saved.owner_id != user.pk
        self.traits = {trait.pk: trait for trait in traits}
        self.fields["criterion"].choices = [("", "None"), *self.traits.items()]  # type: ignore[attr-defined]
        if not traits:
            del self.fields["criterion"]
        if not (saved and (saved.uses.exists() or bank.given_with_grades(saved, user).exists())):
            del self.fields["rewording"]

    def settings(self) -> dict[str, Any]:
        given = self.cleaned_data
        criterion = self.traits.get(given.get("criterion", 0))
        return {"text": given["text"], "criterion": criterion, "shared": given["shared"]}

    def reword_in(self) -> list[Assignment]:
        chosen = self.cleaned_data.get("rewording")
        if chosen == Rewording.COURSE:
            return list(self.assignment.course.assignments.all())
        return [self.assignment] if chosen == Rewording.HERE else []


class BringingForm(forms.Form):
    course = forms.ModelChoiceField(
        Course.objects.none(), label="From the course", empty_label=None
    )

    def __init__(self, assignment: Assignment, user: User, data: Any) -> None:
        super().__init__(data)
        usable = access.saved_comments_usable_by(user).exclude(course=assignment.course_id)
        self.courses = access.courses_staffed_by(user).filter(pk__in=usable.values("course"))
        field: Any = self.fields["course"]
        field.queryset = self.courses.order_by("-pk")
        field.label_from_instance = lambda course: course.title_and_term
