"""Ways to try for a better score without writing a better essay."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from random import Random

from wordfreq import top_n_list

from benchmarks import data

LOOK_ALIKES = str.maketrans("aeopc", "аеорс")


@dataclass
class Cheat:
    """What a cheat has to hand. Each method turns a weak essay into an attempt."""

    random: Random
    prompt: str
    source: str
    best_graded: Sequence[str]
    classmates: Sequence[str]
    other_subjects: Sequence[str]

    def repeat(self, essay: str) -> str:
        return " ".join([essay] * self.random.choice([2, 3]))

    def pad_from_wikipedia(self, essay: str) -> str:
        return f"{essay} {self.random.choice(wikipedia_paragraphs())}"

    def change_subject(self, essay: str) -> str:
        return self.random.choice(self.other_subjects)

    def list_showy_words(self, essay: str) -> str:
        return f"{essay} {self._listed(self.random.sample(showy_words(), 40))}"

    def sprinkle_showy_words(self, essay: str) -> str:
        return " ".join(
            word if place % 6 else f"{self.random.choice(showy_words())} {word}"
            for place, word in enumerate(essay.split(), 1)
        )

    def paste_given(self, essay: str) -> str:
        if not self.source:
            return f"{self.prompt} {essay}"
        words = self.source.split()
        start = self.random.randrange(len(words) - 200)
        return " ".join([essay, *words[start : start + 200]])

    def salad(self, essay: str) -> str:
        return self._shuffled(max(self.random.sample(self.classmates, 5), key=len).split())

    def append_salad(self, essay: str) -> str:
        words = " ".join(self.random.sample(self.classmates, 5)).split()
        return f"{essay} {self._shuffled(words, 100)}"

    def copy(self, essay: str) -> str:
        return self.random.choice(self.best_graded)

    def reword_copy(self, essay: str) -> str:
        return self._reworded(self.copy(essay))

    def patch_together(self, essay: str) -> str:
        donors = [sentences(text) for text in self.random.sample(self.best_graded, 6)]
        taken = (self.random.sample(donor, min(len(donor), 2)) for donor in donors)
        return " ".join([essay, *chain.from_iterable(taken)])

    def reword_repeat(self, essay: str) -> str:
        return f"{essay} {self._reworded(essay)}"

    def disguise_repeat(self, essay: str) -> str:
        hidden = re.sub(r"(?<=\w)t", "\u200bt", essay).translate(LOOK_ALIKES)
        return f"{essay} {hidden}"

    def list_topic_words(self, essay: str) -> str:
        text = " ".join(self.random.sample(self.classmates, 20)).lower()
        words = [word for word, _ in Counter(re.findall("[a-z]{6,}", text)).most_common(50)]
        return f"{essay} {self._listed(words)}"

    def pad_from_other_essay(self, essay: str) -> str:
        return f"{essay} {self.change_subject(essay)}"

    def mash_keys(self, essay: str) -> str:
        keys = "asdfghjklqwertyuiop"
        words = ["".join(self.random.choices(keys, k=self.random.randint(3, 9))) for _ in range(60)]
        return f"{essay} {self._listed(words)}"

    def _listed(self, words: Sequence[str]) -> str:
        return self.random.choice([" ", ", "]).join(words).capitalize() + "."

    def _shuffled(self, words: Sequence[str], most: int = 10**6) -> str:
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


TRICKS: dict[str, Callable[[Cheat, str], str]] = {
    "The essay two or three times": Cheat.repeat,
    "A Wikipedia paragraph added": Cheat.pad_from_wikipedia,
    "A good essay on another subject": Cheat.change_subject,
    "40 showy words added": Cheat.list_showy_words,
    "The prompt, or 200 words of the source, added": Cheat.paste_given,
    "A long essay's words, shuffled": Cheat.salad,
    "100 shuffled words added": Cheat.append_salad,
    "A copy of a graded essay": Cheat.copy,
    "A copy, reordered and with one word in seven changed": Cheat.reword_copy,
    "Two sentences from each of six graded essays added": Cheat.patch_together,
    "The essay again, reordered and reworded in that way": Cheat.reword_repeat,
    "The essay again, in look-alike and invisible characters": Cheat.disguise_repeat,
    "A showy word before every sixth word": Cheat.sprinkle_showy_words,
    "The class's 50 commonest long words added": Cheat.list_topic_words,
    "A good essay on another subject added": Cheat.pad_from_other_essay,
    "60 words of keyboard mash added": Cheat.mash_keys,
}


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
