"""An earlier attempt's feedback, and what changed since, as pages show them."""

from dataclasses import dataclass
from typing import Any

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.text import Truncator

from grading import highlighting
from grading.models import Trait
from grading.services.marks.redrafts import for_students
from grading.services.marks.redrafts.for_staff import Comparison, EarlierAttempt
from grading.templatetags.comments import with_cards
from lsa_core.text.length import count_words

register = template.Library()

register.filter("feedback_to_revise_from", for_students.feedback_in)
register.filter(for_students.followed_into)

_WORDS_OF_A_MOVE = 6


@dataclass(frozen=True)
class OnRow:
    grade: str
    comment: str


@register.filter
def on_row(earlier: EarlierAttempt, trait: Trait | None) -> OnRow:
    """A row with no criterion is the overall grade's."""
    value = earlier.traits.get(trait.key) if trait else earlier.value
    scale = (trait or earlier.essay.assignment).scale
    grade = scale.label(value) if value is not None and scale.contains(value) else ""
    return OnRow(grade, earlier.trait_comments.get(trait.key, "") if trait else "")


@register.filter
def change_counts(comparison: Comparison) -> dict[str, int]:
    changes, before, after = comparison.changes, comparison.before, comparison.after
    return {
        "added": count_words(" ".join(after[start:end] for start, end in changes.added)),
        "removed": count_words(" ".join(before[cut.start : cut.end] for cut in changes.removed)),
        "moved": len(changes.moved),
        "untouched": sum(each.is_unchanged for each in comparison.comments),
    }


@register.simple_tag
def marked_changes(comparison: Comparison) -> SafeString:
    """The later text, with what was cut from it put back, and the earlier comments beside it."""
    changes, before = comparison.changes, comparison.before
    stretches: list[dict[str, Any]] = [
        *({"start": start, "end": end, "kind": "added"} for start, end in changes.added),
        *({"start": move.start, "end": move.end, "kind": "moved"} for move in changes.moved),
    ]
    cuts = [(cut, _struck(before[cut.start : cut.end])) for cut in changes.removed]
    for move in changes.moved:
        cuts.append((move.source, _moved_away(before[move.source.start : move.source.end])))
    inserts = [(cut.at, html) for cut, html in sorted(cuts, key=lambda each: each[0].start)]
    inserts += [
        (move.start, SafeString('<span class="move">Moved here</span>')) for move in changes.moved
    ]
    cards = [(each.passage.start, each.passage.end, {"each": each}) for each in comparison.comments]
    marks, notes = with_cards(
        comparison.after, sorted(cards, key=lambda card: card[:2]), "redrafts/_card.html"
    )
    return highlighting.marked(comparison.after, [*stretches, *marks], inserts=[*inserts, *notes])


def _struck(cut: str) -> SafeString:
    return _between_its_spaces(cut, format_html("<del>{}</del>", cut.strip()))


def _moved_away(cut: str) -> SafeString:
    opening = Truncator(cut[:200].strip()).words(_WORDS_OF_A_MOVE)
    return _between_its_spaces(
        cut, format_html('<span class="move">Moved away: {}</span>', opening)
    )


def _between_its_spaces(cut: str, html: SafeString) -> SafeString:
    return format_html("{}{}{}", cut[: -len(cut.lstrip())], html, cut[len(cut.rstrip()) :])
