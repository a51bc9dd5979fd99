"""Changes to the rubric's grid on an assignment's form. None is stored until that form is saved."""

from django.db.models import QuerySet
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, render

from grading import access, sample
from grading.access import Rule, SignedInRequest
from grading.forms.rubric_grid import RubricGrid, as_typed
from grading.models import Assignment, Trait, User
from lsa_core import InputError
from lsa_core.files.tables.rubrics.criteria import criteria_of
from lsa_core.files.tables.rubrics.reading import read_rubric

TEMPLATES = {
    "argument": "Argument or persuasion",
    "analysis": "Analysis of a text",
    "narrative": "Story or personal narrative",
    "explanation": "Explanation, as in science",
    "research": "Research paper",
}
MOST_EARLIER = 40
# Changes that take a row or a column, by its place.
AT_A_PLACE = {
    "remove_row": RubricGrid.remove_row,
    "remove_level": RubricGrid.remove_level,
    "swap_rows": RubricGrid.swap_rows,
    "swap_levels": RubricGrid.swap_levels,
    "own_levels": RubricGrid.toggle_own_levels,
}
# What is said of those that lose something, beside the button that undoes them.
DONE = {
    "remove_row": "The criterion is removed.",
    "remove_level": "The level is removed.",
    "template": "This is the template. Change whatever you like.",
    "earlier": "This is a copy of that rubric. Change whatever you like.",
    "paste": "This is what you pasted. Check it before you save.",
}


def starting_points(user: User, assignment: Assignment) -> dict[str, object]:
    earlier = _with_rubrics(user).exclude(pk=assignment.pk).order_by("-pk")
    return {"rubric_templates": TEMPLATES, "earlier_rubrics": earlier[:MOST_EARLIER]}


@access.rule(Rule.INSTRUCTOR)
def for_new(request: SignedInRequest, course_id: int) -> HttpResponse:
    course = get_object_or_404(access.courses_taught_by(request.user), pk=course_id)
    return _changed(request, Assignment(course=course), [])


@access.rule(Rule.INSTRUCTOR)
def for_stored(request: SignedInRequest, assignment_id: int) -> HttpResponse:
    assignment = get_object_or_404(access.assignments_taught_by(request.user), pk=assignment_id)
    return _changed(request, assignment, list(assignment.traits.all()))


def _changed(request: SignedInRequest, assignment: Assignment, stored: list[Trait]) -> HttpResponse:
    change, at = request.GET.get("do", ""), request.GET.get("at", "")
    typed = QueryDict(request.POST.get("before", "")) if change == "undo" else request.POST
    grid = RubricGrid.of(stored, typed)
    context: dict[str, object] = {"grid": grid, "grid_url": request.path}
    if change == "total":
        return render(request, "assignments/_rubric_total.html", context)
    try:
        context["notes"] = _apply(request, grid, change, at)
    except InputError as refusal:
        context |= {"refusal": str(refusal), "pasted": request.POST.get("pasted", "")}
    else:
        context |= {"done": DONE.get(change), "before": as_typed(request.POST)}
    context |= starting_points(request.user, assignment)
    return render(request, "assignments/_rubric.html", context)


def _apply(request: SignedInRequest, grid: RubricGrid, change: str, at: str) -> list[str]:
    """Returns what the instructor should check."""
    if change == "add_row":
        grid.add_row()
    elif change == "add_level":
        grid.add_level()
    elif change in AT_A_PLACE:
        AT_A_PLACE[change](grid, _number(at))
    elif change == "template" and at in TEMPLATES:
        grid.fill(read_rubric(sample.text(f"rubrics/{at}.md")).criteria)
    elif change == "earlier":
        source = get_object_or_404(_with_rubrics(request.user), pk=_number(at))
        grid.fill(criteria_of([trait.for_engine() for trait in source.traits.all()]))
    elif change == "paste":
        pasted = read_rubric(request.POST.get("pasted_table") or request.POST.get("pasted", ""))
        grid.fill(pasted.criteria)
        return pasted.notes
    return []


def _with_rubrics(user: User) -> QuerySet[Assignment]:
    return access.assignments_taught_by(user).filter(pk__in=Trait.objects.values("assignment"))


def _number(text: str) -> int:
    if not (text.isdecimal() and len(text) < 19):
        raise Http404
    return int(text)
