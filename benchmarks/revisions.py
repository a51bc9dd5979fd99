"""Essays with their errors corrected, and essays with faulty text in long words added."""

import re
from collections.abc import Sequence
from random import Random

from benchmarks import data
from lsa_core.proofreading.correction import Correction

# Each has errors of grammar, and no misspelling. The subjects come from the essay itself.
_FAULTY = (
    "The {adjective} {noun} of {subject} are {verb} a {adjective} {noun}s.",
    "Furthermore {subject} have many {adjective} {noun} which is {verb} the {subject}.",
    "This {noun}s is more {adjective}er because {subject} it {verb} to {adjective} {noun}.",
    "Consequently, peoples must to {verb} {noun} about {subject} for be {adjective}.",
    "Nevertheless a {noun}s of the {subject} was {verb} very much {adjective} {noun}.",
    "Although {subject} can {verb}s an {noun}, but they is {adjective} in {noun}.",
    "Everyone are {verb} that {adjective} {subject} do not has no {noun}.",
    "Is {adjective} for {verb} the {noun}, {subject} make us {adjective}ly {noun}.",
)
_LONG_WORDS = {
    "adjective": (
        "substantial", "fundamental", "extraordinary", "significant", "comprehensive",
        "indispensable", "sophisticated", "unprecedented", "controversial", "advantageous",
        "contemporary", "conventional", "intellectual", "influential", "considerable",
    ),
    "noun": (
        "implication", "circumstance", "perspective", "characteristic", "consideration",
        "manifestation", "interpretation", "accomplishment", "transformation", "determination",
        "infrastructure", "consequence", "contribution", "development", "environment",
    ),
    "verb": (
        "demonstrate", "facilitate", "acknowledge", "accommodate", "differentiate", "incorporate",
        "illustrate", "substantiate", "emphasize", "investigate", "communicate", "appreciate",
    ),
}  # fmt: skip
ADDED_SENTENCES = 4
JFLEG_SENTENCES = 20


def with_faulty_text(essay: str, random: Random) -> str:
    words = _LONG_WORDS | {"subject": re.findall("[a-z]{6,}", essay.lower()) or ["things"]}
    added = (
        re.sub(r"{(\w+)}", lambda slot: random.choice(words[slot[1]]), sentence)
        for sentence in random.sample(_FAULTY, ADDED_SENTENCES)
    )
    return f"{essay}\n\n{' '.join(added)}"


def with_suggestions_taken(essay: str, corrections: Sequence[Correction]) -> str:
    for each in reversed(corrections):
        if each.suggestions:
            essay = essay[: each.start] + each.suggestions[0] + essay[each.end :]
    return essay


def jfleg_pairs(count: int, rows: slice) -> tuple[list[str], list[str]]:
    """Texts strung together from learners' sentences, and the same as one person corrected them."""
    random, sentences = Random(0), data.rows("jfleg/sentences.csv")[rows]
    drawn = [random.sample(sentences, JFLEG_SENTENCES) for _ in range(count)]
    return (
        [_joined(each, "text") for each in drawn],
        [_joined(each, f"corrected{1 + number % 4}") for number, each in enumerate(drawn)],
    )


def _joined(rows: Sequence[dict[str, str]], column: str) -> str:
    """JFLEG has a space before each sign."""
    return re.sub(r" (?=[.,;:?!)]|n't|'\w)", "", " ".join(row[column].strip() for row in rows))
