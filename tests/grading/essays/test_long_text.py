import pkgutil
from importlib import import_module

import pytest
from django import forms

import grading.forms
from grading.forms.review import GradeForm
from grading.forms.student import ReviewRequestForm
from tests.grading.factories import make_assignment, make_essay


def declared_fields():
    for module in pkgutil.iter_modules(grading.forms.__path__, "grading.forms."):
        for form in vars(import_module(module.name)).values():
            yield from getattr(form, "base_fields", {}).values()


@pytest.mark.django_db
def test_a_line_break_counts_once_against_every_limit():
    essay = make_essay(make_assignment())
    essay.requests.create(reason="Please look again.")
    grading_form = GradeForm(essay)
    limited = [
        field
        for field in (*declared_fields(), *grading_form.fields.values())
        if isinstance(field.widget, forms.Textarea) and field.max_length
    ]
    assert ReviewRequestForm.base_fields["reason"] in limited
    for field in limited:
        sent = "a\r\nb\r\n".ljust(field.max_length + 2, "c")
        assert len(field.clean(sent)) == field.max_length
        with pytest.raises(forms.ValidationError, match="at most"):
            field.clean(sent + "c")
