"""Classes of texts, with the places where a teacher would put one comment, by public labels."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby

from rapidfuzz.distance import Levenshtein

from benchmarks import data, realec
from benchmarks.proofreading import jfleg
from lsa_core.proofreading.dictionary import is_english
from lsa_core.proofreading.tokens import tokens_within

Span = tuple[int, int]
HALVES = ("tune", "test")
SENTENCES_IN_A_TEXT = 12
ARTICLES = {"a", "an", "the"}
PREPOSITIONS = {"about", "at", "by", "for", "from", "in", "into", "of", "on", "to", "with"}
AUXILIARIES = {"is", "are", "was", "were", "has", "have", "do", "does"}
# By kind: a word, and what is put in its place.
PLANTED = {
    "agreement": {"is": "are", "are": "is", "has": "have", "have": "has", "does": "do"},
    "article": {"a": "an", "an": "a"},
    "confused word": {"their": "there", "than": "then", "its": "it's", "too": "to"},
    "preposition": {"of": "at", "in": "of", "for": "on", "on": "at", "with": "of"},
}


@dataclass(frozen=True)
class Labelled:
    text: str
    # By comment: where it belongs.
    places: dict[str, list[Span]]


def persuasive(half: str) -> list[Labelled]:
    essays = []
    for number, rows in groupby(data.rows("persuasive/sentences.csv"), lambda row: row["essay"]):
        text, places, paragraph = "", defaultdict(list), None
        for row in rows:
            text += "" if not text else " " if row["paragraph"] == paragraph else "\n\n"
            places[row["role"]].append((len(text), len(text) + len(row["text"])))
            text, paragraph = text + row["text"], row["paragraph"]
        if HALVES[int(number) % 2] == half:
            essays.append(Labelled(text, dict(places)))
    return essays


def short_answers(half: str) -> list[list[Labelled]]:
    """The answers to each of a quarter of the questions, under their labels."""
    by_question = defaultdict(list)
    for row in data.rows("semeval/answers.csv"):
        text = row["text"].strip()
        by_question[row["question"]].append(Labelled(text, {row["label"]: [(0, len(text))]}))
    return [by_question[each] for each in sorted(by_question)[HALVES.index(half) :: 4]]


def realec_errors(half: str) -> list[Labelled]:
    """REALEC says only which words are wrong, so the word itself gives the kind."""
    sentences = []
    for sentence in realec.sentences("fit" if half == "tune" else "test"):
        places = defaultdict(list)
        for span, wrong in zip(sentence.spans, sentence.wrong, strict=True):
            if wrong:
                places[_kind_of_word(sentence.text[slice(*span)].lower())].append(span)
        sentences.append(Labelled(sentence.text, places))
    return list(_as_texts(sentences))


def jfleg_errors(half: str) -> list[Labelled]:
    """A word has an error of a kind if two of the four people changed it in that way."""
    sentences = []
    for text, versions in jfleg(half):
        votes = Counter(change for version in versions for change in set(_changes(text, version)))
        places = defaultdict(list)
        for (kind, span), count in sorted(votes.items()):
            if count >= 2:
                places[kind].append(span)
        sentences.append(Labelled(text, places))
    return list(_as_texts(sentences))


def planted_errors(half: str) -> list[Labelled]:
    """Up to two of each kind in an essay. The errors that it had already are not labelled."""
    draw, essays = random.Random(0), []
    for essay in persuasive(half)[:56]:
        pieces, kinds = re.split(r"(\w+)", essay.text), {}
        for kind, swaps in PLANTED.items():
            able = [at for at, piece in enumerate(pieces) if piece in swaps]
            for at in draw.sample(able, min(len(able), draw.randrange(3))):
                pieces[at], kinds[at] = swaps[pieces[at]], kind
        starts, places = [0, *accumulate(map(len, pieces))], defaultdict(list)
        for at, kind in sorted(kinds.items()):
            places[kind].append((starts[at], starts[at + 1]))
        essays.append(Labelled("".join(pieces), dict(places)))
    return essays


def _kind_of_word(word: str) -> str:
    kinds = {"article": ARTICLES, "preposition": PREPOSITIONS, "auxiliary": AUXILIARIES}
    other = "spelling" if _is_no_word(word) else "other"
    return next((kind for kind, words in kinds.items() if word in words), other)


def _is_no_word(word: str) -> bool:
    return word.isalpha() and not is_english(word)


def _changes(text: str, version: str) -> Iterator[tuple[str, Span]]:
    tokens = tokens_within(text, 0, len(text))
    new = [token.text for token in tokens_within(version, 0, len(version))]
    edits = Levenshtein.editops([token.text.lower() for token in tokens], [*map(str.lower, new)])
    for old_at, new_at, size in edits.as_matching_blocks():
        kept = zip(tokens[old_at : old_at + size], new[new_at:], strict=False)
        yield from (("capitals", token[1:3]) for token, word in kept if token.text != word)
    for tag, old_at, new_at in edits:
        token = tokens[min(old_at, len(tokens) - 1)]
        before = "" if tag == "insert" else token.text
        # What is missing is marked on the words to either side.
        start = tokens[max(old_at - 1, 0)].start if tag == "insert" else token.start
        yield _kind_of_change(before, "" if tag == "delete" else new[new_at]), (start, token.end)


def _kind_of_change(before: str, after: str) -> str:
    old, new = before.lower(), after.lower()
    for kind, words in (("article", ARTICLES), ("preposition", PREPOSITIONS), ("comma", {","})):
        if {old, new} <= words | {""}:
            return kind
    if _is_no_word(old):
        return "spelling"
    plural = old and new and (old + "s" == new or new + "s" == old)
    return "number" if plural or {old, new} <= AUXILIARIES else "other"


def _as_texts(sentences: Sequence[Labelled]) -> Iterator[Labelled]:
    for first in range(0, len(sentences), SENTENCES_IN_A_TEXT):
        text, places = "", defaultdict(list)
        for sentence in sentences[first : first + SENTENCES_IN_A_TEXT]:
            text += " " if text else ""
            for kind, spans in sentence.places.items():
                places[kind] += [(start + len(text), end + len(text)) for start, end in spans]
            text += sentence.text
        yield Labelled(text, dict(places))
