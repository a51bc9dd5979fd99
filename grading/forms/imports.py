"""Uploading essays, and correcting how they were read."""

from collections.abc import Sequence
from typing import Any

from django import forms

from grading.services.imports.planning import Sheet
from lsa_core.files.tables.columns import Columns, trait_role
from lsa_core.files.tables.headers import ColumnRole

ROLE_LABELS: dict[str, str] = {
    ColumnRole.ESSAY: "Essay",
    ColumnRole.GRADE: "Grade",
    ColumnRole.SECOND_GRADE: "Second grade",
    ColumnRole.ID: "Student id",
    ColumnRole.NAME: "Name",
    ColumnRole.GROUP: "Group",
    ColumnRole.FILE: "File name",
    ColumnRole.FIRST_NAME: "First name",
    ColumnRole.LAST_NAME: "Last name",
    ColumnRole.EMAIL: "Email",
    ColumnRole.LATE: "Late",
    ColumnRole.ATTEMPT: "Attempt",
}
ALWAYS_SHOWN = (
    ColumnRole.ESSAY,
    ColumnRole.GRADE,
    ColumnRole.SECOND_GRADE,
    ColumnRole.ID,
    ColumnRole.NAME,
    ColumnRole.GROUP,
)


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    """Empty files are let through, to be reported beside the rest."""

    widget = FilesInput

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_empty_file=True, **options)

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        clean_one = super().clean
        return [clean_one(file, initial) for file in data or [None]]


class PurposeForm(forms.Form):
    examples = forms.TypedChoiceField(
        label="Whose essays are these?",
        choices=[
            ("no", "This class's work, to grade, review and export"),
            ("yes", "Examples from another class, only to train the model"),
        ],
        coerce=lambda answer: answer == "yes",
        initial="no",
        widget=forms.RadioSelect,
    )


class UploadForm(PurposeForm):
    files = FilesField(label="Drop files here, or choose them")  # type: ignore[assignment]


class ExamUploadForm(forms.Form):
    files = FilesField(label="Drop the file here, or choose it")  # type: ignore[assignment]


def column_field(label: str, header: Sequence[str], initial: int | None) -> forms.Field:
    return forms.TypedChoiceField(
        label=label,
        choices=[("", "None"), *((i, text[:60]) for i, text in enumerate(header))],
        coerce=int,
        empty_value=None,
        required=False,
        initial=initial,
    )


class ColumnsForm(forms.Form):
    """Which column of one table holds what."""

    use = forms.BooleanField(label="Read this table", required=False)

    def __init__(self, sheet: Sheet, traits: Sequence[str], data: Any, prefix: str) -> None:
        super().__init__(data, prefix=prefix, initial={"use": sheet.columns is not None})
        self.sheet = sheet
        labels = ROLE_LABELS | {trait_role(name): name for name in traits}
        self.roles = {f"role{number}": role for number, role in enumerate(labels)}
        for name, role in self.roles.items():
            chosen = sheet.columns.get(role) if sheet.columns else None
            self.fields[name] = column_field(labels[role], sheet.table.header, chosen)

    def main_fields(self) -> list[forms.BoundField]:
        return [self[name] for name, role in self.roles.items() if self._is_main(role)]

    def other_fields(self) -> list[forms.BoundField]:
        return [self[name] for name, role in self.roles.items() if not self._is_main(role)]

    def doubts(self) -> list[tuple[str, list[str]]]:
        header = self.sheet.table.header
        return [(role, [header[i] for i in found]) for role, found in self.sheet.rivals.items()]

    def columns(self) -> Columns | None:
        chosen = {str(role): self.cleaned_data[name] for name, role in self.roles.items()}
        if not self.cleaned_data["use"]:
            return None
        columns = {role: index for role, index in chosen.items() if index is not None}
        return self.sheet.guessed if self.sheet.columns is None else columns

    def _is_main(self, role: str) -> bool:
        return role in ALWAYS_SHOWN or role not in ROLE_LABELS or role in (self.sheet.columns or ())
