"""Finding where an answer says both a point and its opposite."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from lsa_core.key_points import english
from lsa_core.key_points.locating import Answer, Place, in_sentences
from lsa_core.key_points.statements import Statement, opposed, reverses, runs_backwards, statement
from lsa_core.neural.entailment import CONTRADICTION, Entailment
from lsa_core.text.sentences import Span

# A clause that has this much of a point, or this much of whose terms are the point's, is about it.
ABOUT_THE_POINT = 0.5
# The model takes most changes of a word for a contradiction, so it must be very sure.
SURE = 0.998
# This keeps the work on an essay that repeats itself small. The model is asked of no more.
MOST_CLAIMS = 6

_CLAUSE_END = re.compile(
    r"[;；]|,?\s(?=(?:but|yet|however|whereas|or maybe)\b)"
    r"|(?:,\s|\s(?=and\s|or\s))(?=(?:and\s|or\s)?(?:also\s)?(?:it|they|the|there)\b)"
)
# What is supposed, asked, bound to a time or put down to others is not plainly claimed.
_CONDITION = re.compile(
    r"\?$|\b(?:if|unless|otherwise|whether|when|without|until|before|once|sometimes|some)\b"
    r"|\b(?:many|people|others|critics|might|may)\b.{0,20}\b(?:think|believe|say|argue|claim)"
)
_ADDITION = re.compile(r"\b(?:also|too|as well|then|next)\b", re.IGNORECASE)
_RETRACTION = re.compile(
    r"(?:(?:but|however|actually|no|wait|well|in fact|or)\W+){0,3}(?:"
    r"(?:this|that|it)(?: statement| claim)?(?:"
    r"(?: is|'s)(?: actually| all)? (?:false|wrong|untrue|incorrect|a myth)"
    r"|(?: isn't| is not|'s not)(?: actually)? (?:true|right|correct|so|the case|what happens))"
    r"|none of (?:this|that) is true|the (?:opposite|reverse) is(?: also)? true|not really"
    r"|(?:it|they) (?:is|are|does|do|did)(?:n't| not))\W*"
)


@dataclass(frozen=True)
class _Clause:
    said: Statement
    # The span and the number of its sentence.
    span: Span
    sentence: int


def opposite_clause(
    answer: Answer, place: Place, wordings: list[Statement], model: Entailment | None
) -> Span | None:
    """The sentence that takes back what another says of the point."""
    about: list[_Clause] = []
    follows_the_point = False
    for clause in _clauses(answer):
        if follows_the_point and _RETRACTION.fullmatch(clause.said.text.lower().replace("’", "'")):
            return clause.span
        if follows_the_point := any(_is_about(clause.said, wording) for wording in wordings):
            about.append(clause)
    start, end = answer.spans[place.first][0], answer.spans[place.last][1]
    for claim in [clause for clause in about if start <= clause.span[0] < end][:MOST_CLAIMS]:
        for number, other in enumerate(about):
            asked = model if number < MOST_CLAIMS else None
            if not _may_be_compared(claim, other) or not _are_opposites(
                claim.said, other.said, asked
            ):
                continue
            nearest = max(wordings, key=lambda wording: claim.said.share_of(wording.terms))
            if not _has_both(nearest, model):
                return claim.span if reverses(claim.said, nearest) else other.span
    return None


def _clauses(answer: Answer) -> Iterator[_Clause]:
    for number, sentence in enumerate(answer.sentences):
        for text in _CLAUSE_END.split(sentence.text):
            if (said := statement(text, answer.language)).words:
                yield _Clause(said, answer.spans[number], number)


def _is_about(clause: Statement, wording: Statement) -> bool:
    return max(clause.share_of(wording.terms), wording.share_of(clause.terms)) >= ABOUT_THE_POINT


def _may_be_compared(first: _Clause, second: _Clause) -> bool:
    """Sentences apart, "it" may stand for two things."""
    opening = {word for each in (first, second) for word in each.said.words[:3]}
    is_near = abs(first.sentence - second.sentence) <= 1
    return first is not second and (is_near or opening.isdisjoint(english.PRONOUNS))


def _are_opposites(first: Statement, second: Statement, model: Entailment | None) -> bool:
    """One change turns a claim round. Two make a contrast: "A is open, but B is closed"."""
    if _setting(first) != _setting(second):
        return False
    own, others = first.terms_beyond(second), second.terms_beyond(first)
    swapped = opposed(own, others)
    turned = {one for one, _ in swapped}
    changes = len(turned) + abs(first.denials - second.denials) + runs_backwards(first, second)
    if not changes and model and len(own) == len(others) == 1:
        return _swaps_for_an_opposite(first, second, {*own, *others}, model)
    left, right = own.keys() - turned, others.keys() - {other for _, other in swapped}
    shared = len(first.terms) - len(own)
    # A denial is often cut short: "The bulb lights. It does not light."
    is_curt = (first.denials and not left) or (second.denials and not right)
    is_the_same = shared > len(left | right) or (is_curt and 2 * shared > len(left | right))
    if changes == 1 and not (left and right) and is_the_same:
        return True
    # In other words, the two must at least have one subject, and the model must agree.
    has_one_subject = all(_subject(one) in other.terms for one, other in _both_ways(first, second))
    return bool(model and changes == 1 and has_one_subject and _clash(first, second, model))


def _setting(clause: Statement) -> set[str]:
    """Its conditions, and labels such as the "A" of "bulb A", which would pass for an article."""
    labels = re.findall(r"(?<=\w\s)A\b|^A(?=\s(?:is|has|was|will|does)\b)", clause.text)
    return {*labels, *_CONDITION.findall(clause.text.lower())}


def _swaps_for_an_opposite(
    first: Statement, second: Statement, swapped: set[str], model: Entailment
) -> bool:
    """For opposites that are on no list. The clauses differ in one term, and not their subject."""
    subjects = {_subject(first), _subject(second)}
    if len(first.terms) < 3 or subjects & swapped or min(map(len, swapped)) < 3:
        return False
    return not _ADDITION.search(f"{first.text} {second.text}") and _clash(first, second, model)


def _subject(clause: Statement) -> str:
    return next(iter(clause.terms))


def _both_ways(first: Statement, second: Statement) -> list[tuple[Statement, Statement]]:
    return [(first, second), (second, first)]


def _clash(first: Statement, second: Statement, model: Entailment) -> bool:
    verdicts = (model.infer(a.text, b.text).verdict for a, b in _both_ways(first, second))
    return all(np.exp(verdict[CONTRADICTION]) > SURE for verdict in verdicts)


def _has_both(wording: Statement, model: Entailment | None) -> bool:
    """A point may itself say that something is so here, and not so there."""
    clauses = [clause.said for clause in _clauses(in_sentences(wording.text, wording.language))]
    return any(_are_opposites(*pair, model) for pair in combinations(clauses, 2))
