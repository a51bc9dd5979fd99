"""What recurs across a class's essays: kinds of error, and comments."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

from grading.models import Assignment, Essay
from grading.services.marks.comments.places import ShownText
from grading.services.marks.comments.precedents import name_of
from grading.services.marks.corrections import showing
from grading.services.marks.corrections.dismissals import Dismissed
from grading.services.modelling import methods
from lsa_core.proofreading.correction import Correction
from lsa_core.text.sentences import sentence_spans

MOST_PATTERNS = 6
MOST_EXAMPLES = 3
MOST_WORDS = 6
# In characters: what an example keeps of its sentence on each side, and of its own words.
CONTEXT, LONGEST_QUOTE = 110, 260


@dataclass(frozen=True)
class Occurrence:
    """One place in an essay's own text. Those with the same `kind` make one pattern."""

    kind: Hashable
    title: str
    essay: Essay
    start: int
    end: int
    fix: str = ""


@dataclass(frozen=True)
class Example:
    """A sentence as staff see it, without any hidden name."""

    essay: Essay
    before: str
    words: str
    after: str
    fix: str


@dataclass(frozen=True)
class Pattern:
    title: str
    essays: list[Essay]
    times: int
    examples: list[Example]
    # Words that several essays get wrong alike: each with its fix, and in how many.
    words: list[tuple[str, str, int]]


def errors(assignment: Assignment, essays: Sequence[Essay]) -> list[Pattern]:
    """Those that staff have dismissed are left out."""
    dismissed = Dismissed(assignment)
    return commonest(
        _error(essay, one, assignment.hide_names)
        for essay in essays
        for one in showing.undismissed(essay, dismissed)
    )


def _error(essay: Essay, one: Correction, names_hidden: bool) -> Occurrence:
    # A word beside a sign may be a hidden name, which the fix would then show.
    before, after = ("", "") if names_hidden else one.touching(essay.text)
    fixes = [before + fix + after for fix in one.suggestions[:1]]
    start, end = one.start - len(before), one.end + len(after)
    return Occurrence(one.kind, one.kind.label, essay, start, end, *fixes)


def comments(essays: Sequence[Essay]) -> list[Pattern]:
    """A saved comment's uses are one, however they were reworded. So are any with like words."""
    made = [(essay, comment) for essay in essays for comment in essay.comments.all()]
    saved = {name_of(one.text): one.saved_id for _, one in made if one.saved_id}
    patterns = commonest(
        Occurrence(
            one.saved_id or saved.get(name_of(one.text)) or name_of(one.text),
            *(one.text, essay, one.start, one.end),
        )
        for essay, one in made
    )
    return [pattern for pattern in patterns if len(pattern.essays) > 1]


def commonest(occurrences: Iterable[Occurrence]) -> list[Pattern]:
    """By how many essays have them, so that one student's habit does not set the class's lesson."""
    by_kind: dict[Hashable, list[Occurrence]] = {}
    for each in occurrences:
        by_kind.setdefault(each.kind, []).append(each)
    ranked = sorted(by_kind.values(), key=lambda own: (-len({o.essay.pk for o in own}), -len(own)))
    return list(map(_pattern, ranked[:MOST_PATTERNS]))


def _pattern(occurrences: list[Occurrence]) -> Pattern:
    def slip(one: Occurrence) -> tuple[str, str]:
        return one.essay.text[one.start : one.end], one.fix

    in_essays = dict.fromkeys((slip(one), one.essay.pk) for one in occurrences if one.fix)
    slips = Counter(words for words, _ in in_essays)
    # Examples come from different essays, and show different words where they can.
    chosen: dict[int, Occurrence] = {}
    for one in sorted(occurrences, key=lambda one: -slips[slip(one)]):
        is_new = not one.fix or slip(one) not in map(slip, chosen.values())
        if is_new and len(chosen) < MOST_EXAMPLES:
            chosen.setdefault(one.essay.pk, one)
    return Pattern(
        title=Counter(one.title for one in occurrences).most_common(1)[0][0],
        essays=list(dict.fromkeys(one.essay for one in occurrences)),
        times=len(occurrences),
        examples=list(map(_example, chosen.values())),
        words=[(*words, count) for words, count in slips.most_common(MOST_WORDS) if count > 1],
    )


def _example(one: Occurrence) -> Example:
    shown = ShownText(one.essay)
    text, (start, end) = shown.text, shown.shown(one.start, one.end)
    sentences = sentence_spans(text, methods.language_of(one.essay.assignment))
    first = max((at for at, _ in sentences if at <= start), default=start)
    last = min((at for _, at in sentences if at >= end), default=end)
    before, words, after = text[first:start], text[start:end], text[end:last]
    if len(before) > CONTEXT:
        before = "…" + before[-CONTEXT:].split(" ", 1)[-1]
    if len(words) > LONGEST_QUOTE:
        words, after = words[:LONGEST_QUOTE].rsplit(" ", 1)[0], "…"
    elif len(after) > CONTEXT:
        after = after[:CONTEXT].rsplit(" ", 1)[0] + "…"
    return Example(one.essay, before, words, after, one.fix)
