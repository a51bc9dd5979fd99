"""Filling a platform's gradebook."""

import base64
import binascii
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from lsa_core import InputError, limits
from lsa_core.files.gradebooks import Gradebook

# It holds other grades, so it is never stored: between steps it travels with the form.
LARGEST_GRADEBOOK = 10 * limits.MEGABYTE


def packed(file: UploadedFile) -> dict[str, str]:
    if (file.size or 0) > LARGEST_GRADEBOOK:
        raise InputError("This file is past the limit of 10 MB for a gradebook.")
    return {"name": file.name or "gradebook.csv", "content": base64.b64encode(file.read()).decode()}


def unpacked(data: str) -> bytes:
    try:
        return base64.b64decode(data.encode(), validate=True)
    except binascii.Error as error:
        raise InputError("The gradebook did not arrive whole. Choose it again.") from error


class FillForm(forms.Form):
    name = forms.CharField(widget=forms.HiddenInput)
    content = forms.CharField(widget=forms.HiddenInput)
    column = forms.TypedChoiceField(
        label="Column to fill",
        coerce=int,
        error_messages={"required": "No column is clearly this assignment's. Choose one."},
        widget=forms.Select({"data-submit-on-change": ""}),
    )
    replace = forms.BooleanField(
        label="Replace grades that are already in the file",
        required=False,
        widget=forms.CheckboxInput({"data-submit-on-change": ""}),
    )
    maximum = forms.FloatField(
        label="Points for full marks",
        help_text="The file does not say.",
        required=False,
        min_value=0.01,
    )

    def __init__(self, book: Gradebook, data: Any) -> None:
        super().__init__(data, label_suffix="")
        self.columns = {column.index: column for column in book.columns}
        titles = [
            (at.index, f"{at.title}, out of {at.maximum:g}" if at.maximum else at.title)
            for at in book.columns
        ]
        self.fields["column"].choices = [("", "Choose a column"), *titles]  # type: ignore[attr-defined]

    def chosen_students(self) -> dict[int, int | None]:
        rows = {name.removeprefix("row_"): value for name, value in self.data.items()}
        return {
            int(row): int(value) if value.isdecimal() else None
            for row, value in rows.items()
            if row.isdecimal()
        }
