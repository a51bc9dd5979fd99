"""The editor, and a request for a review."""

from typing import Any

from django import forms

from grading.forms.text import LinesField
from grading.services.essays import review_requests
from grading.services.essays.drafts import Version
from lsa_core import limits
from lsa_core.files.documents.reading import SUFFIXES

REVISION = r"\A[\w-]{1,48}:[0-9]{1,9}\Z"


class EssayField(LinesField):
    def to_python(self, value: Any) -> str:
        # PostgreSQL cannot store a NUL.
        return super().to_python(value).replace("\0", "")


class DraftForm(forms.Form):
    text = EssayField(
        required=False,
        strip=False,
        # A browser that restored an older text on reload would put it over the saved draft.
        widget=forms.Textarea({"class": "essay", "autocomplete": "off", "dir": "auto"}),
    )
    base = forms.RegexField(REVISION, widget=forms.HiddenInput({"autocomplete": "off"}))
    revision = forms.RegexField(REVISION, widget=forms.HiddenInput)
    # On a shared computer, someone else may have signed in since the page was opened.
    writer = forms.IntegerField(widget=forms.HiddenInput)

    @property
    def version(self) -> Version:
        return Version(self.cleaned_data["text"], self.cleaned_data["revision"])


class EditorForm(DraftForm):
    file = forms.FileField(
        required=False,
        allow_empty_file=True,
        max_length=255,
        help_text=(
            f"Word, PDF, ODT, RTF, HTML or text, up to {limits.ESSAY_BYTES // limits.MEGABYTE} MB. "
            "You will see the text that was read before you submit it."
        ),
        widget=forms.FileInput({"accept": ",".join(SUFFIXES), "data-submit-on-change": True}),
    )
    # The page has shown that the essay is outside the word limits.
    warned = forms.BooleanField(required=False, widget=forms.HiddenInput)


class ReviewRequestForm(forms.Form):
    reason = LinesField(
        label="What would you like them to look at?",
        max_length=review_requests.LONGEST_REASON,
        widget=forms.Textarea({"rows": 4}),
        error_messages={"required": "Say what you would like a person to look at."},
    )
