from django import forms

from grading.models import Role

STAFF_ROLES = [
    (Role.ASSISTANT, "Assistant: grades, but cannot change settings or release"),
    (Role.INSTRUCTOR, "Instructor: can do all that you can"),
]


class CourseForm(forms.Form):
    title = forms.CharField(max_length=200, help_text="As your students know it.")
    term = forms.CharField(max_length=100, required=False, help_text="Such as Spring, or Period 3.")


class InvitationForm(forms.Form):
    invitee = forms.CharField(
        label="Who is it for?", max_length=200, help_text="A name, to tell your invitations apart."
    )


class StaffInvitationForm(InvitationForm):
    role = forms.ChoiceField(choices=STAFF_ROLES, initial=Role.ASSISTANT, widget=forms.RadioSelect)


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(
        choices=[(Role.STUDENT, "Student: submits, and sees only their own work"), *STAFF_ROLES],
        coerce=Role,
        widget=forms.RadioSelect,
    )
