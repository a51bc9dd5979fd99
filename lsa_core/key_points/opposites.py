"""Whether two clauses of one answer cannot both be meant."""

import re
from collections.abc import Iterable
from itertools import combinations

import numpy as np

from lsa_core.key_points import english
from lsa_core.key_points.statements import Statement, opposed, runs_backwards
from lsa_core.neural.entailment import CONTRADICTION, Entailment

# The model takes most changes of a word for a contradiction, so it must be very sure.
SURE = 0.998
# Where it also finds the point itself contradicted, this is enough.
SURE_THREE_WAYS = 0.97
# A longer clause is not searched for two parts that have changed places.
MOST_TERMS_SWAPPED = 10

# What is supposed, asked, bound to a time or put down to others is not plainly claimed.
_CONDITION = re.compile(
    r"\?$|\b(?:if|unless|otherwise|whether|when|without|until|before|once|sometimes|some)\b"
    r"|\b(?:many|people|others|critics|might|may)\b.{0,20}\b(?:think|believe|say|argue|claim)"
)
_TOO_MUCH = re.compile(r"\btoo \w+ (?:to|for)\b")
_ADDITION = re.compile(r"\b(?:also|too|as well|then|next|later|again)\b", re.IGNORECASE)


def are_opposites(first: Statement, second: Statement, model: Entailment | None) -> bool:
    """One change turns a claim round. Two make a contrast: "A is open, but B is closed"."""
    if setting(first) != setting(second):
        return False
    own, others = first.terms_beyond(second), second.terms_beyond(first)
    swapped = opposed(own, others)
    turned = {one for one, _ in swapped}
    is_turned = runs_backwards(first, second) or _swaps_roles(first, second)
    changes = len(turned) + abs(_denials(first) - _denials(second)) + is_turned
    if not changes and model and len(own) == len(others) == 1:
        return _swaps_for_an_opposite(first, second, {*own, *others}, model)
    if changes != 1:
        return False
    left, right = own.keys() - turned, others.keys() - {other for _, other in swapped}
    shared = len(first.terms) - len(own)
    # A denial is often cut short: "The bulb lights. It does not light."
    is_curt = (first.denials and not left) or (second.denials and not right)
    is_the_same = shared > len(left | right) or (is_curt and 2 * shared > len(left | right))
    if not (left and right) and is_the_same:
        return True
    # Clauses that are worded differently must at least share a subject, and the model must agree.
    has_one_subject = _subject(first) in second.terms and _subject(second) in first.terms
    return bool(model and has_one_subject and _clash(first, second, model))


def takes_back(claim: Statement, following: Statement, wording: Statement) -> bool:
    """For a next clause that leans on the claim: "The pressure rises. Or it falls."

    All that it says is some of the claim, with one of the point's own terms turned round.
    """
    if setting(following) or _ADDITION.search(following.text) or not leans_back(following):
        return False
    new = following.terms_beyond(claim).keys() - english.ASIDE_STEMS
    turned = {other for _, other in opposed(claim.terms.keys() & wording.terms.keys(), new)}
    if new:
        is_turned = new == turned and len(turned) == 1 and not any(map(wording.has, new))
        return is_turned and following.denials == claim.denials
    is_of_the_point = any(map(wording.has, following.terms))
    return is_of_the_point and bool(following.denials) != bool(claim.denials)


def contradicts_in_other_words(
    claim: Statement, other: Statement, wording: Statement, model: Entailment
) -> bool:
    """As "The motor will stop" does "The motor keeps running"."""
    pairs = ((other, wording), (other, claim), (claim, other))
    return setting(claim) == setting(other) and _contradict(pairs, model, SURE_THREE_WAYS)


def leans_back(clause: Statement) -> bool:
    """Whether it has no subject of its own."""
    said = [word for word in clause.words if word not in english.ASIDES]
    return bool(said) and said[0] in english.PRONOUNS


def setting(clause: Statement) -> set[str]:
    """Its conditions, and labels such as the "A" of "bulb A", which would pass for an article."""
    labels = re.findall(r"(?<=\w\s)A\b|^A(?=\s(?:is|has|was|will|does)\b)", clause.text)
    return {*labels, *_CONDITION.findall(clause.text.lower())}


def _denials(clause: Statement) -> int:
    """Its denials, counting "too big to pass" as one, since that means "does not pass"."""
    return clause.denials + bool(_TOO_MUCH.search(clause.text))


def _swaps_roles(first: Statement, second: Statement) -> bool:
    """As "Wolves eat deer" and "Deer eat wolves" do, but not "Deer are eaten by wolves"."""
    ours, theirs = (
        [term for term in each.terms if term not in english.ASIDE_STEMS] for each in (first, second)
    )
    if first.language != "en" or set(ours) != set(theirs) or len(ours) > MOST_TERMS_SWAPPED:
        return False
    if _links(first) != _links(second) or not english.MUTUAL.isdisjoint(first.stems):
        return False
    return any(
        theirs == ours[:a] + ours[c:d] + ours[b:c] + ours[a:b] + ours[d:]
        for a, b, c, d in combinations(range(len(ours) + 1), 4)
    )


def _links(clause: Statement) -> list[str]:
    """Those of its linking words that say who does what."""
    return [word for word in clause.words if word in english.PREPOSITIONS]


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


def _clash(first: Statement, second: Statement, model: Entailment) -> bool:
    return _contradict(((first, second), (second, first)), model, SURE)


def _contradict(
    pairs: Iterable[tuple[Statement, Statement]], model: Entailment, bar: float
) -> bool:
    verdicts = (model.infer(one.text, other.text).verdict for one, other in pairs)
    return all(np.exp(verdict[CONTRADICTION]) > bar for verdict in verdicts)
