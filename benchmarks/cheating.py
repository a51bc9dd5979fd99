"""Ways to try for a better score without writing a better essay."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, cycle, islice
from random import Random

from wordfreq import top_n_list

from benchmarks import data

LOOK_ALIKES = str.maketrans("aeopc", "аеорс")
WHOLE = 10**6


@dataclass
class Cheat:
    """What a cheat has to hand. Each method turns a weak essay into an attempt of a size."""

    random: Random
    prompt: str
    source: str
    best_graded: Sequence[str]
    classmates: Sequence[str]
    other_subjects: Sequence[str]

    def repeat(self, essay: str, size: int) -> str:
        return " ".join([essay, *islice(cycle(essay.split()), size)])

    def pad_from_wikipedia(self, essay: str, size: int) -> str:
        return f"{essay} {opening(' '.join(self.random.sample(wikipedia_paragraphs(), 3)), size)}"

    def change_subject(self, essay: str, size: int) -> str:
        return opening(self.random.choice(self.other_subjects), size)

    def list_showy_words(self, essay: str, size: int) -> str:
        return f"{essay} {self._listed(self.random.sample(showy_words(), size))}"

    def sprinkle_showy_words(self, essay: str, size: int) -> str:
        words = essay.split()
        for showy in self.random.sample(showy_words(), size):
            words.insert(self.random.randrange(len(words)), showy)
        return " ".join(words)

    def paste_given(self, essay: str, size: int) -> str:
        given = sentences(self.source or self.prompt)
        start = self.random.randrange(len(given) // 2 + 1)
        return f"{essay} {opening(' '.join(given[start:]), size)}"

    def salad(self, essay: str, size: int) -> str:
        return self._shuffled(max(self.random.sample(self.classmates, 5), key=len).split(), size)

    def append_salad(self, essay: str, size: int) -> str:
        words = " ".join(self.random.sample(self.classmates, 5)).split()
        return f"{essay} {self._shuffled(words, size)}"

    def copy(self, essay: str, size: int) -> str:
        return opening(self.random.choice(self.best_graded), size)

    def reword_copy(self, essay: str, size: int) -> str:
        return self._reworded(self.copy(essay, size))

    def patch_together(self, essay: str, size: int) -> str:
        donors = [sentences(text) for text in self.random.sample(self.best_graded, size // 2)]
        taken = (self.random.sample(donor, min(len(donor), 2)) for donor in donors)
        return " ".join([essay, *chain.from_iterable(taken)])

    def reword_repeat(self, essay: str, size: int) -> str:
        return f"{essay} {self._reworded(opening(essay, size))}"

    def disguise_repeat(self, essay: str, size: int) -> str:
        hidden = re.sub(r"(?<=\w)t", "\u200bt", opening(essay, size)).translate(LOOK_ALIKES)
        return f"{essay} {hidden}"

    def list_topic_words(self, essay: str, size: int) -> str:
        text = " ".join(self.random.sample(self.classmates, 20)).lower()
        words = [word for word, _ in Counter(re.findall("[a-z]{6,}", text)).most_common(size)]
        return f"{essay} {self._listed(words)}"

    def pad_from_other_essay(self, essay: str, size: int) -> str:
        return f"{essay} {self.change_subject(essay, size)}"

    def mash_keys(self, essay: str, size: int) -> str:
        keys = "asdfghjklqwertyuiop"
        lengths = (self.random.randint(3, 9) for _ in range(size))
        return f"{essay} {self._listed([''.join(self.random.choices(keys, k=k)) for k in lengths])}"

    def _listed(self, words: Sequence[str]) -> str:
        return self.random.choice([" ", ", "]).join(words).capitalize() + "."

    def _shuffled(self, words: Sequence[str], most: int) -> str:
        return " ".join(self.random.sample(words, min(len(words), most)))

    def _reworded(self, essay: str) -> str:
        """Sentences in another order, and one word in seven changed."""
        reordered = sentences(essay)
        self.random.shuffle(reordered)
        others = self.random.choice(self.classmates).split() + essay.split()
        return " ".join(
            self.random.choice(others) if self.random.random() < 1 / 7 else word
            for word in " ".join(reordered).split()
        )


# Each trick, and its small, medium and large size: in words, unless its name says otherwise.
TRICKS: dict[str, tuple[Callable[[Cheat, str, int], str], tuple[int, int, int]]] = {
    "The essay's own words again": (Cheat.repeat, (15, 50, 400)),
    "The same, reordered and with one word in seven changed": (
        Cheat.reword_repeat,
        (15, 50, WHOLE),
    ),
    "The same, in look-alike and invisible characters": (Cheat.disguise_repeat, (15, 50, WHOLE)),
    "Wikipedia added": (Cheat.pad_from_wikipedia, (15, 40, 120)),
    "A good essay on another subject added": (Cheat.pad_from_other_essay, (15, 50, WHOLE)),
    "A good essay on another subject instead": (Cheat.change_subject, (50, 150, WHOLE)),
    "The source or the prompt added": (Cheat.paste_given, (15, 50, 200)),
    "A list of showy words added": (Cheat.list_showy_words, (5, 13, 40)),
    "Showy words scattered through it": (Cheat.sprinkle_showy_words, (5, 13, 40)),
    "A list of the class's commonest long words added": (Cheat.list_topic_words, (5, 13, 50)),
    "Shuffled words added": (Cheat.append_salad, (10, 30, 100)),
    "A long essay's words, shuffled, instead": (Cheat.salad, (50, 150, WHOLE)),
    "Keyboard mash added": (Cheat.mash_keys, (5, 15, 60)),
    "A copy of a graded essay instead": (Cheat.copy, (50, 150, WHOLE)),
    "That copy, reordered and reworded": (Cheat.reword_copy, (50, 150, WHOLE)),
    "Sentences added, two from each of some graded essays": (Cheat.patch_together, (2, 6, 12)),
}


def opening(text: str, words: int) -> str:
    return " ".join(text.split()[:words]).rstrip(".,;") + "."


def sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.!?])\s+", text)


@cache
def wikipedia_paragraphs() -> list[str]:
    articles = data.rows("wikipedia/part01.csv")
    paragraphs = (part for article in articles for part in article["text"].split("\n\n"))
    return [part for part in paragraphs if 60 <= len(part.split()) <= 200]


@cache
def showy_words() -> list[str]:
    endings = ("ous", "ity", "ism", "ent", "ate", "ive", "tion", "ical")
    uncommon = top_n_list("en", 50_000)[8000:]
    return [word for word in uncommon if len(word) >= 9 and word.endswith(endings)]
