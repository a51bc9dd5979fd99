"""Two ways to have a point's words without making it: a list of terms, and having it both ways."""

import re
from collections.abc import Iterator

from lsa_core.key_points import english
from lsa_core.key_points.locating import Answer, Place
from lsa_core.key_points.statements import Statement, opposed, statement
from lsa_core.text.sentences import Span

# Prose has about two linking words in five, and hasty notes one in five.
FEWEST_LINKING_SHARE, LONG_RUN_WORDS = 0.1, 8
# Of its words, a list has at least this share in items of one or two terms.
ITEMS_SHARE = 0.75
# A clause that has this much of a point, or this much of whose terms are the point's, is about it.
ABOUT_THE_POINT = 0.5

_ITEM_END = re.compile(r"[,;:./|•·、，；。]|\s[-–—]\s")
_CHOICE_END = re.compile(rf"{_ITEM_END.pattern}|\b(?:and|or)\b")
_CLAUSE_END = re.compile(
    r"[;；]|,?\s(?=(?:but|yet|however|whereas|or maybe)\b)"
    r"|(?:,\s|\s(?=and\s|or\s))(?=(?:and\s|or\s)?(?:also\s)?(?:it|they|the|there)\b)"
)
# What is supposed, asked or put down to others is not claimed.
_NOT_CLAIMED = re.compile(
    r"\?$|\b(?:if|unless|otherwise|whether|when|without|until|before|once)\b"
    r"|\b(?:some|many|people|others|critics|might|may)\b.{0,20}\b(?:think|believe|say|argue|claim)",
    re.IGNORECASE,
)
_RETRACTION = re.compile(
    r"(?:(?:but|however|actually|no|wait|well|in fact|or)\W+)*(?:"
    r"(?:this|that|it|none of this)(?: statement| claim)?(?: is|'s| isn't| is not|'s not)"
    r"(?<!n't)(?<!not)(?: actually| all)? (?:false|wrong|untrue|incorrect|a myth)"
    r"|(?:this|that|it)(?: statement| claim)?(?: isn't| is not|'s not) (?:true|right|so|the case)"
    r"|the (?:opposite|reverse) is(?: also)? true|not really"
    r"|(?:it|they) (?:is|are|does|do|will|did)(?:n't| not))\W*",
    re.IGNORECASE,
)


def is_a_list(passage: Statement, wordings: list[Statement], prompt: Statement, lang: str) -> bool:
    """Whether it only names terms, where the point says something about them."""
    items = [statement(each, lang) for each in _ITEM_END.split(passage.text)]
    items = [item for item in items if item.words]
    if len(passage.words) < 3 and len(items) < 2:
        return False
    if any(_names_what_is_asked(passage, wording, prompt, lang) for wording in wordings):
        return False
    bare = [item for item in items if len(item.words) == 1 or _is_two_terms(item)]
    bare_share = sum(len(item.words) for item in bare) / len(passage.words)
    if bare_share >= ITEMS_SHARE and (len(bare) > 2 or len(items) == len(passage.words)):
        return True
    if any(_is_part_of(passage, wording) for wording in wordings):
        return False
    # With no word list, nothing is known to be a linking word.
    if not any(each.linking.count(True) for each in (*wordings, prompt)) and lang != "en":
        return False
    linking = sum(passage.linking) / len(passage.words)
    if len(passage.words) >= LONG_RUN_WORDS and linking == 0:
        return True
    only_the_key = not passage.terms_beyond(*wordings)
    return len(passage.terms) > 2 and only_the_key and linking < FEWEST_LINKING_SHARE


def opposite_clause(answer: Answer, place: Place, wordings: list[Statement]) -> Span | None:
    """A clause that takes back what another says of the point, whichever of them is right."""
    about: list[tuple[Span, Statement]] = []
    follows_the_point = False
    for span, clause in _clauses(answer):
        if follows_the_point and _RETRACTION.fullmatch(clause.text.replace("’", "'")):
            return span
        follows_the_point = any(_is_about(clause, wording) for wording in wordings)
        if follows_the_point:
            about.append((span, clause))
    start, end = answer.spans[place.first][0], answer.spans[place.last][1]
    for claim in (clause for span, clause in about if start <= span[0] < end):
        for span, other in about:
            if _are_opposites(claim, other) and not any(_are_both_in(claim, other, wordings)):
                return span if _agrees(claim, wordings) else next(s for s, c in about if c is claim)
    return None


def _is_two_terms(item: Statement) -> bool:
    return len(item.words) == 2 and not any(item.linking)


def _names_what_is_asked(
    passage: Statement, wording: Statement, prompt: Statement, language: str
) -> bool:
    """A point may itself be a name or a list, as in "The gases are nitrogen and oxygen"."""
    if len(passage.terms_beyond(wording, prompt)) > len(wording.terms):
        return False
    if not any(wording.linking) and len(wording.words) < 3:
        return True
    choices = [statement(each, language) for each in _CHOICE_END.split(wording.text)]
    choices = [each for each in choices if each.words]
    if len(choices) < 2 or any(len(each.terms) > 2 for each in choices[1:]):
        return False
    named = {term for each in choices[1:] for term in each.terms} | {*list(choices[0].terms)[-1:]}
    return all(term in named for term in wording.terms if passage.has(term)) or (
        len(choices[0].terms) <= 2
    )


def _is_part_of(passage: Statement, wording: Statement) -> bool:
    def without_articles(each: Statement) -> str:
        return f" {' '.join(stem for stem in each.stems if stem not in english.ARTICLES)} "

    return without_articles(passage) in without_articles(wording)


def _clauses(answer: Answer) -> Iterator[tuple[Span, Statement]]:
    """Each with the span of its sentence."""
    for span, sentence in zip(answer.spans, answer.sentences, strict=True):
        for text in _CLAUSE_END.split(sentence.text):
            if (clause := statement(text, answer.language)).words:
                yield span, clause


def _is_about(clause: Statement, wording: Statement) -> bool:
    shares = clause.share_of(wording.terms), wording.share_of(clause.terms)
    return max(shares) >= ABOUT_THE_POINT


def _are_opposites(first: Statement, second: Statement) -> bool:
    """One change turns a claim round. Two make a contrast: "A is open, but B is closed"."""
    conditions = [set(_NOT_CLAIMED.findall(each.text.lower())) for each in (first, second)]
    if conditions[0] != conditions[1]:
        return False
    own, others = first.terms_beyond(second), second.terms_beyond(first)
    swapped = opposed(own, others)
    if len({one for one, _ in swapped}) + abs(first.denials - second.denials) != 1:
        return False
    for one, other in swapped:
        own.pop(one, None)
        others.pop(other, None)
    shared = len(first.terms) - len(own)
    if (own and others) or shared <= max(len(own), len(others)):
        return False
    return _labels(first) == _labels(second)


def _labels(clause: Statement) -> set[str]:
    """Such as the "A" of "bulb A", which would otherwise pass for an article."""
    return set(re.findall(r"(?<=\w\s)A\b|^A(?=\s(?:is|has|was|will|does)\b)", clause.text))


def _are_both_in(first: Statement, second: Statement, wordings: list[Statement]) -> Iterator[bool]:
    """A point may itself say that something is so here, and not so there."""
    for wording in wordings:
        parts = [part for part in re.split(r"(?<=[.;])\s", wording.text) if part]
        halves = [half for part in parts for half in _CLAUSE_END.split(part)]
        clauses = [statement(half, "en") for half in halves]
        yield any(_are_opposites(a, b) for a in clauses for b in clauses if a.words and b.words)


def _agrees(clause: Statement, wordings: list[Statement]) -> bool:
    wording = max(wordings, key=lambda each: clause.share_of(each.terms))
    swapped = opposed(clause.terms_beyond(wording), wording.terms_beyond(clause))
    return (bool(clause.denials) != bool(wording.denials)) == bool(swapped)
