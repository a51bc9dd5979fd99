"""A document's sections, and the passages of about a paragraph that a space is built from."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil

import regex

from lsa_core.text.length import WORD, count_words
from lsa_core.text.sentences import HEADING, paragraph_spans, sentences_within

# A shorter passage shows too few words together, and a longer one mixes subjects.
FEWEST_WORDS = 30
MOST_WORDS = 250

# It starts with a capital or a number, and ends in a word, or in a question mark if numbered.
_TITLE = regex.compile(r"[\p{Lu}\p{Lo}\d].{0,70}[\p{L}\p{M}\d]|\d.{0,70}\?")


@dataclass(frozen=True)
class Section:
    """The paragraphs under one heading, a blank line apart. An opening has no title."""

    title: str
    text: str


def sections(document: str) -> list[Section]:
    """The document cut at its headings. A heading with nothing under it is left out."""
    paragraphs = [" ".join(document[start:end].split()) for start, end in paragraph_spans(document)]
    if not any(map(HEADING.match, paragraphs)):
        paragraphs = _with_headings_marked(paragraphs)
    found: list[tuple[str, list[str]]] = [("", [])]
    for paragraph in paragraphs:
        if heading := HEADING.match(paragraph):
            found.append((paragraph[heading.end() :], []))
        else:
            found[-1][1].append(paragraph)
    return [Section(title, "\n\n".join(body)) for title, body in found if body]


def _with_headings_marked(paragraphs: list[str]) -> list[str]:
    """In plain text, a heading is a short line with no full stop, over a real paragraph."""
    is_title = [bool(_TITLE.fullmatch(text)) for text in paragraphs]
    marked = list(paragraphs)
    for number, following in enumerate(paragraphs[1:]):
        # The last of three short lines is the end of a list.
        ends_list = number > 1 and is_title[number - 1] and is_title[number - 2]
        if is_title[number] and not ends_list and count_words(following) >= FEWEST_WORDS:
            marked[number] = f"# {paragraphs[number]}"
    return marked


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
