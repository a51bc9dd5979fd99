"""Lists of an assignment's essays and students."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from grading import access
from grading.access import Rule, SignedInRequest
from grading.models import State
from grading.services.marks import anonymity, dashboard, suggestions
from lsa_core.screening.copies import shared_spans

PAGE_SIZE = 50
SUBSETS = {
    "": "The class",
    "mine": "Shared out to me",
    "late": "Late",
    "outdated": "Released marks that are out of date",
    "later": "Later attempts that do not count",
    "attempts": "All attempts",
    "examples": "Examples",
}
ORDERS = {
    "queue": "Most in need of review",
    "name": "Name",
    "low": "Lowest mark",
    "high": "Highest mark",
    "newest": "Newest",
    "shortest": "Shortest",
}


@access.rule(Rule.STAFF)
def essays(request: SignedInRequest, assignment_id: int) -> HttpResponse:
    assignment = get_object_or_404(access.assignments_staffed_by(request.user), pk=assignment_id)
    show, state, search, order = (
        request.GET.get(name, "").replace("\0", "").strip()
        for name in ("show", "state", "q", "order")
    )
    kept_blind = suggestions.is_kept_blind(assignment, request.user)
    asked = "suggestions" in request.GET
    with_scores = not kept_blind and (
        asked or not suggestions.are_worth_hiding(assignment, request.user)
    )
    counts = dashboard.state_counts(assignment, request.user, with_scores=with_scores)
    listing = dashboard.listing(
        assignment,
        request.user,
        show=show,
        state=state,
        search=search,
        order=order,
        with_scores=with_scores,
    )
    ids = listing.values_list("pk", flat=True)
    # A search reads every essay, so it is not run a second time to be counted.
    page = Paginator(list(ids) if search else ids, PAGE_SIZE).get_page(request.GET.get("page"))
    rows = dashboard.rows(assignment, list(page))
    if with_scores:
        suggestions.note_seen(request.user, (essay for essay in rows if not essay.held))
    context = {
        "assignment": assignment,
        "with_scores": with_scores,
        "kept_blind": kept_blind,
        "counts": counts,
        "states": [(state, counts.by_state[state]) for state in State.values],
        "page": page,
        "essays": rows,
        "chosen": {"show": show, "state": state, "q": search, "order": order},
        "subsets": SUBSETS,
        "orders": {
            key: label
            for key, label in ORDERS.items()
            if not (key == "name" and assignment.hide_names)
        },
        "copies": dashboard.near_copies(assignment).count(),
    }
    return render(request, "review/dashboard.html", context)


@access.rule(Rule.STAFF)
def missing(request: SignedInRequest, assignment_id: int) -> HttpResponse:
    assignment = get_object_or_404(
        access.gradebook_items_staffed_by(request.user), pk=assignment_id
    )
    students = dashboard.not_submitted(assignment)
    page = Paginator(students, PAGE_SIZE).get_page(request.GET.get("page"))
    adjustments = dashboard.adjustments_of(assignment, list(page))
    rows = [(student, adjustments.get(student.pk)) for student in page]
    context = {"assignment": assignment, "page": page, "rows": rows}
    return render(request, "review/missing.html", context)


@access.rule(Rule.STAFF)
def copies(request: SignedInRequest, assignment_id: int) -> HttpResponse:
    assignment = get_object_or_404(access.assignments_staffed_by(request.user), pk=assignment_id)
    pairs = dashboard.near_copies(assignment).select_related(
        "first__student", "second__student", "first__assignment", "second__assignment"
    )
    page = Paginator(
        pairs.defer("first__text", "second__text").prefetch_related(
            "first__partners", "second__partners"
        ),
        PAGE_SIZE,
    ).get_page(request.GET.get("page"))
    return render(request, "review/copies.html", {"assignment": assignment, "page": page})


@access.rule(Rule.STAFF)
def near_copy(request: SignedInRequest, copy_id: int) -> HttpResponse:
    pair = get_object_or_404(access.copies_staffed_by(request.user), pk=copy_id)
    both = (pair.first, pair.second)
    sides = [
        (essay, [*anonymity.hidden_names(essay), *({"start": a, "end": b} for a, b in spans)])
        for essay, spans in zip(both, shared_spans(pair.first.text, pair.second.text), strict=True)
    ]
    context = {"assignment": pair.first.assignment, "pair": pair, "sides": sides}
    return render(request, "review/near_copy.html", context)
