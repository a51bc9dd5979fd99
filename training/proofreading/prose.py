"""Correct prose to damage. All of it is under CC BY or CC BY-SA, so weights made of it may ship."""

import random
import re
from collections.abc import Iterable
from itertools import pairwise

from benchmarks import data, edited_prose
from lsa_core.proofreading.tokens import Token, sentences_of

FEWEST_TOKENS, MOST_TOKENS = 5, 48
MOST_TOKENS_OF_A_PAIR = 32
# Most of Wikipedia's sentences are names and dates, which school essays are not.
MOST_NAMES_AND_NUMBERS = 0.1
_UNLIKE_AN_ESSAY = re.compile(r"[^\w\s.,;:?!'’\"“”()%$-]|\( |[ (][,.;)]|\(\)|\w_")


def correct_sentences(tokens: int, chance: random.Random) -> list[list[Token]]:
    """About this many tokens. The prose that is most like an essay is used more than once."""
    news = usable(row["en"] for row in data.rows("parallel_ntrex/sentences.csv"))
    sources = [
        (0.04, news),
        (0.3, usable(edited_prose.articles("fit"))),
        (0.28, usable(edited_prose.textbook("fit"))),
        (0.38, [each for each in usable(data.wikipedia_paragraphs()[::2]) if _is_general(each)]),
    ]
    chosen = []
    for share, sentences in sources:
        chance.shuffle(sentences)
        count = int(share * tokens * len(sentences) / sum(map(len, sentences)))
        chosen += [sentences[index % len(sentences)] for index in range(count)]
    chance.shuffle(chosen)
    return chosen


def neighbouring_sentences() -> list[tuple[list[Token], list[Token]]]:
    """Short sentences and those that follow them, which are the ones that writers run together."""
    texts = edited_prose.articles("fit") + edited_prose.textbook("fit")
    return [
        (first, second)
        for text in texts
        for first, second in pairwise(usable([text]))
        if text[first[-1].end : second[0].start] == " "
        and len(first) + len(second) <= MOST_TOKENS_OF_A_PAIR
        and second[0].text not in ("But", "And", "So", "Or", "Yet")
    ]


def usable(texts: Iterable[str]) -> list[list[Token]]:
    return [
        sentence
        for text in texts
        for sentence in sentences_of(text)
        if FEWEST_TOKENS <= len(sentence) <= MOST_TOKENS
        and sentence[0].text[0].isupper()
        and sentence[-1].text in ".?!"
        and not _UNLIKE_AN_ESSAY.search(text, sentence[0].start, sentence[-1].end)
    ]


def _is_general(sentence: list[Token]) -> bool:
    unusual = sum(token.text[0].isupper() or token.text[0].isdigit() for token in sentence[1:])
    return unusual <= MOST_NAMES_AND_NUMBERS * len(sentence)
