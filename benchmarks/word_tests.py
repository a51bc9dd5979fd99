"""What a space knows of words, for ours or any other with a `place`."""

import numpy as np
import wordfreq
from scipy.spatial.distance import pdist
from scipy.stats import pearsonr, spearmanr

from benchmarks import data, word_lists
from lsa_core import SemanticSpace
from lsa_core.applications.word_maps import word_map
from lsa_core.space.cosine import paired_cosines, unit_rows

EVERY = 10
CANDIDATES = 30_000


def antonyms(space: SemanticSpace) -> str:
    triples = [entry for group in word_lists.RELATIVES for entry in group if len(entry) == 3]
    word, synonym, antonym = (space.place(column) for column in zip(*triples, strict=True))
    others = (synonym, antonym, np.roll(synonym, 7, axis=0))
    return ", ".join(f"{paired_cosines(word, other).mean():.2f}" for other in others)


def analogies(space: SemanticSpace) -> str:
    rows = data.rows("analogies/questions.csv")[::EVERY]
    candidates = unit_rows(space.place(wordfreq.top_n_list("en", CANDIDATES)))
    a, b, c, d = (unit_rows(space.place([row[key] for row in rows])) for key in "abcd")
    scores = (b - a + c) @ candidates.T
    for given in (a, b, c):
        scores[given @ candidates.T > 0.9999] = -np.inf
    right = paired_cosines(candidates[scores.argmax(axis=1)], d) > 0.9999
    grammar = np.array([row["category"].startswith("gram") for row in rows])
    return f"{right[~grammar].mean():.2f} of meaning, {right[grammar].mean():.2f} of grammar"


def number_line(space: SemanticSpace) -> str:
    places = word_map(space, word_lists.NUMBERS, dimensions=1)[:, 0]
    rho = spearmanr(places, range(len(places)))[0]
    return f"{' '.join(str(n + 1) for n in np.argsort(places * np.sign(rho)))} (ρ {abs(rho):.2f})"


def city_map(space: SemanticSpace) -> float:
    north, east = np.radians(list(word_lists.CITIES.values())).T
    globe = np.c_[np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)]
    return float(pearsonr(pdist(word_map(space, list(word_lists.CITIES))), pdist(globe))[0])
