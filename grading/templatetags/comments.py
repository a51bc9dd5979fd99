"""Comments on an essay's words as pages show them."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import count, product
from string import ascii_uppercase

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
    """Each comment follows the sentence in which its words end, and shares a letter with them.

    Letters, since corrections have the numbers.
    """
    if not comments:
        return highlighting.marked(text, stretches)
    ends = [*(end for _, end in sentence_spans(text)), len(text)]
    letters = ("".join(each) for n in count(1) for each in product(ascii_uppercase, repeat=n))
    card, marks, tags, cards = get_template("comments/_card.html"), [], [], []
    for comment, letter in zip(comments, letters, strict=False):
        start, end = comment.start, comment.end
        marks.append({"start": start, "end": end, "kind": "commented"})
        tags.append((end, format_html('<span class="letter" data-letter="{}"></span>', letter)))
        shown = card.render({"comment": comment, "letter": letter, "words": text[start:end]})
        cards.append((ends[bisect_left(ends, end)], SafeString(shown.strip())))
    return highlighting.marked(text, [*stretches, *marks], inserts=[*tags, *cards])
