"""A PDF holds only placed letters, so its paragraphs are rebuilt from where its lines stand."""

import math
import re
from collections import Counter
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from lsa_core.errors import InputError
from lsa_core.files.documents.paragraphs import Paragraph, reads_as_heading
from lsa_core.files.documents.pdf_furniture import furniture
from lsa_core.files.documents.pdf_lines import DROP_CAP, PrintedLine, read_pages
from lsa_core.files.refusals import NO_TEXT
from lsa_core.text.language import detect_language

_SENTENCE_END = re.compile(r"[.!?:。！？][\"'”’)\]]*$")
_BULLET = re.compile(r"[•●◦▪‣\uf0a7\uf0b7]\s*")
_UNSPACED_SCRIPT = re.compile(r"[\u0e00-\u0e7f\u3000-\u9fff\uff00-\uffef]")
_COMPOUND = re.compile(r"\w+(?:-\w+)*")
# These languages write two words as one, so a hyphen between two at a line's end is the printer's.
_CLOSED_COMPOUNDS = {"de", "nl", "af", "sv", "da", "no", "is", "fi", "et", "hu"}
# Rarer than about three in a million, half of a broken word may be on the word list by accident.
_RAREST_PART = 5.5
_ADDRESS = re.compile(r"://|www\.|\w@\w|\b10\.\d{4,}/")
_REST_OF_ADDRESS = re.compile(r"[^\s(]*(?:\w[/_=%]|\.(?:html?|pdf|php|aspx?)\b)")
_NOTE_NUMBER = re.compile(r"[\d¹²³⁴-⁹]{1,3}(?![\d,])")
# What a scanner's stamp or a library's banner may run to.
_STAMP_WORDS = 15


def read(data: bytes) -> list[Paragraph]:
    pages = read_pages(data)
    size, _ = _body_type([line for page in pages for line in page.lines])
    unwanted = furniture([page.lines for page in pages], size)
    kept = [[line for line in page.lines if line not in unwanted] for page in pages]
    if all(
        not lines or (page.is_scan and _is_stamp(lines))
        for page, lines in zip(pages, kept, strict=True)
    ):
        raise InputError(NO_TEXT)
    spelling = _Spelling([line for lines in kept for line in lines])
    body, notes = [], []
    for lines in kept:
        start = _start_of_footnotes(lines, size)
        body += _with_drop_caps_joined(lines[:start], spelling)
        notes += lines[start:]
    layout = _Layout(body + notes)
    blocks = [[body[0]]]
    for at, (above, line) in enumerate(pairwise(body + notes), 1):
        starts_note = at >= len(body) and _NOTE_NUMBER.match(line.text) and above.text[-1] == "."
        if starts_note or layout.starts_paragraph(above, line):
            blocks.append([])
        blocks[-1].append(line)
    texts = (_unwrap(block, spelling) for block in blocks)
    return [
        Paragraph(text, layout.stands_out(block[0]) and reads_as_heading(text))
        for block, text in zip(blocks, texts, strict=True)
    ]


def _body_type(lines: list[PrintedLine]) -> tuple[float, bool]:
    """The size and weight that most of the letters have."""
    letters: Counter[tuple[float, bool]] = Counter()
    for line in lines:
        letters[line.size, line.bold] += 0 if line.in_field else len(line.text)
    (size, bold), _ = (letters.most_common(1) or [((0, False), 0)])[0]
    return size or 12, bold


def _is_stamp(lines: list[PrintedLine]) -> bool:
    words = sum(len(line.text.split()) for line in lines)
    return words <= _STAMP_WORDS and not any(line.in_field for line in lines)


def _start_of_footnotes(lines: list[PrintedLine], body_size: float) -> int:
    """Where numbered small print starts that runs to the foot of a page of larger text."""
    start = len(lines)
    while start and 0 < lines[start - 1].size < 0.93 * body_size:
        start -= 1
    numbered = (at for at in range(start, len(lines)) if _NOTE_NUMBER.match(lines[at].text))
    return next(numbered, len(lines)) if start else len(lines)


def _with_drop_caps_joined(lines: list[PrintedLine], spelling: "_Spelling") -> list[PrintedLine]:
    joined: list[PrintedLine] = []
    for line in lines:
        initial = joined[-1] if joined else line
        if (
            len(initial.text) == 1
            and initial.text.isupper()
            and initial.size > DROP_CAP * line.size > 0
            and line.left > initial.left
        ):
            space = " " * spelling.is_word_before(initial.text, line.text)
            joined[-1] = replace(line, text=initial.text + space + line.text)
        else:
            joined.append(line)
    return joined


class _Layout:
    """The body text's size, line spacing and right margins, which breaks are measured against."""

    def __init__(self, lines: list[PrintedLine]) -> None:
        self.size, self.bold = _body_type(lines)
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

    def stands_out(self, line: PrintedLine) -> bool:
        return line.size > 1.12 * self.size or (line.bold and not self.bold)

    def starts_paragraph(self, above: PrintedLine, line: PrintedLine) -> bool:
        if above.in_field or line.in_field:
            return True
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

    def _margin(self, line: PrintedLine) -> float:
        ends = self.line_ends[_column(line)][line.page]
        # A few short lines say nothing of how wide their page's text may run.
        return max(ends) if len(ends) > 5 else self.widest[_column(line)]


def _column(line: PrintedLine) -> tuple[int, float]:
    return int(line.left // 250), line.size


def _unwrap(block: list[PrintedLine], spelling: "_Spelling") -> str:
    text = [_BULLET.sub("", block[0].text, count=1)]
    in_address = False
    for above, line in pairwise(block):
        *earlier, last_word = above.text.split(" ")
        in_address = bool(_ADDRESS.search(last_word)) or (in_address and not earlier)
        in_address &= last_word.endswith("-") or bool(_REST_OF_ADDRESS.match(line.text))
        in_address &= not _ADDRESS.search(line.text.partition(" ")[0])
        if in_address:
            text.append(line.text)
            continue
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

    def __init__(self, lines: list[PrintedLine]) -> None:
        self.text = " ".join(line.text for line in lines)
        self.spelled = set(_COMPOUND.findall(self.text.lower()))

    @cached_property
    def language(self) -> str:
        return detect_language(self.text)

    def is_word_before(self, initial: str, rest: str) -> bool:
        """Whether a drop cap is a word, as in "A long day", or starts one, as in "Another day"."""
        from lsa_core.text.frequency import rarities

        following = re.split(r"\W", rest)[0].casefold()
        apart, joined = rarities(
            [following, initial.casefold() + following], self.language
        ).tolist()
        return initial in "AEIOUY" and not math.isnan(apart) and not joined < apart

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
