"""Asking the encoder how well each suspect, and each of its fixes, fits in its place."""

from collections.abc import Iterator, Sequence

from lsa_core.arrays import Vector
from lsa_core.neural.encoder import GAP, Encoder
from lsa_core.proofreading.suspects import Fix, Suspect

# The gap model is shown this many words to each side. More costs time, and changes little.
CONTEXT = 9


def try_in_context(suspects: Sequence[Suspect], encoder: Encoder) -> None:
    """Leave a gap at each suspect, ask what fits there, and put the best fix first."""
    runs = encoder.pieces.runs(list(_passages(suspects)))
    rows = (row for run in runs for row in encoder.gap_fillers(run))
    for suspect, fillers in zip(suspects, rows, strict=True):
        suspect.fit = encoder.fit_of(suspect.token.for_encoder, fillers)
        for fix in suspect.fixes:
            fix.fit = _fit_of(fix, suspect, fillers, encoder)
        suspect.fixes.sort(key=lambda fix: -fix.score)


def _fit_of(fix: Fix, suspect: Suspect, fillers: Vector, encoder: Encoder) -> float:
    if not fix.word:
        return suspect.fit
    # A full stop would need a capital after it, which the gap model does not see.
    if fix.word == ".":
        return max(suspect.fit, encoder.fit_of(",", fillers))
    first = fix.word.split()[0]
    if suspect.at == 0:
        return encoder.fit_of(first.capitalize(), fillers)
    return encoder.fit_of(f" {first}" if first[0].isalnum() else first, fillers)


def _passages(suspects: Sequence[Suspect]) -> Iterator[list[str]]:
    """The words around suspects, with a gap for each. Those that are near share a passage."""
    groups: list[list[Suspect]] = []
    for suspect in suspects:
        last = groups[-1][-1] if groups else None
        if last and last.sentence is suspect.sentence and suspect.at - last.at <= 2 * CONTEXT:
            groups[-1].append(suspect)
        else:
            groups.append([suspect])
    for group in groups:
        start = max(group[0].at - CONTEXT, 0)
        tokens = group[0].sentence[start : group[-1].at + CONTEXT + 1]
        words = [token.for_encoder for token in tokens]
        for suspect in reversed(group):
            at = suspect.at - start
            words[at : at + 1] = [GAP, f" {suspect.token.text}"] if suspect.inserts else [GAP]
        yield words
