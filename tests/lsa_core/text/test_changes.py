"""Comparing two versions of a text."""

import random

import pytest

from lsa_core.text import alignment
from lsa_core.text.changes import Changes, Fate

AXIS = "The axis of the Earth is tilted, and so the light comes in low in winter."
DAYS = "The days are longer in summer, which gives the ground more time to warm."
ORBIT = "The orbit is almost a circle, so distance has very little to do with the seasons at all."


def told(before, after):
    changes = Changes(before, after)
    return (
        [before[cut.start : cut.end].strip() for cut in changes.removed],
        [after[start:end] for start, end in changes.added],
        [after[move.start : move.end] for move in changes.moved],
    )


def became(before, words, after):
    start = before.index(words)
    found = Changes(before, after).follow(start, start + len(words))
    return found.fate, after[found.start : found.end]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (AXIS, AXIS.replace("tilted", "leaning"), (["tilted"], ["leaning"], [])),
        ("", "New words.", ([], ["New words."], [])),
        ("Old words.", "", (["Old words."], [], [])),
        ('It\'s "warm" now.\r\nYes.', "It’s “warm”  now.\nYes.", ([], [], [])),
        ("She 👩‍🔬 says so.", "She 👩‍🚀 says so.", (["👩‍🔬"], ["👩‍🚀"], [])),
        ("夏天很热。", "夏天很长。", (["热"], ["长"], [])),
        (f"{AXIS}\n\n{ORBIT}\n\n{DAYS}", f"{ORBIT}\n\n{AXIS}\n\n{DAYS}", ([], [], [AXIS])),
        (
            f"{AXIS}\n\n{ORBIT}",
            f"{ORBIT}\n\n{AXIS.replace('light', 'sun')}",
            (["light"], ["sun"], [AXIS.replace("light", "sun")]),
        ),
    ],
)
def test_changes_are_told_word_by_word(before, after, expected):
    assert told(before, after) == expected


@pytest.mark.parametrize(
    ("words", "after", "expected"),
    [
        ("tilted", f"{DAYS} {AXIS} {ORBIT}", (Fate.UNCHANGED, "tilted")),
        ("tilted", f"{AXIS} {DAYS} {ORBIT}".replace("tilted", "askew"), (Fate.CHANGED, "askew")),
        (DAYS, f"{AXIS} {ORBIT}", (Fate.REMOVED, "")),
        (DAYS, f"{AXIS} {DAYS} Oslo has 18. Wow. {ORBIT}", (Fate.EXTENDED, f"{DAYS} Oslo has 18.")),
        (DAYS, f"{AXIS} {DAYS}\n\nOslo has 18. {ORBIT}", (Fate.UNCHANGED, DAYS)),
        (DAYS, f"{AXIS} June nights shrink! {ORBIT}", (Fate.CHANGED, "June nights shrink!")),
    ],
)
def test_a_passage_is_followed_to_what_it_became(words, after, expected):
    assert became(f"{AXIS} {DAYS} {ORBIT}", words, after) == expected


def paragraph(rng, number):
    """Its own words, among common ones."""
    common = ["the", "of", "and", "🌍", "naïve"]
    words = (f"{rng.choice(common)} p{number}w{at}" for at in range(rng.randint(8, 20)))
    return " ".join(each + "." * (rng.random() < 0.1) for each in words) + " end."


@pytest.mark.parametrize("seed", range(40))
def test_passages_are_found_however_paragraphs_are_edited_cut_and_shuffled(seed):
    rng = random.Random(seed)
    old = [paragraph(rng, number) for number in range(6)]
    new = [each.replace(f"p{at}w4", f"edit{at}") for at, each in enumerate(old[:-1])]
    rng.shuffle(new)
    rng.shuffle(old)
    before, after = "\n\n".join(old), "\n\n".join(new)
    for number in range(5):
        assert became(before, f"p{number}w4", after) == (Fate.CHANGED, f"edit{number}")
        assert became(before, f"p{number}w2", after) == (Fate.UNCHANGED, f"p{number}w2")
    assert became(before, "p5w3", after) == (Fate.REMOVED, "")


@pytest.mark.parametrize("seed", range(60))
def test_whatever_the_texts_nothing_is_lost_and_unchanged_means_the_same_words(seed):
    rng = random.Random(seed)
    vocabulary = [*(f"w{at}" for at in range(rng.choice([2, 8, 200]))), ".", "👩‍🔬", "\n"]
    words = rng.choices(vocabulary, k=rng.randint(1, 150))
    edited = list(words)
    for _ in range(rng.randint(0, 6)):
        at = rng.randint(0, len(edited))
        cut = edited[at : at + rng.randint(0, 25)]
        edited[at : at + len(cut)] = rng.choices(vocabulary, k=rng.randint(0, 4))
        to = rng.randint(0, len(edited))
        edited[to:to] = cut * rng.randint(0, 2)
    before, after = " ".join(words), " ".join(edited)
    changes = Changes(before, after)
    removed, added, _ = told(before, after)
    assert sorted(f"{before} {' '.join(added)}".split()) == sorted(
        f"{after} {' '.join(removed)}".split()
    )
    assert all(0 <= cut.at <= len(after) for cut in changes.removed)
    for _ in range(20):
        first = rng.randrange(len(words))
        marked = " ".join(words[first : first + rng.randint(1, 12)])
        start = len(" ".join([*words[:first], ""]))
        found = changes.follow(start, start + len(marked))
        now = " ".join(after[found.start : found.end].split())
        assert 0 <= found.start <= found.end <= len(after)
        assert (found.fate == Fate.REMOVED) == (now == "")
        if found.fate == Fate.UNCHANGED:
            assert now.split() == marked.split()
        if found.fate == Fate.EXTENDED:
            assert " ".join(marked.split()) in now


def test_texts_with_nothing_to_pin_them_are_compared_in_bounded_parts(monkeypatch):
    rng, sizes, compare = random.Random(0), [], alignment.Indel.opcodes

    def noted(old, new):
        sizes.append(len(old) * len(new))
        return compare(old, new)

    monkeypatch.setattr(alignment.Indel, "opcodes", noted)
    monkeypatch.setattr(alignment, "_LONGEST_GAP", 100)
    Changes(*(" ".join(rng.choices("ab", k=2000)) for _ in range(2)))
    assert 0 < sum(sizes) <= 100 * 2020
