"""An essay as HTML, with stretches of it marked. They may overlap in any way."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

Stretch = Mapping[str, Any]


def marked(
    text: str,
    stretches: Iterable[Stretch],
    kind: str = "uncounted",
    inserts: Iterable[tuple[int, SafeString]] = (),
) -> SafeString:
    """Each stretch has a `start` and an `end`, counted in characters, and may have:

    kind     its CSS classes
    message  what a mouse over it is told
    shown    what stands in place of its words, whatever other stretch they lie in
    note     the id of an element that says more, which pressing the stretch opens
    number   printed after it, where nothing can be pressed

    The text is cut wherever a stretch starts or ends, so one <mark> never holds another.
    Each of `inserts` is HTML that follows that many characters.
    """
    characters = list(text)
    opening: defaultdict[int, list[Stretch]] = defaultdict(list)
    following: defaultdict[int, list[str]] = defaultdict(list)
    for position, html in inserts:
        following[position].append(html)
    cuts = {0, len(text), *following}
    for stretch in stretches:
        if stretch.get("start") is None:
            continue
        start, end = stretch["start"], min(stretch["end"], len(text))
        if start < end:
            opening[start].append(stretch)
            cuts |= {start, end}
            if "shown" in stretch:
                characters[start:end] = [stretch["shown"], *[""] * (end - start - 1)]
    pieces: list[str] = list(following.get(0, ()))
    over: list[Stretch] = []
    for start, end in pairwise(sorted(cuts)):
        over = [stretch for stretch in over if stretch["end"] > start] + opening[start]
        words = "".join(characters[start:end])
        pieces.append(_mark(words, over, start, end, kind) if over and words else escape(words))
        pieces += following.get(end, ())
    # A browser would read the two as one, and a script would then miscount the characters.
    return mark_safe("".join(pieces).replace("\r\n", "&#13;\n"))


def _mark(words: str, over: list[Stretch], start: int, end: int, kind: str) -> SafeString:
    def joined(values: Iterable[object], by: str = " ") -> str:
        return by.join(dict.fromkeys(str(value) for value in values if value))

    more = []
    if notes := joined(each.get("note") for each in over):
        more.append(format_html(' data-notes="{}"', notes))
    # The keyboard stops once at each note, however many pieces its stretch is cut into.
    if any(each.get("note") and each["start"] == start for each in over):
        more.append(mark_safe(' role="button" tabindex="0" aria-haspopup="dialog"'))
    if numbers := joined((each.get("number") for each in over if each["end"] == end), ","):
        more.append(format_html(' data-number="{}"', numbers))
    return format_html(
        '<mark class="{}" title="{}"{}>{}</mark>',
        joined(each.get("kind", kind) for each in over),
        joined((each.get("message") for each in over), "\n"),
        mark_safe("".join(more)),
        words,
    )
