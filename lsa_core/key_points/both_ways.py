"""Finding where an answer says both a point and its opposite."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, pairwise, product

from lsa_core.key_points import english
from lsa_core.key_points.locating import Answer, Location, in_sentences
from lsa_core.key_points.opposites import (
    are_opposites,
    contradicts_in_other_words,
    leans_back,
    setting,
    takes_back,
)
from lsa_core.key_points.statements import Statement, opposed, reverses, statement
from lsa_core.neural.entailment import Entailment
from lsa_core.text.sentences import Span

# A clause that has this much of a point, or this much of whose terms are the point's, is about it.
ABOUT_THE_POINT = 0.5
# Only so many clauses about a point are compared, which bounds the work on a repetitive essay.
MOST_CLAIMS = 6
# So many other sentences are put to the model, of an answer that has most of the point's terms.
MOST_RIVALS = 2

_JOINT = re.compile(
    r"[;；]|,?\s\(?(?=(?:but|yet|however|whereas|or (?:maybe|perhaps|possibly|else))\b)"
    r"|,?\s\(?(?=or (?:the opposite|the reverse|the other way a?round)\W*$)"
)
_CLAUSE_END = re.compile(
    rf"{_JOINT.pattern}"
    r"|(?:,\s|\s(?=and\s|or\s))(?=(?:and\s|or\s)?(?:also\s)?(?:it|they|the|there)\b)"
)
_DEGREE = r"(?:more|less|fewer|(?!water|other|paper|filter|answer)\w+er)\b"
_THE_MORE = re.compile(rf"(?i)\bthe {_DEGREE}.{{1,80}}, the {_DEGREE}")
# This "no" answers the question, and denies nothing that follows it.
_REPLY = re.compile(r"^no(?:[,:]| because)\s+(?=\w)", re.IGNORECASE)
_RETRACTION = re.compile(
    rf"(?:(?:{'|'.join(sorted(english.ASIDES))}|in fact|then again)\W+){{0,3}}(?:"
    r"(?:this|that|it)(?: statement| claim)?(?:"
    r"(?: is|'s)(?: actually| all)? (?:false|wrong|untrue|incorrect|a myth)"
    r"|(?: isn't| is not|'s not)(?: actually)? (?:true|right|correct|so|the case|what happens))"
    r"|none of (?:this|that) is true|not(?: really)?"
    r"|(?:(?:it is|it's|it could be|it might be) )?"
    r"the (?:opposite|reverse|other way a?round)(?: is(?: also)? true| happens)?"
    r"|(?:it|they) (?:(?:is|are|was|were|does|do|did|may|might|will)(?:n't| not)|won't))\W*"
)
_OR_NOT = re.compile(r"\b(is|are|was|were|does|do|did|may|might|will|can|could) or \1(?: ?not|n't)")
_CHOICE = re.compile(r"(\w+)(?:,? or (?:maybe |perhaps |possibly )?|/)(?=(\w+))")


@dataclass(frozen=True, eq=False)
class _Clause:
    said: Statement
    # The span and the number of its sentence.
    span: Span
    sentence: int


def opposite_clause(
    answer: Answer, place: Location, wordings: list[Statement], model: Entailment | None
) -> Span | None:
    """The sentence that takes back what it, or another, says of the point."""
    clauses = list(_clauses(answer))
    following = dict(pairwise(clauses))
    read = [each for each in clauses if place.first <= each.sentence <= place.last]
    about = _about_the_point(clauses, wordings, is_read_whole=len(read) == len(clauses))
    for clause in about or read[-2:]:
        after = following.get(clause)
        if after and _RETRACTION.fullmatch(after.said.text.lower().replace("’", "'")):
            return after.span
    claims = [each for each in read if each in about][:MOST_CLAIMS]
    for claim in claims:
        nearest = max(wordings, key=lambda wording: claim.said.share_of(wording.terms))
        span = _against(claim, following.get(claim), about, nearest, model)
        if span and not _has_both(nearest, model):
            return span
    return _rival(clauses, claims, wordings, model) if model and claims else None


def _rival(
    clauses: list[_Clause], claims: list[_Clause], wordings: list[Statement], model: Entailment
) -> Span | None:
    """Another sentence, next to the plainest claim or about the point, that says otherwise."""
    claim, wording = max(product(claims, wordings), key=lambda p: p[0].said.share_of(p[1].terms))
    if claim.said.share_of(wording.terms) < ABOUT_THE_POINT:
        return None
    shares = {
        other: _share(other.said, wording)
        for other in clauses
        if other.sentence != claim.sentence and _may_be_compared(claim, other)
    }
    rivals = [
        other
        for other, share in shares.items()
        if share >= ABOUT_THE_POINT
        or (other.sentence == claim.sentence + 1 and (share or leans_back(other.said)))
    ]
    for other in sorted(rivals, key=shares.__getitem__, reverse=True)[:MOST_RIVALS]:
        if contradicts_in_other_words(claim.said, other.said, wording, model):
            return other.span
    return None


def _against(
    claim: _Clause,
    after: _Clause | None,
    about: list[_Clause],
    wording: Statement,
    model: Entailment | None,
) -> Span | None:
    if _leaves_a_choice(claim.said, wording):
        return claim.span
    if after and takes_back(claim.said, after.said, wording):
        return after.span
    for number, other in enumerate(about):
        asked = model if number < MOST_CLAIMS else None
        if _may_be_compared(claim, other) and are_opposites(claim.said, other.said, asked):
            return claim.span if reverses(claim.said, wording) else other.span
    return None


def _clauses(answer: Answer) -> Iterator[_Clause]:
    for number, sentence in enumerate(answer.sentences):
        # Neither half of "The more …, the less …" claims anything alone.
        ends = _JOINT if _THE_MORE.search(sentence.text) else _CLAUSE_END
        for text in ends.split(_REPLY.sub("", sentence.text)):
            if (said := statement(text, answer.language)).words:
                yield _Clause(said, answer.spans[number], number)


def _about_the_point(
    clauses: list[_Clause], wordings: list[Statement], *, is_read_whole: bool
) -> list[_Clause]:
    """An answer may put the point in words of its own, and then its nearest clauses count."""
    shares = [max(_share(each.said, wording) for wording in wordings) for each in clauses]
    rated = list(zip(clauses, shares, strict=True))
    least = min(ABOUT_THE_POINT, max(shares, default=0) / 2) if is_read_whole else ABOUT_THE_POINT
    return [clause for clause, share in rated if share and share >= least]


def _share(clause: Statement, wording: Statement) -> float:
    return max(clause.share_of(wording.terms), wording.share_of(clause.terms))


def _may_be_compared(first: _Clause, second: _Clause) -> bool:
    """Not if they are far apart and one opens with a pronoun, which may mean something else."""
    opening = {word for each in (first, second) for word in each.said.words[:3]}
    is_near = abs(first.sentence - second.sentence) <= 1
    return first is not second and (is_near or opening.isdisjoint(english.PRONOUNS))


def _leaves_a_choice(claim: Statement, wording: Statement) -> bool:
    """As "rises or falls" and "may or may not" do, where the point does not."""
    text = claim.text.lower().replace("’", "'")
    if claim.language != "en" or setting(claim) - setting(wording):
        return False
    if _OR_NOT.search(text):
        return not _OR_NOT.search(wording.text.lower())
    choices = (statement(" ".join(pair), "en").stems for pair in _CHOICE.findall(text))
    return any(opposed(pair[:1], pair[1:]) and sum(map(wording.has, pair)) == 1 for pair in choices)


def _has_both(wording: Statement, model: Entailment | None) -> bool:
    """A point may itself say that something is so here, and not so there."""
    clauses = [clause.said for clause in _clauses(in_sentences(wording.text, wording.language))]
    return any(are_opposites(*pair, model) for pair in combinations(clauses, 2))
