"""An essay as staff see it while names are hidden."""

import re
from typing import Any

from grading.models import Essay
from lsa_core.screening import boilerplate
from lsa_core.screening.flags import Reason


def hidden_names(essay: Essay) -> list[dict[str, Any]]:
    """While names are hidden, so are an essay's heading and its author's name within it."""
    if not essay.assignment.hide_names:
        return []
    _, flags = boilerplate.body(essay.text)
    places = [
        (flag.start or 0, flag.end or 0, "heading")
        for flag in flags
        if flag.reason == Reason.NAME_BLOCK
    ]
    if essay.student and (signature := _signature(essay.student.name)):
        places += [
            (*found.span(), "name")
            for found in signature.finditer(essay.text)
            if not any(start < found.end() and found.start() < end for start, end, _ in places)
        ]
    return [
        {"start": start, "end": end, "shown": f"[{what} hidden]", "kind": "uncounted"}
        for start, end, what in sorted(places)
    ]


def text_shown(essay: Essay) -> str:
    text = essay.text
    for hidden in reversed(hidden_names(essay)):
        text = text[: hidden["start"]] + hidden["shown"] + text[hidden["end"] :]
    return text


def _signature(name: str) -> re.Pattern[str] | None:
    """Two parts of a name together, or one alone on a line: "Summer" is a word as well."""
    if not (parts := re.findall(r"[^\W\d]+", name)):
        return None
    part = f"(?:{'|'.join(parts)})"
    together = rf"\b{part}(?:[ ,.'’-]+(?:\w\. )?{part})+\b"
    return re.compile(rf"{together}|^{part}(?= *\r?$)", re.IGNORECASE | re.MULTILINE)
