"""Inviting revised drafts, seeing what changed in one, and choosing which count."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.cache import never_cache

from grading import access
from grading.access import Rule, SignedInRequest
from grading.forms.redrafts import RevisionInvitationForm
from grading.models import Assignment, Essay
from grading.services.marks import pile, suggestions
from grading.services.marks.redrafts import choosing, for_staff, inviting
from grading.views import refusals

ROWS_AT_ONCE = 100


@access.rule(Rule.STAFF)
def overview(request: SignedInRequest, assignment_id: int) -> HttpResponse:
    assignment = get_object_or_404(access.assignments_staffed_by(request.user), pk=assignment_id)
    if assignment.exam_id:
        return redirect(assignment.whole)
    if request.POST.get("count") in list(choosing.Which):
        with refusals.as_message(request):
            which = choosing.Which(request.POST["count"])
            token = request.POST.get(f"token_{which}", "")
            counted, kept = choosing.count(assignment, which, token=token, by=request.user)
            messages.success(request, _counted(counted, kept))
            return redirect(assignment)
        return redirect("redrafts", assignment.pk)
    rows, marked = choosing.waiting(assignment, request.user), inviting.marked(assignment)
    invited = {work.student_id for work in marked if work.is_invited}
    without_account = assignment.course.students.filter(user=None).values_list("pk", flat=True)
    context = {
        "assignment": assignment,
        "page": Paginator(rows, ROWS_AT_ONCE).get_page(request.GET.get("page")),
        "tokens": {f"token_{which}": choosing.token_of(rows, which) for which in choosing.Which},
        "graded": sum(row.grade is not None for row in rows),
        "lower": sum(row.is_lower for row in rows),
        "to_mark": pile.later_attempts(assignment, request.user).first(),
        "marked": len(marked),
        "invited": len(invited),
        "without_account": len(invited.intersection(without_account)),
    }
    return render(request, "redrafts/overview.html", context)


@access.rule(Rule.INSTRUCTOR)
def invite_class(request: SignedInRequest, assignment_id: int) -> HttpResponse:
    assignment = get_object_or_404(access.assignments_taught_by(request.user), pk=assignment_id)
    return _invite(request, assignment, None)


@access.rule(Rule.INSTRUCTOR)
def invite_authors(request: SignedInRequest, essay_id: int) -> HttpResponse:
    essays = access.essays_taught_by(request.user).filter(assignment__is_exam=False)
    essay = get_object_or_404(essays, pk=essay_id)
    return _invite(request, essay.assignment, essay)


@access.rule(Rule.STAFF)
@never_cache
def changes(request: SignedInRequest, essay_id: int) -> HttpResponse:
    essay = get_object_or_404(access.essays_staffed_by(request.user), pk=essay_id)
    in_place = "HX-Request" in request.headers
    earlier = None
    if not essay.blind:
        blind = suggestions.open_for(essay, request.user).blind
        chosen = request.GET.get("since", "")
        earlier = for_staff.earlier_than(essay, request.user, blind=blind, chosen=chosen)
    if earlier is None:
        if in_place:
            raise Http404
        messages.info(request, "There is no earlier attempt to compare this one with.")
        return redirect(essay)
    context = {
        "assignment": essay.assignment,
        "essay": essay,
        "earlier": earlier,
        "comparison": for_staff.compare(earlier.essay, essay),
    }
    return render(request, f"redrafts/{'_' * in_place}changes.html", context)


def _invite(request: SignedInRequest, assignment: Assignment, essay: Essay | None) -> HttpResponse:
    if assignment.exam_id:
        return redirect(assignment.whole)
    marked = inviting.marked(assignment, essay)
    invited = [work for work in marked if work.is_invited]
    revised = sum(map(inviting.has_revised, marked))
    form = RevisionInvitationForm(
        request.POST if request.method == "POST" else None,
        None if essay else assignment.scale,
        revised,
        initial={"due_at": inviting.class_date(invited)},
    )
    onward = redirect(essay) if essay else redirect("redrafts", assignment.pk)
    with refusals.on_form(form):
        if "end" in request.POST:
            count = inviting.end(assignment, essay)
            messages.success(request, f"Ended {count} invitation{pluralize(count)}.")
            return onward
        if form.is_valid():
            if count := inviting.invite(assignment, essay=essay, **form.cleaned_data):
                messages.success(request, f"Invited {count} student{pluralize(count)} to revise.")
                return onward
            form.add_error(None, "No student with a released mark fits this, so none was invited.")
    context: dict[str, object] = {"assignment": assignment, "essay": essay, "form": form}
    context |= {"marked": len(marked), "invited": len(invited)}
    return render(request, "redrafts/invite.html", context)


def _counted(counted: int, kept: int) -> str:
    if kept and not counted:
        return f"The earlier attempt was kept for {kept} student{pluralize(kept)}."
    told = f"{counted} later attempt{pluralize(counted, ' now counts,s now count')}."
    if kept:
        told += f" For {kept}, the earlier one was kept."
    return f"{told} Students keep the marks that they have until you release the new ones."
