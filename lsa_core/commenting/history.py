"""What a teacher did with their comments, from which the suggestions are learned."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from lsa_core.commenting.texts import CommentScope, Text
from lsa_core.text.sentences import Span

# Only the latest texts teach, so that the cost stops growing with the class.
MOST_TEXTS = 300
MOST_WORDS = 40_000
# One or two uses of a comment show no habit.
FEWEST_USES = 3
# A place that was passed over counts as 0. One that was refused says more.
DISMISSED = -0.5
# The latest uses are enough to tell how much a comment is put on.
_USES_FOR_EXTENT = 9


@dataclass(frozen=True)
class Marked:
    """By comment: where it was used on this text, and where a suggestion of it was dismissed."""

    text: Text
    used: Mapping[str, Sequence[Span]] = field(default_factory=dict)
    dismissed: Mapping[str, Sequence[Span]] = field(default_factory=dict)
    same_prompt: bool = True

    def label(self, comment: str, span: Span) -> float:
        if overlaps(span, self.used.get(comment, ())):
            return 1
        return DISMISSED if overlaps(span, self.dismissed.get(comment, ())) else 0


class Habit(NamedTuple):
    """A comment that has been used often enough to learn from."""

    comment: str
    extent: CommentScope
    # How many of the latest texts were marked with it at hand. The earlier ones say nothing of it.
    known_for: int
    # Each text that has it, with the latest first.
    users: list[Marked]


class CommentSuggestion(NamedTuple):
    comment: str
    span: Span


def how_many_teach(word_counts: Sequence[int]) -> int:
    """Of texts of these lengths, with the latest first."""
    total = 0
    for count, words in enumerate(word_counts[:MOST_TEXTS]):
        if (total := total + words) > MOST_WORDS:
            return count
    return min(len(word_counts), MOST_TEXTS)


def habits(latest_first: Sequence[Marked]) -> list[Habit]:
    users: dict[str, list[Marked]] = {}
    known_for = {}
    for count, marked in enumerate(latest_first, 1):
        for comment, spans in marked.used.items():
            if spans:
                users.setdefault(comment, []).append(marked)
                known_for[comment] = count
    found = []
    for comment, having in users.items():
        uses = [(marked.text, span) for marked in having for span in marked.used[comment]]
        if len(uses) >= FEWEST_USES:
            extents = Counter(text.extent_of(span) for text, span in uses[:_USES_FOR_EXTENT])
            found.append(Habit(comment, extents.most_common(1)[0][0], known_for[comment], having))
    return found


def overlaps(span: Span, others: Sequence[Span]) -> bool:
    return any(start < span[1] and span[0] < end for start, end in others)
