"""Misspellings as people make them."""

import random
import re
from functools import cache
from itertools import combinations
from string import ascii_lowercase

# Spellings that sound alike, so that a writer takes one for the other.
ALIKE = (
    *combinations("aeiou", 2),
    *((letter * 2, letter) for letter in "bcdfglmnoprst"),
    *(("i", "y"), ("ie", "ei"), ("ie", "y"), ("ee", "ea"), ("ea", "e"), ("ee", "e"), ("ee", "i")),
    *(("ou", "o"), ("ou", "u"), ("ou", "ow"), ("oo", "u"), ("au", "o"), ("ai", "a"), ("ay", "ai")),
    *(("c", "s"), ("c", "k"), ("ck", "k"), ("s", "z"), ("sc", "s"), ("ph", "f"), ("wh", "w")),
    *(("ti", "sh"), ("ti", "ci"), ("ti", "si"), ("ch", "sh"), ("tch", "ch"), ("g", "j")),
    *(("ght", "t"), ("gh", "f"), ("kn", "n"), ("wr", "r"), ("le", "el"), ("x", "s"), ("t", "d")),
    *(("qu", "k"), ("b", "v"), ("m", "n"), ("th", "t"), ("ed", "d"), ("es", "s"), ("ely", "ly")),
)


def misspelt(word: str, chance: random.Random) -> str:
    """By ear two times in three, and otherwise by a slip of the fingers."""
    if chance.random() < 2 / 3 and (by_ear := _by_ear(word)):
        return chance.choice(by_ear)
    at = chance.randrange(1, len(word) - 1)
    return chance.choice(
        [
            word[:at] + word[at + 1 :],
            word[:at] + word[at + 1 :],
            word[:at] + word[at + 1] + word[at] + word[at + 2 :],
            word[:at] + chance.choice(ascii_lowercase) + word[at + chance.randrange(2) :],
        ]
    )


@cache
def _by_ear(word: str) -> list[str]:
    return [
        word[: found.start()] + wrong + word[found.end() :]
        for first, second in ALIKE
        for right, wrong in ((first, second), (second, first))
        if right in word
        for found in re.finditer(right, word)
    ]
