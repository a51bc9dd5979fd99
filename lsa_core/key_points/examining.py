"""Gathering the evidence on one point, which is all the costly work."""

from collections.abc import Iterable
from functools import partial
from zlib import crc32

import numpy as np

from lsa_core.errors import InputError
from lsa_core.key_points import meaning, overlap
from lsa_core.key_points.both_ways import opposite_clause
from lsa_core.key_points.evidence import EVIDENCE_VERSION, MOST_TERMS, OBJECTIONS, RECORD, Evidence
from lsa_core.key_points.locating import Answer, in_sentences, locate
from lsa_core.key_points.points import Objection, Point, wordings_of
from lsa_core.key_points.statements import Statement, statement
from lsa_core.key_points.term_lists import is_a_list
from lsa_core.neural.entailment import Entailment, entailment
from lsa_core.progress import Progress, silent
from lsa_core.space.semantic_space import SemanticSpace
from lsa_core.text.language import LANGUAGES
from lsa_core.text.size import check_essay_length
from lsa_core.text.words import as_texts
from lsa_core.threads import on_every_core

# Progress is told after this many.
_ANSWERS_AT_ONCE = 64


def examine(
    answers: Iterable[str],
    point: Point,
    *,
    prompt: str = "",
    language: str = "en",
    neural: bool = False,
    space: SemanticSpace | None = None,
    progress: Progress = silent,
) -> list[Evidence]:
    """The evidence in each answer. Without `neural` it is from words, and the `space` if given."""
    answers = as_texts(answers)
    for number, answer in enumerate(answers, 1):
        check_essay_length(answer, f"Answer {number}")
    check_essay_length(prompt, "The prompt")
    if language not in LANGUAGES:
        raise InputError(f"The language must be a code such as 'en', not {language!r}.")
    if neural and language != "en":
        raise InputError(f"In {LANGUAGES[language]}, key points can only be found by their words.")
    wordings = [statement(wording, language) for wording in wordings_of(point)]
    asked = statement(prompt, language)
    found: dict[str, Evidence] = {}
    distinct = list(dict.fromkeys(answers))
    for start in range(0, len(distinct), _ANSWERS_AT_ONCE):
        progress("Checking key points", start / len(distinct))
        some = distinct[start : start + _ANSWERS_AT_ONCE]
        model = entailment() if neural else None
        work = partial(_examine, wordings, asked, model, space)
        read = [in_sentences(answer, language) for answer in some]
        # Only the model's work leaves Python's lock free for another core.
        found |= zip(some, on_every_core(work, read) if model else map(work, read), strict=True)
    return [found[answer] for answer in answers]


def _examine(
    wordings: list[Statement],
    prompt: Statement,
    model: Entailment | None,
    space: SemanticSpace | None,
    answer: Answer,
) -> Evidence:
    record = np.zeros((), RECORD)
    record["version"], record["neural"] = EVIDENCE_VERSION, model is not None
    if not answer.sentences:
        return record.tobytes()
    place = locate(answer, wordings, prompt, space)
    passage, span = answer.passage(place.first, place.last), answer.spans[place.likeliest]
    if is_a_list(passage, wordings, prompt):
        record["objection"] = OBJECTIONS.index(Objection.LIST)
    elif opposite := opposite_clause(answer, place, wordings, model):
        record["objection"], span = OBJECTIONS.index(Objection.BOTH_WAYS), opposite
    record["start"], record["end"] = span
    # The model's weights were fitted without a space, and it knows more than one does.
    record["overlap"], nearest = overlap.signals(
        passage, wordings, prompt, None if model else space
    )
    record["sketch"] = overlap.sketch(passage)
    terms = sorted(wordings[nearest].terms.items(), key=lambda term: -term[1])[:MOST_TERMS]
    for at, (term, weight) in enumerate(terms):
        record["terms"][at], record["weights"][at] = crc32(term.encode()), weight
        record["used"][at] = passage.has(term)
    if model:
        record["meaning"], record["vector"] = meaning.signals(passage, wordings, nearest, model)
    return record.tobytes()
