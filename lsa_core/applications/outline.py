"""Documents as passages that know where they are from, and as the topics an essay may cover."""

import textwrap
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

import numpy as np

from lsa_core.text.length import count_words
from lsa_core.text.passages import section_passages, sections

# Each is a title and a text.
Documents = Sequence[tuple[str, str]]
Item = TypeVar("Item")

MOST_TOPICS = 40
# Texts without headings are cut into about this many parts in all.
UNTITLED_PARTS = 6
FEWEST_TOPIC_WORDS = 15
_BACK_MATTER = {
    "references", "bibliography", "works cited", "sources", "further reading", "notes", "index",
    "contents", "table of contents", "acknowledgements", "acknowledgments", "external links",
}  # fmt: skip


@dataclass(frozen=True)
class Passage:
    """`title` is its document's, and `section` the heading above it, if there is one."""

    title: str
    section: str
    text: str

    @property
    def with_heading(self) -> str:
        return f"{self.section}\n{self.text}"


@dataclass(frozen=True)
class Topic:
    """A section, some short sections together, or a part of a text that has no headings."""

    title: str
    passages: list[Passage]


def document_passages(documents: Documents) -> list[Passage]:
    return [
        Passage(title, section.title, passage)
        for title, text in documents
        for section in sections(text)
        for passage in section_passages(section)
    ]


def topics(documents: Documents) -> list[Topic]:
    """Few enough topics for a student to read through, each with a title of its own."""
    outlines = [found for title, text in documents if (found := _sections(title, text))]
    too_many = sum(map(len, outlines)) > MOST_TOPICS
    found = []
    for outline in outlines:
        if len(outline) == 1:
            found += _parts(
                outline[0], UNTITLED_PARTS // len(outlines), is_alone=len(outlines) == 1
            )
        elif too_many:
            found += _merged(outline, MOST_TOPICS // len(outlines))
        else:
            found += outline
    uses = Counter(topic.title for topic in found)
    return [
        Topic(f"{topic.passages[0].title}: {topic.title}", topic.passages)
        if uses[topic.title] > 1 and topic.title != topic.passages[0].title
        else topic
        for topic in found
    ]


def _sections(title: str, text: str) -> list[Topic]:
    found = [
        Topic(
            section.title or title,
            [Passage(title, section.title, passage) for passage in section_passages(section)],
        )
        for section in sections(text)
        if section.title.casefold().strip("0123456789.: ") not in _BACK_MATTER
    ]
    # A byline or a caption under a heading is no topic.
    real = [t for t in found if sum(count_words(p.text) for p in t.passages) >= FEWEST_TOPIC_WORDS]
    return real or found


def _parts(whole: Topic, count: int, *, is_alone: bool) -> list[Topic]:
    runs = _runs(whole.passages, count)
    if len(runs) == 1:
        return [Topic(whole.passages[0].title or whole.title, whole.passages)]
    part = "Part" if is_alone else f"{whole.passages[0].title}, part"
    return [
        Topic(f"{part} {number}, from “{_opening(run[0].text)}”", run)
        for number, run in enumerate(runs, start=1)
    ]


def _opening(text: str) -> str:
    text = text.lstrip("\"“'‘")
    return textwrap.shorten(text, 50, placeholder="…").lstrip("…") or f"{text[:20]}…"


def _merged(outline: list[Topic], count: int) -> list[Topic]:
    # Two halves of a chapter have no better name than the chapter.
    runs = _runs(outline, count if count > 2 else 1)
    merged = []
    for run in runs:
        passages = [passage for topic in run for passage in topic.passages]
        span = run[0].title if len(run) == 1 else f"{run[0].title} to {run[-1].title}"
        merged.append(Topic(span if len(runs) > 1 else passages[0].title, passages))
    return merged


def _runs(items: list[Item], count: int) -> list[list[Item]]:
    cuts = np.linspace(0, len(items), min(max(count, 1), len(items)) + 1).round().astype(int)
    return [items[start:end] for start, end in pairwise(cuts)]
