import re
from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password
from django.db.models import Q, QuerySet

from grading import time_zones
from grading.models import User
from grading.services.people import accounts

USERNAME_LENGTH = 150


def _username_field(help_text: str = "") -> forms.CharField:
    attributes = {"autocomplete": "username", "autocapitalize": "none", "spellcheck": "false"}
    return forms.CharField(
        label="Email address or username",
        help_text=help_text,
        max_length=USERNAME_LENGTH,
        widget=forms.TextInput(attributes),
    )


def _password_field(label: str, autocomplete: str, help_text: str = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(label=label, help_text=help_text, strip=False, widget=widget)


def _name_field() -> forms.CharField:
    widget = forms.TextInput({"autocomplete": "name"})
    return forms.CharField(label="Full name", max_length=200, widget=widget)


class SignInForm(forms.Form):
    username = _username_field()
    password = _password_field("Password", "current-password")


class NewPasswordForm(forms.Form):
    password = _password_field(
        "New password", "new-password", "At least 10 characters. A few unrelated words work well."
    )
    password_again = _password_field("The same password again", "new-password")

    def __init__(self, *args: Any, user: User | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user

    def clean_password(self) -> str:
        typed = self.cleaned_data
        owner = self.user or User(username=typed.get("username", ""), name=typed.get("name", ""))
        validate_password(typed["password"], owner)
        return typed["password"]

    def clean_password_again(self) -> str:
        again = self.cleaned_data["password_again"]
        if again != self.cleaned_data.get("password", again):
            raise forms.ValidationError("The two passwords differ. Type them both again.")
        return again


class NewAccountForm(NewPasswordForm):
    name = _name_field()
    username = _username_field("You will sign in with this. No mail is sent to it.")
    field_order = ["name", "username"]

    def clean_username(self) -> str:
        username = accounts.canonical(self.cleaned_data["username"])
        if " " in username or not username.isprintable() or len(username) > USERNAME_LENGTH:
            raise forms.ValidationError("Use an email address, or one word without spaces.")
        return username

    def account(self) -> accounts.NewAccount:
        typed = self.cleaned_data
        return accounts.NewAccount(typed["name"], typed["username"], typed["password"])


class ChangePasswordForm(NewPasswordForm):
    current = _password_field("Current password", "current-password")
    field_order = ["current"]


class ProfileForm(forms.Form):
    name = _name_field()
    time_zone = forms.ChoiceField(
        choices=lambda: [(zone, zone.replace("_", " ")) for zone in sorted(time_zones.names())],
        help_text="Due dates and other times are shown in it.",
    )


class RightsForm(forms.Form):
    can_teach = forms.BooleanField(label="May start courses", required=False)
    administrator = forms.BooleanField(
        required=False,
        help_text="Manages accounts and learning platforms. It opens no course by itself.",
    )
    active = forms.BooleanField(
        label="May sign in", required=False, help_text="Switching this off deletes nothing."
    )


class AccountSearchForm(forms.Form):
    q = forms.CharField(label="Name or address", required=False, widget=forms.SearchInput)

    def matches(self) -> QuerySet[User]:
        if not self.is_valid():
            return User.objects.none()
        if not (text := re.escape(self.cleaned_data["q"])):
            return User.objects.all()
        # SQLite's icontains knows the cases of ASCII letters only.
        return User.objects.filter(
            Q(name__iregex=text) | Q(username__iregex=text) | Q(email__iregex=text)
        )


class AppointmentForm(forms.Form):
    account = forms.ModelChoiceField(User.objects.filter(is_active=True))
