"""What to read next: passages close to what the student knows, and a step beyond it."""

from collections.abc import Sequence

import numpy as np

from lsa_core.applications.coverage import COVERED
from lsa_core.applications.index import best
from lsa_core.applications.outline import Passage
from lsa_core.arrays import Indices, Vector
from lsa_core.text.frequency import rarities
from lsa_core.text.sentences import sentence_spans
from lsa_core.text.words import tokenize

# Levels are measured so that a text rewritten for beginners is about 1 below its original.
STEP = 0.25
# A passage this far from the level sought keeps 60% of its appeal, and twice as far, 14%.
TOLERANCE = 0.7
# A run-on sentence is no sign of an advanced writer.
LONGEST_SENTENCE = 35
# What is left of a passage's appeal once the essay has covered it, and again for its topic.
ALREADY_COVERED = 0.5


def reading_levels(texts: Sequence[str], language: str) -> Vector:
    """How hard each text is, from the rarity of its words and the length of its sentences."""
    tokens = tokenize(texts)
    counts = tokens.counts()
    rarity = rarities(tokens.words, language)
    # Names and misspellings are in no word list, and say nothing of the level.
    listed = ~np.isnan(rarity)
    beyond_basic = np.where(listed, rarity - 3.5, 0).clip(min=0)
    vocabulary = (counts @ beyond_basic) / (counts @ listed).clip(min=1)
    sentences = np.array([max(len(sentence_spans(text, language)), 1) for text in texts])
    sentence_length = (tokens.lengths / sentences).clip(5, LONGEST_SENTENCE)
    return 7 * vocabulary + 1.5 * np.log(sentence_length)


def passage_levels(passages: Sequence[Passage], language: str) -> Vector:
    """One passage is a small sample of its author, so its document's level counts for more."""
    own = reading_levels([passage.text for passage in passages], language)
    _, documents = np.unique([passage.title for passage in passages], return_inverse=True)
    typical = np.bincount(documents, own) / np.bincount(documents)
    return 0.75 * typical[documents] + 0.25 * own


def choose_readings(
    closeness: Vector, strengths: Vector, levels: Vector, level: float, topics: Indices, count: int
) -> list[int]:
    """The best passage of each of the best topics, for a writer at `level`.

    Each array has a value for each passage: its match with the essay, how strongly the essay
    covers it, its level and its topic.
    """
    # A writer above or below every text is sent to the hardest or the easiest.
    target = np.clip(level + STEP, levels.min(), levels.max())
    suits = np.exp(-0.5 * ((levels - target) / TOLERANCE) ** 2)
    covered = strengths >= COVERED
    appeal = closeness * suits * np.where(covered, ALREADY_COVERED, 1)
    appeal[np.isin(topics, topics[covered])] *= ALREADY_COVERED
    chosen: list[int] = []
    while len(chosen) < count and (top := best(appeal, 1)):
        chosen += top
        appeal[topics == topics[top[0]]] = 0
    return chosen
