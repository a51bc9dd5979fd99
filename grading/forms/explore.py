from django import forms

from grading.forms.text import LinesField

# Enough for an essay at its limit.
LONGEST_TEXT = 500_000


class SearchForm(forms.Form):
    q = forms.CharField(
        label="What are you looking for?",
        max_length=1000,
        widget=forms.TextInput({"type": "search"}),
    )


class WordForm(forms.Form):
    word = forms.CharField(
        label="A word or short phrase", max_length=60, widget=forms.TextInput({"type": "search"})
    )


class CompareForm(forms.Form):
    first = LinesField(
        label="First text", max_length=LONGEST_TEXT, widget=forms.Textarea({"rows": 8})
    )
    second = LinesField(
        label="Second text", max_length=LONGEST_TEXT, widget=forms.Textarea({"rows": 8})
    )
