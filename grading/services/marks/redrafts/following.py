"""Comments on one version of an essay, each with what its words became in the next."""

from collections.abc import Iterable
from dataclasses import dataclass

from grading.services.marks.result_parts import TextComment
from lsa_core.text.changes import Changes, Fate, RevisedPassage

# redrafts/comments.js gives a student the same labels as they type.
LABELS = {
    Fate.UNCHANGED: "Not changed",
    Fate.EXTENDED: "Added to",
    Fate.CHANGED: "Changed",
    Fate.REMOVED: "Removed",
}


@dataclass(frozen=True)
class Followed:
    comment: TextComment
    passage: RevisedPassage
    was: str
    became: str

    @property
    def is_unchanged(self) -> bool:
        return self.passage.fate == Fate.UNCHANGED

    @property
    def label(self) -> str:
        return (
            "Only moved" if self.is_unchanged and self.passage.moved else LABELS[self.passage.fate]
        )


def comments(
    given: Iterable[TextComment], changes: Changes, before: str, after: str
) -> list[Followed]:
    followed = []
    for comment in given:
        now = changes.follow(comment.start, comment.end)
        was = before[comment.start : comment.end]
        followed.append(Followed(comment, now, was, after[now.start : now.end]))
    return followed
