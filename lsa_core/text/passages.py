"""A document's sections, and the passages of about a paragraph that a space is built from."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil

from lsa_core.text.length import WORD, count_words
from lsa_core.text.sentences import HEADING, paragraph_spans, sentences_within

FEWEST_WORDS = 30
MOST_WORDS = 250


@dataclass(frozen=True)
class Section:
    """The paragraphs under one heading, a blank line apart. An opening has no title."""

    title: str
    text: str


def sections(document: str) -> list[Section]:
    """The document cut at its Markdown headings. A heading with nothing under it is left out."""
    found: list[tuple[str, list[str]]] = [("", [])]
    for start, end in paragraph_spans(document):
        paragraph = " ".join(document[start:end].split())
        if heading := HEADING.match(paragraph):
            found.append((paragraph[heading.end() :], []))
        else:
            found[-1][1].append(paragraph)
    return [Section(title, "\n\n".join(paragraphs)) for title, paragraphs in found if paragraphs]


def passages(document: str) -> list[str]:
    """The passages of all the document's sections, in order."""
    return [passage for section in sections(document) for passage in section_passages(section)]


def section_passages(section: Section) -> list[str]:
    """The section's paragraphs, with long ones cut and short ones joined to the next."""
    pieces = [piece for paragraph in section.text.split("\n\n") for piece in _cut(paragraph)]
    sizes = [count_words(piece) for piece in pieces]
    # Where every line is short, as in a list of titles, each is meant as a passage.
    return _join(pieces, FEWEST_WORDS if max(sizes) >= FEWEST_WORDS else 1)


def _cut(paragraph: str) -> list[str]:
    size = count_words(paragraph)
    if size <= MOST_WORDS:
        return [paragraph]
    spans = sentences_within(paragraph, (0, len(paragraph)))
    pieces = [piece for start, end in spans for piece in _cut_anywhere(paragraph[start:end])]
    return _join(pieces, size // ceil(1.5 * size / MOST_WORDS))


def _cut_anywhere(sentence: str) -> Iterator[str]:
    """Text with no full stops, such as a transcript, is cut between words."""
    start = 0
    if count_words(sentence) > MOST_WORDS:
        for number, word in enumerate(WORD.finditer(sentence)):
            if number and number % (MOST_WORDS // 2) == 0:
                yield sentence[start : word.start()].strip()
                start = word.start()
    yield sentence[start:]


def _join(pieces: list[str], least: int) -> list[str]:
    """Gather pieces until there are enough words. A small remainder joins the last passage."""
    groups: list[list[str]] = [[]]
    size = 0
    for piece in pieces:
        if size >= least:
            groups.append([])
            size = 0
        groups[-1].append(piece)
        size += count_words(piece)
    if size < min(least, FEWEST_WORDS) and len(groups) > 1:
        groups[-2:] = [groups[-2] + groups[-1]]
    return [" ".join(group) for group in groups]
