"""A PDF's page numbers and running headers. A line that may be the writer's own is kept."""

import re
from collections import defaultdict
from itertools import pairwise
from statistics import median

from lsa_core.files.documents.pdf_lines import PrintedLine

_PAGE_OF = re.compile(r"\W*(?:page|p\.|seite|página|pagina) *\d{1,4}(?: *\S{1,3} *\d+)?\W*", re.I)
_BARE_NUMBER = re.compile(r"[-–—\[( ]*(\d{1,4})(?: *(?:of|/) *\d+)?[-–—\]) ]*")
# "Arden 2" at the right is a running head in MLA style. "Question 2" at the left is a heading.
_LABEL_AND_NUMBER = re.compile(r"(?:[^\W\d][\w'’.-]* ){0,2}(\d{1,3})[.:)]?")
# Lines at each end of a page that may be a running header or footer.
_EDGE_LINES = 3
# Shares of the page's height from its edge: where only a browser's date and address are printed,
# where the body text usually starts, and the furthest that a header or page number stands.
_RIM, _BODY, _MARGIN = 0.032, 0.085, 0.18
# In the body's type size, the least distance from a header's baseline to that of the text.
_APART = 1.8


def furniture(pages: list[list[PrintedLine]], body_size: float) -> set[PrintedLine]:
    pages = [[line for line in page if not line.in_field] for page in pages]
    drops = [a.baseline - b.baseline for page in pages for a, b in pairwise(page)]
    spacing = median([drop for drop in drops if drop > 0] or [body_size])
    left = min((line.left for page in pages for line in page), default=0)
    right = max((line.right for page in pages for line in page), default=0)
    places = defaultdict(list)
    gaps = {line: gap for page in pages for line, gap in _outermost(page, _APART * body_size)}
    for line in gaps:
        places[re.sub(r"\d+", "0", line.text), round(line.baseline / 4)].append(line)
    fewest_repeats = max(2, min(4, len(pages) // 3 + 1))

    def is_furniture(line: PrintedLine, alike: list[PrintedLine]) -> bool:
        if line.inset < _RIM or _PAGE_OF.fullmatch(line.text):
            return True
        in_margin, flush_right = line.inset < _BODY, line.left > 0.7 * right
        if number := _BARE_NUMBER.fullmatch(line.text):
            placed = in_margin or line.left > left + 6 * line.size
            return placed and _numbers_pages(int(number[1]), line, alike)
        varies = len({other.text for other in alike}) > 1
        if (number := _LABEL_AND_NUMBER.fullmatch(line.text)) and (varies or len(alike) == 1):
            return flush_right and _numbers_pages(int(number[1]), line, alike)
        if len({other.page for other in alike}) < fewest_repeats:
            return False
        if in_margin or line.size < 0.95 * body_size:
            return True
        # Within the body's bounds and in its type, it may be a heading or a sentence's last word.
        is_heading = line.size > 1.12 * body_size or line.bold or (varies and not flush_right)
        return gaps[line] > 1.5 * spacing and not is_heading and len(line.text.split()) <= 8

    return {line for alike in places.values() for line in alike if is_furniture(line, alike)}


def _outermost(page: list[PrintedLine], apart: float) -> list[tuple[PrintedLine, float]]:
    """The lines at the top and foot that a gap parts from the rest, each with that gap."""
    found = []
    by_height = sorted(page, key=lambda line: line.baseline)
    for lines in (by_height, by_height[::-1]):
        gaps = [abs(a.baseline - b.baseline) for a, b in pairwise(lines)] + [float("inf")]
        for at, line in enumerate(lines[:_EDGE_LINES]):
            gap = next((gap for gap in gaps[at:_EDGE_LINES] if gap >= apart), 0)
            if gap and line.inset < _MARGIN:
                found.append((line, gap))
    return found


def _numbers_pages(number: int, line: PrintedLine, alike: list[PrintedLine]) -> bool:
    """It counts from this page or from after a title page, or goes up in step with the pages."""
    in_step = (
        other.page != line.page and str(number + other.page - line.page) in other.text
        for other in alike
    )
    return 0 <= line.page + 1 - number <= 2 or any(in_step)
