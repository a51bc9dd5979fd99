"""The key points that a class missed most, and the wrong answers that it gave most."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from grading.models import Essay, KeyPoint, Tick, User
from grading.services.base.answer_keys import Key
from grading.services.key_points import suggested
from grading.services.key_points.suggested import Suggested
from grading.services.marks import suggestions
from grading.services.marks.comments import places
from grading.services.marks.teaching import patterns
from grading.services.marks.teaching.patterns import Occurrence, Pattern
from grading.services.modelling import methods
from lsa_core.key_points.statements import Statement, reverses, statement

# A longer answer says too many things to be the same wrong answer as another.
SHORT_ANSWER_WORDS = 60
# Two answers say the same if each has this share of the other's terms.
ALIKE = 0.6


@dataclass(frozen=True)
class Missed:
    """People's ticks and the suggested ones are never added up."""

    point: KeyPoint
    # Those that miss it, of the answers in which a person has ticked it.
    essays: list[Essay]
    ticked: int
    # How many seem to miss it, of the other answers that have been checked.
    suggested: int
    unconfirmed: int

    @property
    def shares(self) -> tuple[float, float]:
        return len(self.essays) / max(self.ticked, 1), self.suggested / max(self.unconfirmed, 1)


@dataclass(frozen=True)
class PointsSummary:
    # The most missed first, by people's ticks. Suggested ones only settle a tie.
    missed: list[Missed]
    wrong_answers: list[Pattern]
    graded: int

    @property
    def has_guesses(self) -> bool:
        return any(one.unconfirmed for one in self.missed)


def of(key: Key, essays: Sequence[Essay], viewer: User) -> PointsSummary:
    """Suggested ticks are only counted, so that no answer's own come into view."""
    essays = [essay for essay in essays if not essay.blind]
    found = suggested.of_essays(key, (essay.pk for essay in essays))
    is_blind = viewer.marks_blind or suggestions.is_kept_blind(key.assignment, viewer)
    guessed = {} if is_blind else {pk: own.ticks for pk, own in found.items()}
    missed = [_missed(p, essays, guessed) for p in key.points if not p.is_misconception]
    counted = [one for one in missed if one.ticked or one.unconfirmed]
    graded = [essay for essay in essays if essay.grade]
    wrong = patterns.commonest(_wrong_answers(key, graded, found))
    return PointsSummary(
        sorted(counted, key=lambda one: one.shares, reverse=True),
        [pattern for pattern in wrong if len(pattern.essays) > 1],
        len(graded),
    )


def _missed(
    point: KeyPoint, essays: Sequence[Essay], guessed: Mapping[int, Mapping[str, str]]
) -> Missed:
    ticked = {e: e.grade.ticks[point.key] for e in essays if e.grade and point.key in e.grade.ticks}
    others = [guessed.get(essay.pk, {}).get(point.key) for essay in essays if essay not in ticked]
    guesses = list(filter(None, others))
    missing = [essay for essay, tick in ticked.items() if tick != Tick.MADE]
    seem_to_miss = len(guesses) - guesses.count(Tick.MADE)
    return Missed(point, missing, len(ticked), seem_to_miss, len(guesses))


def _wrong_answers(
    key: Key, graded: Sequence[Essay], found: Mapping[int, Suggested]
) -> Iterator[Occurrence]:
    """By the key's own points where they name the error, and otherwise by like words."""
    scale, language = key.assignment.scale, methods.language_of(key.assignment)
    kinds: list[Statement] = []
    for essay in graded:
        if essay.problem or essay.grade is None:
            continue
        named = list(_named_errors(key, essay, essay.grade.ticks, found[essay.pk]))
        yield from named
        is_low = essay.grade.value < (scale.low + scale.high) / 2
        is_off_the_key = Tick.MADE not in essay.grade.ticks.values()
        if not named and is_low and is_off_the_key and essay.word_count <= SHORT_ANSWER_WORDS:
            said = statement(places.ShownText(essay).text, language)
            kind = next((one for one in kinds if _say_the_same(one, said)), said)
            if kind is said:
                kinds.append(said)
            yield Occurrence(kind.text, f"“{kind.text}”", essay, *places.whole(essay))


def _named_errors(
    key: Key, essay: Essay, ticks: Mapping[str, str], found: Suggested
) -> Iterator[Occurrence]:
    for point in key.points:
        if ticks.get(point.key) == (Tick.MADE if point.is_misconception else Tick.CONTRADICTED):
            title = f"Misconception: {point}" if point.is_misconception else f"Contradicts: {point}"
            finding = found.findings.get(point.key)
            span = (finding.start, finding.end) if finding else places.whole(essay)
            yield Occurrence(point.pk, title, essay, *span)


def _say_the_same(first: Statement, second: Statement) -> bool:
    shared = sum(weight for term, weight in first.terms.items() if term in second.terms)
    most = max(sum(each.terms.values()) for each in (first, second))
    return shared >= ALIKE * most and not reverses(first, second)
