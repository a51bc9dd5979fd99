"""Comments that follow certain words or a kind of error: "Avoid 'very'", "Check the article".

A cue is something that can be found in any text. Each is trusted as far as the teacher has put the
comment where it was found. But few teachers mark every error of a kind, so a comment that is
plainly about that kind is held back only by dismissals.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scipy.special import bdtrc

from lsa_core.commenting.history import DISMISSED, CommentSuggestion, Habit, Marked, overlaps
from lsa_core.commenting.texts import FEW_WORDS, CommentScope, Text
from lsa_core.proofreading.correction import Correction, Kind
from lsa_core.text.sentences import Span

# A cue is trusted once so many of its places, and this share of them, have had the comment. With
# fewer it may be a coincidence, and with a smaller share too many suggestions would be wrong.
LEAST_SHARE = 0.7
FEWEST_HITS = 3
# The tagger's probability of an error, from which a cue's narrower form holds.
DOUBTED = 0.5
# Teachers mark the first few errors of a kind in an essay, and leave the rest to its writer.
WEIGHT_AFTER_THE_LAST_USE = 0.25
# A place that was passed over may not have been noticed, but a dismissal is a decision.
DISMISSAL_WEIGHT = 2
# Cues are drawn from so many of the texts that have the comment, as each must be tested on all.
MOST_USERS = 20
# Proofreading misses many errors, so many uses of a comment on their kind meet no correction.
LEAST_SHARE_OF_USES = 0.4
# The chance that as many uses would have met errors of a kind, had they been about something else.
MOST_LUCK = 0.01


class Cue(NamedTuple):
    """These words, a correction of this kind, or such a correction of these words."""

    phrase: str = ""
    kind: Kind | None = None
    doubted: bool = False

    def places(self, text: Text) -> list[Span]:
        if self.kind is None:
            spans = [text.span_of(tokens) for tokens in text.find(self.phrase)]
        else:
            spans = [_span(each) for each in text.corrections if each.kind == self.kind]
            if self.phrase:
                spans = [span for span in spans if _phrase(text, span) == self.phrase]
        return [span for span in spans if not self.doubted or _is_doubted(text, span)]


def suggest(text: Text, latest_first: Sequence[Marked], habit: Habit) -> list[CommentSuggestion]:
    comment, known = habit.comment, latest_first[: habit.known_for]
    cues = {
        cue
        for marked in habit.users[:MOST_USERS]
        for span in marked.used[comment]
        for cue in _cues(marked.text, span, habit.extent)
    }
    found = {
        span
        for cue in cues
        if (places := cue.places(text))
        and (_is_trusted(cue, comment, known) or _is_subject(cue, habit, known))
        for span in places
    }
    found = {span for span in found if not _was_refused(_phrase(text, span), comment, known)}
    if habit.extent == CommentScope.SENTENCE:
        found = {each for each in text.sentences if overlaps(each, list(found))}
    chosen: list[Span] = []
    for span in sorted(found, key=lambda span: (span[0], -span[1])):
        if not overlaps(span, chosen[-1:]):
            chosen.append(span)
    most = max(len(marked.used[comment]) for marked in habit.users)
    return [CommentSuggestion(comment, span) for span in chosen[:most]]


def _cues(text: Text, use: Span, extent: CommentScope) -> Iterator[Cue]:
    plain = []
    for each in text.corrections:
        if overlaps(_span(each), [use]):
            plain += [Cue(kind=each.kind), Cue(_phrase(text, _span(each)), each.kind)]
    tokens = text.tokens_in(use)
    if extent == CommentScope.WORDS and 0 < len(tokens) <= FEW_WORDS:
        parts = [tokens[at : at + size] for size in (1, 2) for at in range(len(tokens))]
        plain += [Cue(text.phrase(part)) for part in (tokens, *parts)]
    yield from plain
    yield from (cue._replace(doubted=True) for cue in plain)


def _is_trusted(cue: Cue, comment: str, known: Sequence[Marked]) -> bool:
    # One miss is supposed, so that a few lucky hits are not enough.
    hits, misses = 0, 1.0
    uses = sum(len(marked.used.get(comment, ())) for marked in known)
    for marked in known:
        seen_hit = False
        last_use = max((end for _, end in marked.used.get(comment, ())), default=0)
        for span in cue.places(marked.text):
            label = marked.label(comment, span)
            if label == 1:
                hits, seen_hit = hits + 1, True
            elif label == DISMISSED:
                misses += DISMISSAL_WEIGHT
            else:
                misses += WEIGHT_AFTER_THE_LAST_USE if seen_hit and span[0] >= last_use else 1
        # Most cues are common words, which are soon past saving.
        if uses < LEAST_SHARE * (uses + misses):
            return False
    return hits >= FEWEST_HITS and hits >= LEAST_SHARE * (hits + misses)


def _is_subject(cue: Cue, habit: Habit, known: Sequence[Marked]) -> bool:
    """Whether the comment is about this kind of error, however many of them were passed over."""
    if cue.kind is None or cue.phrase:
        return False
    uses = hits = on_any_error = dismissals = 0
    by_luck = 0.0
    for marked in known:
        used = marked.used.get(habit.comment, ())
        dismissed = marked.dismissed.get(habit.comment, ())
        if not used and not dismissed:
            continue
        text, places = marked.text, cue.places(marked.text)
        errors = [_span(each) for each in text.corrections]
        uses += len(used)
        hits += sum(overlaps(span, places) for span in used)
        on_any_error += sum(overlaps(span, errors) for span in used)
        dismissals += sum(overlaps(span, places) for span in dismissed)
        share_of_words = min(len(places) / max(len(text.tokens), 1), 1)
        by_luck += sum(1 - (1 - share_of_words) ** len(text.tokens_in(span)) for span in used)
    return (
        hits >= max(FEWEST_HITS, LEAST_SHARE_OF_USES * uses, LEAST_SHARE * on_any_error)
        and hits >= LEAST_SHARE * (hits + DISMISSAL_WEIGHT * dismissals)
        and bdtrc(hits - 1, uses, by_luck / uses) <= MOST_LUCK
    )


def _was_refused(phrase: str, comment: str, known: Sequence[Marked]) -> bool:
    """On these very words, the comment has been dismissed more often than used."""

    def count(marked: Marked, spans: Sequence[Span]) -> int:
        return sum(_phrase(marked.text, span) == phrase for span in spans)

    dismissed = sum(count(marked, marked.dismissed.get(comment, ())) for marked in known)
    return dismissed > 0 and dismissed > sum(
        count(marked, marked.used.get(comment, ())) for marked in known
    )


def _span(correction: Correction) -> Span:
    return correction.start, correction.end


def _phrase(text: Text, span: Span) -> str:
    return text.phrase(text.tokens_in(span))


def _is_doubted(text: Text, span: Span) -> bool:
    return any(text.doubts[token] >= DOUBTED for token in text.tokens_in(span))
