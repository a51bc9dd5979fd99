"""Text of several lines."""

from typing import Any

from django import forms


class LinesField(forms.CharField):
    """A browser counts a line break as one character but sends two, so they are made one again."""

    widget = forms.Textarea

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")
