"""English errors: the tagger names suspects, the gap model tries their fixes, the judge decides."""

from collections.abc import Sequence

from lsa_core.arrays import Matrix
from lsa_core.neural.encoder import Encoder
from lsa_core.proofreading import conventions, edits, exemptions, judge, mending
from lsa_core.proofreading.correction import Correction, without_overlaps
from lsa_core.proofreading.suspects import Suspect, suspects_in, try_in_context
from lsa_core.proofreading.tokens import Token


def corrections(
    text: str, sentences: Sequence[Sequence[Token]], probabilities: Matrix, encoder: Encoder
) -> list[Correction]:
    suspects = examined(text, sentences, probabilities, encoder)
    return decided(text, sentences, [(judge.certainty(each), each) for each in suspects])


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
    marked: list[Suspect] = []
    for certainty, suspect in sorted(judged, key=lambda pair: -pair[0]):
        if certainty >= judge.LEAST_CERTAINTY and not any(
            _same_error(suspect, each) for each in marked
        ):
            marked.append(suspect)
    found = [mending.correction(text, suspect) for suspect in marked]
    return without_overlaps([*conventions.corrections(text, sentences), *found])


def _same_error(first: Suspect, second: Suspect) -> bool:
    """In "a dogs" both words are suspects, and to fix both would make a new error."""
    is_beside = first.sentence is second.sentence and abs(first.at - second.at) == 1
    of_letters = (edits.MISSPELT, edits.CAPITAL, edits.SMALL_LETTER, f"{edits.INSERT} ,")
    return is_beside and first.best.edit not in of_letters and second.best.edit not in of_letters
