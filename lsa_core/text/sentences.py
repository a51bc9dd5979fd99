"""Paragraphs and sentences, as offsets into the text as it was given."""

import re
from itertools import pairwise

from lsa_core.text.sentence_ends import STOPS, sentence_ends

Span = tuple[int, int]

HEADING = re.compile(r"#{1,6}[ \t]+(?=\S)")
# No editor or mail program wraps lines longer than this.
WIDEST_WRAP = 200

_BREAKS = "\n\r\v\f\x85\u2028\u2029"
_LINE = re.compile(rf"\S(?:[^{_BREAKS}]*\S)?")
_LINE_END = re.compile(rf"\r\n|[{_BREAKS}]")
_STOP = re.compile(f"[{STOPS}]")
_FINISHED = re.compile(rf"[{STOPS}:…][\"'”’»)\]」』]*$")
_OTHER_SPACE = re.compile(r"[^\S ]")
_TRIMMED = re.compile(r"\S(?:.*\S)?")


def paragraph_spans(text: str) -> list[Span]:
    """Paragraphs end at blank lines, and at single line ends that are not mere wrapping."""
    spans = [match.span() for match in _LINE.finditer(text)]
    if len(spans) < 2:
        return spans
    lines = [text[start:end] for start, end in spans]
    blank = [len(_LINE_END.findall(text, a[1], b[0])) > 1 for a, b in pairwise(spans)]
    neighbours = list(pairwise(lines))
    width = _wrap_width(
        text, [pair for pair, apart in zip(neighbours, blank, strict=True) if not apart]
    )
    paragraphs = spans[:1]
    for (start, end), apart, (line, following) in zip(spans[1:], blank, neighbours, strict=True):
        if apart or _ends_paragraph(line, following, width):
            paragraphs.append((start, end))
        else:
            paragraphs[-1] = (paragraphs[-1][0], end)
    return paragraphs


def _wrap_width(text: str, neighbours: list[tuple[str, str]]) -> int:
    """The width at which the text was wrapped, or 0 if each line is a paragraph."""
    broken = sorted(len(line) for line, following in neighbours if _runs_on(line, following))
    if not broken or 3 * len(broken) < len(neighbours) or not _STOP.search(text):
        return 0
    width = broken[len(broken) * 3 // 4]
    return width if width <= WIDEST_WRAP else 0


def _runs_on(line: str, following: str) -> bool:
    return not _FINISHED.search(line[-8:]) and following[0].isalpha() and not following[0].isupper()


def _ends_paragraph(line: str, following: str, width: int) -> bool:
    if not width or HEADING.match(line) or HEADING.match(following):
        return True
    if _runs_on(line, following):
        return False
    # The writer ended the line if the next word would easily have fitted on it.
    next_word = following.split(maxsplit=1)[0][:30]
    return len(line) + len(next_word) < 0.8 * width or len(line) > 2 * width


def sentence_spans(text: str, language: str = "en") -> list[Span]:
    """Each sentence, without the space around it. None runs past the end of a paragraph."""
    return [
        sentence
        for paragraph in paragraph_spans(text)
        for sentence in sentences_within(text, paragraph, language)
    ]


def sentences_within(text: str, paragraph: Span, language: str = "en") -> list[Span]:
    """The sentences of one paragraph of the text."""
    offset, end = paragraph
    # Within a paragraph a line end is only wrapping. No offset moves.
    flat = _OTHER_SPACE.sub(" ", text[offset:end])
    bounds = pairwise([0, *sentence_ends(flat, language), len(flat)])
    found = (_TRIMMED.search(flat, start, stop) for start, stop in bounds)
    return [(offset + each.start(), offset + each.end()) for each in found if each]
