"""Proofreading, which needs no grades, domain texts or trained model."""

from collections.abc import Iterable, Sequence
from collections.abc import Set as AbstractSet

from lsa_core.errors import InputError
from lsa_core.progress import Progress, silent
from lsa_core.proofreading import conventions, word_list_spelling
from lsa_core.proofreading.correction import Correction, Kind, without_overlaps
from lsa_core.proofreading.reading import read
from lsa_core.proofreading.tokens import sentences_of
from lsa_core.screening.boilerplate import body
from lsa_core.text.language import LANGUAGES, detect_language
from lsa_core.text.size import check_essay_length
from lsa_core.text.words import as_texts, tokenize, words


def proofread(
    texts: Iterable[str],
    *,
    language: str | None = None,
    prompt: str = "",
    domain_texts: Iterable[str] = (),
    grammar: bool = True,
    progress: Progress = silent,
) -> list[list[Correction]]:
    """The errors in each text, in order. Words of the prompt and the domain texts are spelt right.

    English is checked for everything, with the pretrained model that `lsa download` fetches. With
    `grammar=False`, and in other languages, little but spelling is checked, and no model is needed.
    """
    texts = as_texts(texts)
    for number, text in enumerate(texts, 1):
        check_essay_length(text, f"Text {number}")
    language = language or detect_language(texts)
    if language not in LANGUAGES:
        raise InputError(f"The language must be a code such as 'en', not {language!r}.")
    if not word_list_spelling.has_spelling(language):
        raise InputError(
            f"{LANGUAGES[language]} cannot be proofread: there is no word list for it."
        )
    known = known_words([prompt, *as_texts(domain_texts)])
    found: list[Sequence[Correction]]
    if language == "en" and grammar:
        found = [reading.corrections for reading in read(texts, progress)]
    else:
        found = [without_a_model(text, language) for text in texts]
    return [shown(text, each, known) for text, each in zip(texts, found, strict=True)]


def without_a_model(text: str, language: str) -> list[Correction]:
    argument, _ = body(text)
    sentences = sentences_of(argument, language)
    misspelt = word_list_spelling.corrections(argument, sentences, language)
    by_rule = conventions.corrections(argument, sentences) if language == "en" else ()
    return without_overlaps([*misspelt, *by_rule])


def known_words(sources: Sequence[str]) -> frozenset[str]:
    return frozenset(tokenize(sources).words)


def shown(
    text: str, corrections: Iterable[Correction], known: AbstractSet[str]
) -> list[Correction]:
    """Those that are not about the spelling of a known word."""

    def is_known(correction: Correction) -> bool:
        marked = words(text[correction.start : correction.end])
        return correction.kind == Kind.SPELLING and len(marked) == 1 and marked[0] in known

    return [correction for correction in corrections if not is_known(correction)]
