"""A PDF holds only placed letters, so its paragraphs are rebuilt from where its lines stand."""

import math
import re
from collections import Counter
from functools import cached_property
from itertools import pairwise

from lsa_core.errors import InputError
from lsa_core.files.documents.paragraphs import Paragraph, reads_as_heading
from lsa_core.files.documents.pdf_lines import Line, read_lines
from lsa_core.files.refusals import NO_TEXT
from lsa_core.text.language import detect_language

_PAGE_NUMBER = re.compile(
    r"\W*(?:(?:page|p\.|seite|página) *)?\d{1,4}(?: *(?:of|/) *\d+)?\W*", re.I
)
_NAME_AND_NUMBER = re.compile(r"[^\W\d][\w'’-]* \d{1,3}")
_SENTENCE_END = re.compile(r"[.!?:。！？][\"'”’)\]]*$")
_BULLET = re.compile(r"[•●◦▪‣\uf0a7\uf0b7]\s*")
_UNSPACED_SCRIPT = re.compile(r"[\u0e00-\u0e7f\u3000-\u9fff\uff00-\uffef]")
_COMPOUND = re.compile(r"\w+(?:-\w+)*")
# These languages write two words as one, so a hyphen between two at a line's end is the printer's.
_CLOSED_COMPOUNDS = {"de", "nl", "af", "sv", "da", "no", "is", "fi", "et", "hu"}
_RAREST_PART = 5.5
# Lines at each end of a page that may be a running header or footer.
_EDGE_LINES = 2
# Shares of the page's height from its edge: where only a browser's date and address are printed,
# where the body text usually starts, and the furthest that a header or page number stands.
_RIM, _BODY, _MARGIN = 0.032, 0.085, 0.18


def read(data: bytes) -> list[Paragraph]:
    pages = read_lines(data)
    furniture = _furniture(pages)
    lines = [line for page in pages for line in page if line not in furniture]
    if not lines:
        raise InputError(NO_TEXT)
    layout = _Layout(lines)
    blocks = [[lines[0]]]
    for above, line in pairwise(lines):
        if layout.starts_paragraph(above, line):
            blocks.append([])
        blocks[-1].append(line)
    spelling = _Spelling(lines)
    texts = (_unwrap(block, spelling) for block in blocks)
    return [
        Paragraph(text, layout.stands_out(block[0]) and reads_as_heading(text))
        for block, text in zip(blocks, texts, strict=True)
    ]


def _furniture(pages: list[list[Line]]) -> set[Line]:
    """Page numbers, and what stands in the same place on page after page."""
    edges = [line for page in pages for line in _edge_lines(page)]

    def pattern(line: Line) -> tuple[str, int]:
        return re.sub(r"\d+", "0", line.text), round(line.baseline / 4)

    repeats = Counter(map(pattern, edges))
    return {
        line
        for line in edges
        if line.inset < _RIM
        or _PAGE_NUMBER.fullmatch(line.text)
        or (repeats[pattern(line)] > max(1, min(3, len(pages) // 3)) and not _is_prose(line))
        or (_NAME_AND_NUMBER.fullmatch(line.text) and _is_flush_right(line, pages[line.page]))
    }


def _edge_lines(page: list[Line]) -> set[Line]:
    by_height = sorted(page, key=lambda line: line.baseline)
    outermost = by_height[:_EDGE_LINES] + by_height[-_EDGE_LINES:]
    return {line for line in outermost if line.inset < _MARGIN}


def _is_prose(line: Line) -> bool:
    """A long line where the body text starts or ends, which a page may repeat by chance."""
    return line.inset > _BODY and len(line.text.split()) > 8


def _is_flush_right(line: Line, page: list[Line]) -> bool:
    return line.left > 0.7 * max(other.right for other in page)


class _Layout:
    """The body text's size, line spacing and right margins, which breaks are measured against."""

    def __init__(self, lines: list[Line]) -> None:
        letters: Counter[tuple[float, bool]] = Counter()
        for line in lines:
            letters[line.size, line.bold] += len(line.text)
        self.size, self.bold = letters.most_common(1)[0][0]
        # Only a line that breaks in mid-sentence is sure to show the spacing within a paragraph.
        drops = Counter(
            round(above.baseline - line.baseline)
            for above, line in pairwise(lines)
            if above.size == line.size == self.size
            and above.baseline > line.baseline
            and not _SENTENCE_END.search(above.text)
        )
        self.spacing = drops.most_common(1)[0][0] if drops else 1.2 * self.size
        self.line_ends: dict[tuple[int, float], dict[int, list[float]]] = {}
        for line in lines:
            pages = self.line_ends.setdefault(_column(line), {})
            pages.setdefault(line.page, []).append(line.right)
        self.widest = {
            column: max(map(max, pages.values())) for column, pages in self.line_ends.items()
        }

    def stands_out(self, line: Line) -> bool:
        return line.size > 1.12 * self.size or (line.bold and not self.bold)

    def starts_paragraph(self, above: Line, line: Line) -> bool:
        if _BULLET.match(line.text) or abs(above.size - line.size) > 0.12 * line.size:
            return True
        drop = above.baseline - line.baseline if above.page == line.page else 0
        if drop > 1.2 * self.spacing * max(1, line.size / self.size):
            return True
        ended = _SENTENCE_END.search(above.text) is not None
        if ended and line.size < line.left - above.left < 6 * line.size:
            return True
        margin = self._margin(above)
        first_word = line.size if _UNSPACED_SCRIPT.match(line.text) else line.first_word_width
        room = margin - above.right - first_word
        # Had the paragraph gone on, its next word would have been set on the line above.
        if room > (0.6 * line.size if ended else 0.25 * (margin - above.left) + line.size):
            return not line.text[0].islower() or ended
        centred = abs(above.left - line.left) > 6 * line.size and drop > 0
        return (centred or above.bold != line.bold) and not line.text[0].islower()

    def _margin(self, line: Line) -> float:
        ends = self.line_ends[_column(line)][line.page]
        # A few short lines say nothing of how wide their page's text may run.
        return max(ends) if len(ends) > 5 else self.widest[_column(line)]


def _column(line: Line) -> tuple[int, float]:
    return int(line.left // 250), line.size


def _unwrap(block: list[Line], spelling: "_Spelling") -> str:
    text = [_BULLET.sub("", block[0].text, count=1)]
    for above, line in pairwise(block):
        broken = re.search(r"(\w+)-$", above.text)
        rest = _COMPOUND.match(line.text)
        if broken and rest:
            if not spelling.keeps_hyphen(broken[1], rest[0]):
                text[-1] = text[-1][:-1]
        elif not (
            above.text[-1] in "—\xad"
            or re.search(r"\S–$", above.text)
            or (_UNSPACED_SCRIPT.match(above.text[-1]) and _UNSPACED_SCRIPT.match(line.text))
        ):
            text.append(" ")
        text.append(line.text)
    return "".join(text)


class _Spelling:
    """Tells "well-known" from "pho-tosynthesis", first by how the document itself spells it."""

    def __init__(self, lines: list[Line]) -> None:
        self.text = " ".join(line.text for line in lines)
        self.spelled = set(_COMPOUND.findall(self.text.lower()))

    @cached_property
    def language(self) -> str:
        return detect_language(self.text)

    def keeps_hyphen(self, start: str, rest: str) -> bool:
        if f"{start}{rest}".lower() in self.spelled:
            return False
        if f"{start}-{rest}".lower() in self.spelled or not (start.isalpha() and rest[0].islower()):
            return True
        if self.language in _CLOSED_COMPOUNDS:
            return False
        from lsa_core.text.frequency import rarities

        words = [word.casefold() for word in (start, rest.partition("-")[0], start + rest)]
        first, second, joined = rarities(words, self.language).tolist()
        return first <= _RAREST_PART and second <= _RAREST_PART and math.isnan(joined)
