"""Marks, states and marked-up essays as pages show them."""

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from grading import access, highlighting
from grading.models import Essay, State
from grading.services.essays import originals
from grading.services.marks import anonymity, loose_ends, offers, student_marks
from lsa_core.scale import Scale

register = template.Library()

TONES: dict[str, str] = {
    State.HELD: "warning",
    State.REQUESTED: "warning",
    State.SCORED: "info",
    State.GRADED: "accent",
    State.RELEASED: "success",
}
# Exports keep the states' own labels, which programs read.
STATE_NAMES: dict[str, str] = {State.WAITING: "No grade yet", State.SCORED: "Suggested"}

register.filter("author", access.author_shown)
register.filter("text_shown", anonymity.text_shown)
register.filter("may_have_pictures", originals.may_have_any)
register.filter("mark_seen", loose_ends.shown_for)
register.filter("released_marks", student_marks.released_for)
register.simple_tag(loose_ends.of, name="loose_ends_of")
register.simple_tag(highlighting.marked)


@register.filter
def mark_offered(essay: Essay) -> str:
    return offers.in_words(offers.for_essay(essay), essay.assignment.scale)


@register.filter
def on(value: float | None, scale: Scale) -> str:
    return "–" if value is None or isinstance(value, str) else scale.label(value)


@register.simple_tag
def between(low: float, high: float, scale: Scale) -> str:
    return scale.label(low) if low == high else f"{scale.label(low)} to {scale.label(high)}"


@register.filter
def state_name(state: str) -> str:
    return STATE_NAMES.get(state, State(state).label)


@register.filter
def tone(state: str) -> str:
    return TONES.get(state, "")


@register.simple_tag
def state_badge(essay: Essay) -> SafeString:
    label = state_name(essay.state)
    return format_html('<span class="badge {}">{}</span>', tone(essay.state), label)
