"""Comments on what a passage says, such as one kind of wrong answer.

A Gaussian process on the passage's nearest neighbours estimates whether it would get the comment.
Those that did not get it count too, so a right answer in nearly the same words holds it back.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from lsa_core.arrays import Matrix
from lsa_core.commenting.history import CommentSuggestion, Habit, Marked
from lsa_core.commenting.texts import CommentScope, Text, standardised

# Only the nearest passages are weighed, since the cost grows as the cube of their number.
NEIGHBOURS = 60
# The kernel's share for what any two passages have in common, and the labels' noise.
BASE, NOISE = 0.05, 0.05
# The estimate, less so many of its standard deviations, must reach the bar.
CAUTION, BAR, BAR_ON_WORDS_ALONE = 0.3, 0.45, 0.5
# A comment is only weighed if it was used on a passage at least this like the new one.
LEAST_LIKENESS = 0.25


def suggest(
    text: Text, latest_first: Sequence[Marked], habits: Sequence[Habit], extent: CommentScope
) -> Iterator[CommentSuggestion]:
    own = text.passages(extent)
    parts = [marked.text.passages(extent) for marked in latest_first]
    spans = [span for part in parts for span in part.spans]
    text_of = np.repeat(np.arange(len(parts)), [len(part.spans) for part in parts])
    vectors = standardised(np.concatenate([part.vectors for part in (*parts, own)]))
    terms = sparse.vstack([part.terms for part in (*parts, own)], format="csr")
    is_read = np.count_nonzero(vectors, axis=1) > 0

    def likeness(rows: Sequence[int], columns: Sequence[int] | slice) -> Matrix:
        wording = (terms[columns] @ terms[rows].T).toarray().T
        meaning = vectors[rows] @ vectors[columns].T
        # Without the encoder, the words stand in for the meaning.
        unread = np.outer(~is_read[rows], ~is_read[columns])
        like: Matrix = np.exp(wording + np.where(unread, wording, meaning) - 2)
        return like

    to_marked = likeness(range(len(spans), len(vectors)), slice(len(spans)))
    bar = BAR if own.vectors.any() else BAR_ON_WORDS_ALONE
    known_for = {habit.comment: habit.known_for for habit in habits}
    for span, like in zip(own.spans, to_marked, strict=True):
        nearest = np.argsort(-like, kind="stable")[:NEIGHBOURS]
        neighbours = [(latest_first[text_of[row]], spans[row]) for row in nearest]
        close = neighbours[: np.count_nonzero(like >= LEAST_LIKENESS)]
        comments = {
            comment
            for marked, place in close
            for comment in marked.used
            if comment in known_for and marked.label(comment, place) == 1
        }
        if not comments:
            continue
        among = BASE + likeness(nearest.tolist(), nearest.tolist()) + NOISE * np.eye(len(nearest))
        for comment in sorted(comments):
            known = text_of[nearest] < known_for[comment]
            labels = np.array([marked.label(comment, place) for marked, place in neighbours])
            to_known = BASE + like[nearest[known]]
            weights = np.linalg.solve(among[np.ix_(known, known)], to_known)
            deviation = np.sqrt(max(1 + BASE - weights @ to_known, 0))
            if weights @ labels[known] - CAUTION * deviation >= bar:
                yield CommentSuggestion(comment, span)
