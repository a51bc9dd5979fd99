"""Why the model gave its score, as a student is told it, beside the errors that they can see."""

from grading.models import Assessment, Essay
from grading.services.marks import evidence
from grading.services.marks.result_parts import Influence, Mark, Proofread, Source
from lsa_core.proofreading.correction import Kind

# In steps of the scale: a part of an explanation this small is called neither help nor harm.
SLIGHT = 0.05
MEANINGS = {
    "content": "How close your ideas are to those of essays that were graded well",
    "length": "How much you wrote that counted",
    "vocabulary": "How varied and precise your words are",
    "sentences": "How much your sentences differ in length and in how they start",
    "mechanics": "How correct your writing is",
}
# For a part that lowered the score. To chase vocabulary or variety would help no reader.
ADVICE = {
    "content": "Read the question again. Answer each part of it, with a reason or an example.",
    "length": "Take one of your points further: say why it is so, or give an example.",
}
_KEYS = {name: key for key, name in evidence.PART_NAMES.items()}
_KINDS_OF_PART = {"mechanics": tuple(Kind), "sentences": (Kind.RUN_ON, Kind.FRAGMENT)}
# With less than this share of the word limit left, there is no room to write more.
_ROOM = 0.1


def of(
    essay: Essay, assessment: Assessment | None, mark: Mark | None, proofread: Proofread | None
) -> list[Influence]:
    if assessment is None or mark is None or mark.source == Source.PERSON:
        return []
    slight = SLIGHT * essay.assignment.scale.step
    used = {key: amount for key, amount in assessment.explanation.items() if amount}
    influences = []
    for part in evidence.parts({"baseline": 0.0} | used):
        key = _KEYS.get(part.name, "")
        direction = (part.points > slight) - (part.points < -slight)
        if mark.point or key in MEANINGS:
            influences.append(
                Influence(
                    name=part.name,
                    meaning=MEANINGS.get(key, ""),
                    direction=direction,
                    amount=part.points if mark.point else None,
                    to_fix=_to_fix(key, proofread),
                    advice=_advice(essay, key, direction, proofread),
                )
            )
    return influences


def _to_fix(key: str, proofread: Proofread | None) -> int:
    kinds = _KINDS_OF_PART.get(key, ())
    return sum(each.kind in kinds for each in proofread.corrections) if proofread else 0


def _advice(essay: Essay, key: str, direction: int, proofread: Proofread | None) -> str:
    to_fix = _to_fix(key, proofread)
    if to_fix and key == "mechanics":
        return _about_errors(_marked(to_fix, "error", "errors"), direction)
    if to_fix:
        marked = _marked(to_fix, "run-on or fragment", "run-ons or fragments")
        return f"This part does not say whether they are correct. Fix {marked}."
    if direction >= 0:
        return ""
    most = essay.assignment.max_words
    if key == "length" and most and essay.word_count > most * (1 - _ROOM):
        return ""
    return ADVICE.get(key, "")


def _about_errors(marked: str, direction: int) -> str:
    if direction < 0:
        return f"Fix {marked}."
    effect = (
        "still did better here than a typical one"
        if direction
        else "lost little for that this time"
    )
    return f"Fix {marked}. Your essay {effect}."


def _marked(count: int, one: str, several: str) -> str:
    return f"the {one} that is marked" if count == 1 else f"the {count} {several} that are marked"
