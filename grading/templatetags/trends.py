"""A line through percentages. Its places are shares of the drawing, so it fits any width."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from django import template

register = template.Library()

# With more marks than this, their numbers would run together on a phone.
MOST_LABELS = 9


@register.inclusion_tag("teaching/_trend.html")
def trend_line(trend: Sequence[tuple[str, float]], large: bool = False) -> dict[str, Any]:
    """Always from 0 to 100, so that a small change looks small."""
    last = len(trend) - 1
    points = [
        {
            "x": f"{(number + 0.5) / len(trend):.1%}",
            "y": f"{1 - percent / 100:.1%}",
            "title": title,
            "percent": f"{percent:.0f}%",
            "labelled": large and (len(trend) <= MOST_LABELS or number in (0, last)),
        }
        for number, (title, percent) in enumerate(trend)
    ]
    named = large and len(trend) <= MOST_LABELS
    return {"points": points, "lines": list(pairwise(points)), "large": large, "named": named}
