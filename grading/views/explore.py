"""The Explore page: search by meaning, a word's neighbours, and two texts compared."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from django.forms import Form
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from grading import access
from grading.access import Rule, SignedInRequest
from grading.forms.explore import CompareForm, SearchForm, WordForm
from grading.models import Course
from grading.services.explore import current_spaces
from grading.views import refusals

if TYPE_CHECKING:
    from grading.services.explore.answering import Explorer


@access.rule(Rule.MEMBER)
def search(request: SignedInRequest, course_id: int) -> HttpResponse:
    course = get_object_or_404(access.courses_of(request.user), pk=course_id)
    form = SearchForm(request.GET if request.GET.get("q") else None)

    def answer(explorer: "Explorer") -> dict[str, Any]:
        query, user = form.cleaned_data["q"], request.user
        essays = explorer.essays(query, access.essays_staffed_by(user))
        return {
            "passages": explorer.passages(query, access.domain_texts_readable_by(user)),
            "essays": [(found, access.author_shown(found.essay)) for found in essays],
        }

    return _page(request, course, "search", form, answer)


@access.rule(Rule.STAFF)
def word_map(request: SignedInRequest, course_id: int) -> HttpResponse:
    course = get_object_or_404(access.courses_staffed_by(request.user), pk=course_id)
    form = WordForm(request.GET if request.GET.get("word") else None)
    return _page(request, course, "map", form, lambda e: e.word_map(form.cleaned_data["word"]))


@access.rule(Rule.STAFF)
def compare(request: SignedInRequest, course_id: int) -> HttpResponse:
    course = get_object_or_404(access.courses_staffed_by(request.user), pk=course_id)
    form = CompareForm(request.POST or None)
    return _page(request, course, "compare", form, lambda e: e.compare(**form.cleaned_data))


@access.rule(Rule.MEMBER)
@require_POST
def retry(request: SignedInRequest, course_id: int) -> HttpResponse:
    course = get_object_or_404(access.courses_of(request.user), pk=course_id)
    current_spaces.current(course, with_essays=_is_staff(request, course), retry=True)
    return redirect("explore", course.pk)


def _is_staff(request: SignedInRequest, course: Course) -> bool:
    return access.role_in(course.pk, request.user) in access.STAFF_ROLES


def _page(
    request: SignedInRequest,
    course: Course,
    tool: str,
    form: Form,
    ask: Callable[["Explorer"], object],
) -> HttpResponse:
    is_staff = _is_staff(request, course)
    current = current_spaces.current(course, with_essays=is_staff)
    answer = None
    if current.space and current.space.file and form.is_valid():
        from grading.services.explore.answering import explorer

        with refusals.on_form(form):
            answer = ask(explorer(current.space))
    context = {"course": course, "is_staff": is_staff, "current_tab": "explore", "tool": tool}
    context |= {"current": current, "form": form, "answer": answer}
    return render(request, f"explore/{tool}.html", context)
