"""An invitation to revise."""

from typing import Any

from django import forms

from grading.forms.assignments import DueField
from grading.forms.review import GradeField
from lsa_core.scale import Scale


class RevisionInvitationForm(forms.Form):
    due_at = DueField(label="Revised drafts are due", help_text="Leave it empty for no due date.")

    def __init__(self, data: Any, scale: Scale | None, revised: int = 0, **options: Any) -> None:
        """Without a `scale` it is for one essay, so nobody is to be picked out."""
        super().__init__(data, **options)
        if scale is None:
            return
        self.fields["up_to"] = GradeField(
            scale,
            label="Only those with a mark of at most",
            required=False,
            help_text=f"On the scale of {scale}. Leave it empty for everyone.",
        )
        if revised:
            label = f"Also the {revised} who handed in a revised draft before"
            self.fields["again"] = forms.BooleanField(label=label, required=False)
