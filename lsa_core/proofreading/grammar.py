"""English errors: the tagger names suspects, the gap model tries their fixes, the judge decides."""

from collections.abc import Sequence
from itertools import chain

from lsa_core.arrays import Matrix
from lsa_core.neural.encoder import Encoder
from lsa_core.proofreading import conventions, edits, exemptions, judge, mending, uncheckable
from lsa_core.proofreading.correction import Correction, without_overlaps
from lsa_core.proofreading.gaps import try_in_context
from lsa_core.proofreading.suspects import Suspect, suspects_in
from lsa_core.proofreading.tokens import Token


def corrections(
    text: str, sentences: Sequence[Sequence[Token]], probabilities: Matrix, encoder: Encoder
) -> list[Correction]:
    words = [token for token in chain(*sentences) if token.is_word]
    is_foreign = uncheckable.is_foreign([word.text.lower() for word in words], "en")
    if is_foreign and (notice := uncheckable.as_foreign(words, "en")):
        return notice
    suspects = examined(text, sentences, probabilities, encoder)
    found = decided(text, sentences, [(judge.certainty(each), each) for each in suspects])
    return without_overlaps([*uncheckable.in_capitals(words), *found])


def examined(
    text: str, sentences: Sequence[Sequence[Token]], probabilities: Matrix, encoder: Encoder
) -> list[Suspect]:
    """The suspects that may be marked, with all the evidence on them."""
    names, quoted = exemptions.names(sentences), exemptions.quoted(text, sentences)
    suspects = [
        suspect
        for suspect in suspects_in(sentences, probabilities, names)
        if suspect.token not in quoted
    ]
    try_in_context(suspects, encoder)
    return suspects


def decided(
    text: str, sentences: Sequence[Sequence[Token]], judged: Sequence[tuple[float, Suspect]]
) -> list[Correction]:
    """`judged` has each suspect after the judge's certainty of it."""
    marked: dict[Token, Suspect] = {}
    for certainty, suspect in sorted(judged, key=lambda pair: -pair[0]):
        around = suspect.sentence[max(suspect.at - 1, 0) : suspect.at + 2]
        beside = (marked[token] for token in around if token in marked)
        if certainty >= judge.LEAST_CERTAINTY and not any(
            _same_error(suspect, each) for each in beside
        ):
            marked[suspect.token] = suspect
    found = [mending.correction(text, suspect) for suspect in marked.values()]
    return without_overlaps([*conventions.corrections(text, sentences), *found])


def _same_error(first: Suspect, beside: Suspect) -> bool:
    """In "a dogs" both words are suspects, and to fix both would make a new error."""
    independent = (edits.MISSPELT, edits.CAPITAL, edits.SMALL_LETTER, f"{edits.INSERT} ,")
    return first.best.edit not in independent and beside.best.edit not in independent
