from django import forms


class ErasureSearchForm(forms.Form):
    q = forms.CharField(
        label="Name, id or title", required=False, widget=forms.SearchInput, label_suffix=""
    )


class ConfirmationForm(forms.Form):
    word = forms.RegexField(
        r"(?i)^erase$",
        strip=True,
        label="Type “erase” to go ahead",
        error_messages={"invalid": "Type the word “erase”."},
        widget=forms.TextInput({"autocomplete": "off"}),
    )
