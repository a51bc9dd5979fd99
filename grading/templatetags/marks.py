"""Marks, states and marked-up essays as pages show them."""

from collections.abc import Iterable, Mapping
from typing import Any

from django import template
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from grading import access
from grading.models import Essay, State
from grading.services.marks import loose_ends, offers
from lsa_core.scale import Scale

register = template.Library()

TONES: dict[str, str] = {
    State.HELD: "warning",
    State.REQUESTED: "warning",
    State.SCORED: "info",
    State.GRADED: "accent",
    State.RELEASED: "success",
}

register.filter("author", access.author_shown)
register.filter("mark_seen", loose_ends.shown_for)
register.simple_tag(loose_ends.of, name="loose_ends_of")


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
def tone(state: str) -> str:
    return TONES.get(state, "")


@register.simple_tag
def state_badge(essay: Essay) -> SafeString:
    label = essay.get_state_display()
    return format_html('<span class="badge {}">{}</span>', tone(essay.state), label)


@register.simple_tag
def marked(
    text: str, stretches: Iterable[Mapping[str, Any]], kind: str = "uncounted"
) -> SafeString:
    """The text with each stretch (`start`, `end`, perhaps `message` and `kind`) marked.

    A stretch with `shown` has its words replaced by that, whatever other stretch it lies in.
    """
    placed = [stretch for stretch in stretches if stretch.get("start") is not None]
    placed.sort(key=lambda stretch: stretch["start"])
    characters = list(text)
    for stretch in placed:
        if "shown" in stretch:
            start, end = stretch["start"], stretch["end"]
            characters[start:end] = [stretch["shown"], *[""] * (end - start - 1)]
    pieces, position = [], 0
    for stretch in placed:
        start, end = max(stretch["start"], position), stretch["end"]
        if start < end:
            mark = format_html(
                '<mark class="{}" title="{}">{}</mark>',
                stretch.get("kind", kind),
                stretch.get("message", ""),
                "".join(characters[start:end]),
            )
            pieces += [escape("".join(characters[position:start])), mark]
            position = end
    return mark_safe("".join([*pieces, escape("".join(characters[position:]))]))
