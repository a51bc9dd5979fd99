"""Changing who wrote an essay."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from grading import access
from grading.forms.class_lists import AuthorsForm
from grading.services.essays import authors
from grading.views import refusals


@access.rule(access.Rule.INSTRUCTOR)
def change_author(request: access.SignedInRequest, essay_id: int) -> HttpResponse:
    essay = get_object_or_404(access.essays_taught_by(request.user), pk=essay_id)
    with refusals.as_message(request):
        authors.check_changeable(essay)
        form = AuthorsForm(essay, request.POST or None)
        if form.is_valid():
            with refusals.on_form(form):
                authors.change(essay, form.students(), by=request.user)
                names = ", ".join(map(str, form.students()))
                messages.success(request, f"This essay, with its grades, is now by {names}.")
                return redirect(request.path if "more" in request.POST else essay)
        context = {"assignment": essay.assignment, "essay": essay, "form": form}
        return render(request, "review/authors.html", context | {"current_tab": "dashboard"})
    return redirect(essay)
