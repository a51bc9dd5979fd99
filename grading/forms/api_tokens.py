from django import forms


class TokenForm(forms.Form):
    name = forms.CharField(
        label="What is it for?", max_length=100, help_text="A name, to tell your tokens apart."
    )
