"""Comments on an essay's words as pages show them."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import count, product
from string import ascii_uppercase
from typing import Any

from django import template
from django.template.loader import get_template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from grading import highlighting
from grading.highlighting import Stretch
from grading.services.marks.comments import for_staff
from grading.services.marks.result_parts import TextComment
from lsa_core.text.sentences import sentence_spans

register = template.Library()

register.simple_tag(for_staff.of, name="comments_for_staff")


@register.simple_tag
def marked_with_comments(
    text: str, stretches: Iterable[Stretch], comments: list[TextComment] | None
) -> SafeString:
    cards = [
        (each.start, each.end, {"comment": each, "words": text[each.start : each.end]})
        for each in comments or ()
    ]
    marks, inserts = with_cards(text, cards, "comments/_card.html")
    return highlighting.marked(text, [*stretches, *marks], inserts=inserts)


def with_cards(
    text: str, cards: list[tuple[int, int, dict[str, Any]]], template_name: str
) -> tuple[list[Stretch], list[tuple[int, SafeString]]]:
    """The stretches and inserts for cards, each with a start, an end and its template's context.

    A card follows the sentence in which its words end, and shares a letter with them. Letters,
    since corrections have the numbers.
    """
    if not cards:
        return [], []
    ends = [*(end for _, end in sentence_spans(text)), len(text)]
    letters = ("".join(each) for n in count(1) for each in product(ascii_uppercase, repeat=n))
    card, tags, drawn = get_template(template_name), [], []
    marks: list[Stretch] = []
    for (start, end, context), letter in zip(cards, letters, strict=False):
        marks.append({"start": start, "end": end, "kind": "commented"})
        tags.append((end, format_html('<span class="letter" data-letter="{}"></span>', letter)))
        shown = card.render({**context, "letter": letter})
        drawn.append((ends[bisect_left(ends, end)], SafeString(shown.strip())))
    return marks, [*tags, *drawn]
