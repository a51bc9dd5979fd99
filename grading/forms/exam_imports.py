"""Correcting how an exam's table was read: whose each row is, and which question each column."""

from typing import Any

from django import forms

from grading.forms.imports import ROLE_LABELS, column_field
from grading.forms.text import LinesField
from grading.services.imports.exam_columns import AnswerColumn, Arrangement
from lsa_core.files.tables.answer_columns import OF_THE_STUDENT
from lsa_core.files.tables.columns import Columns
from lsa_core.files.tables.table import column_letters

# Typing in these changes nothing else on the page, so it need not be drawn again.
ONLY_SAVED = {"data-only-saved": True, "dir": "auto"}


class PartForm(forms.Form):
    """A column that is left out has only the field that brings it in."""

    def __init__(self, data: Any, part: AnswerColumn, arrangement: Arrangement) -> None:
        figures = {"marks": f"{part.marks:.10g}", "step": f"{part.step:.10g}"}
        super().__init__(data, prefix=f"column{part.column}", initial=vars(part) | figures)
        self.part, fields = part, self.fields
        if arrangement.questions:
            named = [(q.pk, f"{q.position}. {q.prompt}"[:70]) for q in arrangement.questions]
            fields["question_id"] = forms.TypedChoiceField(
                label="Answers question",
                choices=[("", "None: leave it out"), *named],
                coerce=int,
                empty_value=None,
                required=False,
            )
        else:
            fields["use"] = forms.BooleanField(required=False)
        if part.use and not arrangement.questions:
            area = forms.Textarea({"rows": 2, **ONLY_SAVED})
            fields["prompt"] = LinesField(label="The question", widget=area, required=False)
            fields["marks"] = forms.FloatField(label="Marks")
            fields["step"] = forms.FloatField(label="In steps of")
        if part.use:
            # Canvas heads each column of marks with a bare number.
            lettered = [
                f"Column {column_letters(at)}: {h}" for at, h in enumerate(arrangement.header)
            ]
            fields["marks_column"] = column_field("Take grades from", lettered, None)
        if part.use and part.unsure_zeros:
            fields["keep_zeros"] = forms.BooleanField(required=False)

    def changes(self) -> dict[str, Any]:
        given = self.cleaned_data
        return {name: given[name] for name in given if given[name] != getattr(self.part, name)}


class ArrangementForm(forms.Form):
    def __init__(self, data: Any, arrangement: Arrangement) -> None:
        super().__init__(data, initial={"title": arrangement.title})
        if not arrangement.questions:
            self.fields["title"] = forms.CharField(
                label="The exam's title", max_length=200, widget=forms.TextInput(ONLY_SAVED)
            )
        for role in OF_THE_STUDENT:
            chosen = arrangement.layout.who.get(role)
            self.fields[role] = column_field(ROLE_LABELS[role], arrangement.header, chosen)
        self.parts = [PartForm(data, part, arrangement) for part in arrangement.parts]

    def is_valid(self) -> bool:
        return all(form.is_valid() for form in self.parts) and super().is_valid()

    def first_error(self) -> str:
        form = next(form for form in (self, *self.parts) if form.errors)
        name, (message, *_) = next(iter(form.errors.items()))
        return f"Your changes were not saved. {form.fields[name].label}: {message}"

    def student_fields(self) -> list[forms.BoundField]:
        return [self[role] for role in OF_THE_STUDENT]

    @property
    def who(self) -> Columns:
        chosen = {str(role): self.cleaned_data[role] for role in OF_THE_STUDENT}
        return {role: column for role, column in chosen.items() if column is not None}

    def choices(self, *, confirmed: bool) -> dict[int, dict[str, Any]]:
        """A guess stays one until a person changes it, or imports with it in view."""
        return {
            form.part.column: form.cleaned_data if confirmed else form.changes()
            for form in self.parts
            if form.part.column not in self.who.values()
        }

    def changes_what_is_read(self, *, skipping: bool) -> bool:
        """Another scale can only add problems, which stop an import unless they are skipped."""
        harmless = {"prompt"} if skipping else {"prompt", "marks", "step"}
        return any(form.changes().keys() - harmless for form in self.parts)
