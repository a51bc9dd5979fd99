"""Comments on the part that a passage plays in its essay: the thesis, a quotation, the last word.

A kernel ridge regression ranks an essay's passages, and the first is offered if that would have
been right on the marked essays, each judged without its own comments.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import numpy as np
from scipy import sparse

from lsa_core.arrays import Mask, Matrix, Vector
from lsa_core.commenting.history import FEWEST_USES, CommentSuggestion, Habit, Marked
from lsa_core.commenting.texts import CommentScope, Passages, Text, standardised

# The regression costs the cube of this. It is about twenty essays' sentences.
MOST_PASSAGES = 500
# A heavy penalty, since a comment has only a few uses among hundreds of passages.
RIDGE = 6.0
# A comment on this share of the essays is expected on the next one too.
USUAL = 0.75
# On average its passages must rank above this share of their essays'. Chance is a half.
LEAST_RANK = 0.7
# Any other comment is offered only at scores from which this share was right.
LEAST_PRECISION = 0.8


def suggest(
    text: Text, latest_first: Sequence[Marked], habits: Sequence[Habit], extent: CommentScope
) -> Iterator[CommentSuggestion]:
    own = text.passages(extent)
    parts = [marked.text.passages(extent) for marked in latest_first]
    bounds = np.cumsum([0, *(len(part.spans) for part in parts)])
    window = int(np.count_nonzero(bounds[1:] <= MOST_PASSAGES))
    habits = [
        habit
        for habit in habits
        if sum(habit.comment in marked.used for marked in latest_first[:window]) >= FEWEST_USES
    ]
    if not habits or len(own.spans) < 2:
        return
    kernel = _kernel([*parts[:window], own], int(bounds[window]))

    def known_for(habit: Habit) -> int:
        return min(habit.known_for, window)

    for count, group in groupby(sorted(habits, key=known_for), known_for):
        comments, size = [habit.comment for habit in group], bounds[count]
        labels = np.array(
            [
                [marked.label(comment, span) for comment in comments]
                for marked, part in zip(latest_first[:count], parts, strict=False)
                for span in part.spans
            ]
        )
        inverse = np.linalg.inv(kernel[:size, :size] + RIDGE * np.eye(size))
        weights = inverse @ labels
        scores = kernel[bounds[window] :, :size] @ weights
        essays = [slice(*ends) for ends in pairwise(bounds[: count + 1]) if ends[1] > ends[0]]
        held_out = [labels[at] - np.linalg.solve(inverse[at, at], weights[at]) for at in essays]
        for column, comment in enumerate(comments):
            used = [labels[at, column] == 1 for at in essays]
            if scores[:, column].max() >= _bar([each[:, column] for each in held_out], used):
                yield CommentSuggestion(comment, own.spans[scores[:, column].argmax()])


def _kernel(parts: Sequence[Passages], columns: int) -> Matrix:
    """Between every passage and the first so many. The weights were chosen on theses."""

    def products(rows: Matrix) -> Matrix:
        return rows @ rows[:columns].T

    places = np.concatenate([part.places for part in parts])
    section = places[:, 0] + 2 * places[:, 1]
    same_section = section[:, None] == section[:columns]
    near = np.exp(-((places[:, 2, None] - places[:columns, 2]) ** 2) / 2)
    # Taking away its essay's mean leaves a passage's manner, without the topic.
    manner = products(standardised(np.concatenate([_centred(part.vectors) for part in parts])))
    terms = sparse.vstack([part.terms for part in parts], format="csr")
    alike = manner + (terms @ terms[:columns].T).toarray()
    voices = products(np.concatenate([part.voices for part in parts]))
    echoes = products(np.concatenate([part.echoes for part in parts])[:, None])
    kernel: Matrix = same_section * (near / 2 + alike) + alike + voices / 2 + echoes / 8
    return kernel


def _centred(vectors: Matrix) -> Matrix:
    read = vectors.any(axis=1, keepdims=True)
    centred: Matrix = read * (vectors - vectors.sum(axis=0) / max(read.sum(), 1))
    return centred


def _bar(scores: Sequence[Vector], used: Sequence[Mask]) -> float:
    """The least score at which to offer an essay's first passage, from each essay's own."""
    best = np.array([each.max() for each in scores])
    right = np.array([has[each.argmax()] for each, has in zip(scores, used, strict=True)])
    ranks = [
        np.mean(each[~has] < each[has].max())
        for each, has in zip(scores, used, strict=True)
        if has.any() and not has.all()
    ]
    is_usual = len(ranks) >= max(USUAL * len(scores), FEWEST_USES)
    # So few essays cannot show how often it is right, so it has the benefit of the doubt at first.
    is_often_right = right.sum() + FEWEST_USES >= (len(right) + FEWEST_USES) / 2
    if is_usual and is_often_right and np.mean(ranks) >= LEAST_RANK:
        return -np.inf
    order = np.argsort(-best)
    hits = np.cumsum(right[order])
    precise = hits >= np.maximum(LEAST_PRECISION * np.arange(1, len(hits) + 1), FEWEST_USES)
    return float(best[order][precise & right[order]].min(initial=np.inf))
