"""Front and back matter: the parts of a submission that are not its argument.

Each paragraph is judged by its own form, so no heading can hide the prose under it. What is found
here is not scored, not compared with other essays, and not counted towards a word limit.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, islice

import regex

from lsa_core.screening import citations, directions, paperwork, pledges, worksheet
from lsa_core.screening.citations import CitationLikeness
from lsa_core.screening.flags import Flag, Reason, flag
from lsa_core.text.cleaning import clean, original_spans
from lsa_core.text.length import WORD, count_words
from lsa_core.text.sentences import Span, paragraph_spans

# `clean` removes this character, and overwriting with it moves no offset.
ERASED = "\0"
# A full title page: title, author, department, course, teacher, date, and the words between them.
_MOST_TITLE_PAGE_LINES = 14
# A page of directions. Past that, the essay itself is giving advice on writing.
_MOST_DIRECTIONS_WORDS = 250
_MOST_HEADING_WORDS, _MOST_HEADING_LETTERS = 6, 80
_HEADING = rf"(?i:{citations.HEADINGS})(?i: page| list| (?:I )?used| cited)?"
_REFERENCES_HEADING = regex.compile(rf"(?:[\dIVX]+[.)]? )?(?i:my |list of )?{_HEADING} ?[:：]?")
_REFERENCES_LABEL = regex.compile(rf"{_HEADING} ?[:：] ?")
_RUN_IN_HEADING = regex.compile(
    r"(?<=\S)\s+(?=\p{Lu})(" + _HEADING.replace(" ", r"\s+") + r":?)\s+(?=[\p{Lu}\"“\[\dhw])"
)
# Each try reads to the end of the text, so that many would take quadratic time.
_MOST_TRIES = 3
_BEFORE_CAPITAL = regex.compile(r"(?<=\S)\s+(?=\p{Lu})")
_SHORT_LINE = regex.compile(r"^[ \t]*(\S[^\r\n]{0,23}\S)[ \t]*\r?\n\s*", regex.MULTILINE)
# "Sources" and "Notes" may also head a list that is the answer.
_PLAIN_HEADING = regex.compile(r"cited|consulted|bibliogra|references", regex.IGNORECASE)
_NOTE_MARK = regex.compile(r"(?: |(?<=\p{L}{3}|[.,;!?\"”)]))(?:\[\^?\d{1,3}\]|[⁰¹²³⁴-⁹]+)")
_LINK = regex.compile(rf"\((?:{citations.LINK.pattern})\)|{citations.LINK.pattern}")
_SPACE = regex.compile(r"\s*")
# A citation has one of these near its end. Looking for them spares most prose a closer reading.
# They are "19", ", 3", "/", "n.d.", ".com" and "Ibid". `re` skips quickly to an opening class.
_CITATION_ENDING = re.compile(
    r"[\d/.b](?:(?<=\d)\d|(?<=, \d)|(?<=/)|(?<=n\.)d\.|(?<=\.)(?:com|org|edu|gov)"
    r"|(?<=Ib)id|(?<=Eb)d)"
)
_ENDING_LETTERS = 200


@dataclass
class _Paragraph:
    start: int
    end: int
    # Cleaned, and without the marks of a heading or of emphasis.
    text: str
    reason: Reason | None = None


def body(text: str) -> tuple[str, list[Flag]]:
    """The text with its front and back matter erased in place, and a flag for each part of that."""
    flags = _matter(text)
    if not flags:
        return text, flags
    kept, position = [], 0
    for each in flags:
        start, end = each.start or 0, each.end or 0
        # The space on one side goes too, so that no new paragraph break or double space is left.
        if text[position:start].endswith(" ") and each.reason == Reason.LINK:
            start -= 1
        elif space := _SPACE.match(text, end):
            end = space.end()
        kept += [text[position:start], ERASED * (end - max(start, position))]
        position = end
    argument = "".join([*kept, text[position:]])
    if any(each.reason == Reason.REFERENCES for each in flags):
        argument = _NOTE_MARK.sub(lambda mark: ERASED * len(mark[0]), argument)
    return argument, flags


def counted_words(text: str) -> int:
    """The length that writers are shown and that word limits go by: that of the argument alone."""
    return count_words(clean(body(text)[0]))


def past_limit(cleaned: str, limit: int) -> int:
    """Where the first word past the limit starts, by the count that the writer is shown."""
    word = next(islice(WORD.finditer(cleaned), limit, None), None)
    return word.start() if word else len(cleaned)


def _matter(text: str) -> list[Flag]:
    paragraphs = [_paragraph(text, *span) for span in _paragraph_spans(text)]
    if not paragraphs:
        return []
    paragraphs[-1:] = _with_ending_cut_off(text, paragraphs[-1])
    _mark_pledges(paragraphs)
    paragraphs = list(_with_directions_marked(text, paragraphs))
    _mark_references(paragraphs)
    _mark_title_page(paragraphs)
    _mark_pages_and_counts(paragraphs)
    _mark_worksheet(paragraphs)
    reasons = {paragraph.reason for paragraph in paragraphs}
    has_links = "http" in text or "www." in text or "doi:" in text
    # With nothing else there, a date or a citation is the answer. An empty template is blank.
    if None not in reasons and Reason.DIRECTIONS not in reasons:
        return []
    flags = []
    for reason, group in groupby(paragraphs, lambda paragraph: paragraph.reason):
        run = list(group)
        start, end = run[0].start, run[-1].end
        if reason:
            flags.append(flag(reason, start, end))
        elif has_links:
            flags += [flag(Reason.LINK, *at.span()) for at in _LINK.finditer(text, start, end)]
    return flags


def _paragraph(text: str, start: int, end: int) -> _Paragraph:
    return _Paragraph(
        start, end, clean(text[start:end]).lstrip("# ").removeprefix("**").rstrip("* ")
    )


def _paragraph_spans(text: str) -> Iterator[Span]:
    """Paragraphs, but a very short line, such as a heading over a link, was not wrapped."""
    for start, end in paragraph_spans(text):
        if "\n" in text[start:end]:
            for line in _SHORT_LINE.finditer(text, start, end):
                yield start, line.end(1)
                start = line.end()
        yield start, end


def _with_ending_cut_off(text: str, last: _Paragraph) -> list[_Paragraph]:
    """Where line ends were lost, references or a pledge run on from the last sentence."""
    if _CITATION_ENDING.search(last.text[-_ENDING_LETTERS:]):
        for heading in islice(_RUN_IN_HEADING.finditer(text, last.start, last.end), _MOST_TRIES):
            cuts = (last.start, heading.start()), heading.span(1), (heading.end(), last.end)
            parts = [_paragraph(text, *cut) for cut in cuts]
            if citations.likeness(parts[-1].text) == CitationLikeness.CERTAIN:
                return parts
    if pledges.speaks_of_own_work(last.text[-_ENDING_LETTERS:]):
        for stop in _BEFORE_CAPITAL.finditer(
            text, max(last.start, last.end - 2 * _ENDING_LETTERS), last.end
        ):
            pledge = _paragraph(text, stop.end(), last.end)
            if pledges.is_pledge(pledge.text) and not pledges.is_pledge(last.text):
                return [_paragraph(text, last.start, stop.start()), pledge]
    return [last]


def _mark_pledges(paragraphs: list[_Paragraph]) -> None:
    heading = None
    for at, paragraph in enumerate(paragraphs):
        if not pledges.is_pledge(paragraph.text, announced=heading is not None):
            heading = paragraph if pledges.is_heading(paragraph.text) else None
            continue
        paragraph.reason = Reason.PLEDGE
        if heading:
            heading.reason = Reason.PLEDGE
        for signature in paragraphs[at + 1 : at + 3]:
            if not pledges.is_signature(signature.text):
                break
            signature.reason = Reason.NAME_BLOCK


def _mark_worksheet(paragraphs: list[_Paragraph]) -> None:
    """Blanks and tick boxes with the heading above them, and the marker's part at the end."""
    for at, paragraph in enumerate(paragraphs):
        if not paragraph.reason and worksheet.is_fixture(paragraph.text):
            paragraph.reason = Reason.DIRECTIONS
            if at and directions.is_heading(paragraphs[at - 1].text):
                paragraphs[at - 1].reason = Reason.DIRECTIONS
    # The first line is spared, as it may be the whole answer.
    last = [each for each in paragraphs if not each.reason][1:][-_MOST_TITLE_PAGE_LINES:]
    for paragraph in last[len(last) - worksheet.markers_part([each.text for each in last]) :]:
        paragraph.reason = Reason.DIRECTIONS


def _with_directions_marked(text: str, paragraphs: list[_Paragraph]) -> Iterator[_Paragraph]:
    """The paragraphs, with directions cut from an answer that follows on their line."""
    allowance = _MOST_DIRECTIONS_WORDS
    # A heading and the orders under it, which are directions once one speaks of the schoolwork.
    block: list[_Paragraph] = []
    for paragraph in paragraphs:
        line = paragraph.text
        end = 0 if paragraph.reason else directions.end_in(line, announced=bool(block))
        in_block = bool(block) and not end and directions.is_instruction(line)
        if in_block and block[0].reason:
            end = len(line)
        allowance -= count_words(line[:end]) if end else 0
        if directions.is_heading(line):
            block = [paragraph]
        elif end and allowance >= 0:
            for each in (*block, paragraph):
                each.reason = Reason.DIRECTIONS
            if line[end:].strip():
                orders, paragraph = _cut(text, paragraph, end)
                block = []
                yield orders
        else:
            block = [*block, paragraph] if in_block else []
        yield paragraph


def _cut(text: str, paragraph: _Paragraph, at: int) -> tuple[_Paragraph, _Paragraph]:
    """The paragraph up to a place in its cleaned text, with its reason, and the rest, with none."""
    written, line = text[paragraph.start : paragraph.end], paragraph.text
    offset = clean(written).index(line)
    space = offset + len(line[:at].rstrip()), offset + len(line) - len(line[at:].lstrip())
    [(end, start)] = original_spans(written, [space])
    first = _Paragraph(paragraph.start, paragraph.start + end, line[:at], paragraph.reason)
    return first, _paragraph(text, paragraph.start + start, paragraph.end)


def _mark_references(paragraphs: list[_Paragraph]) -> None:
    """Mark citations wherever they are, since a page's footnotes interrupt the text."""
    # The heading and the entries so far of a list that has not yet shown a sign of a citation.
    pending: list[_Paragraph] = []
    in_list = False
    for at, paragraph in enumerate(paragraphs):
        line = paragraph.text
        if paragraph.reason:
            pending, in_list = [], False
            continue
        if at and len(line) <= _MOST_HEADING_LETTERS and _REFERENCES_HEADING.fullmatch(line):
            pending, in_list = [paragraph], False
            continue
        line = line[1:-1] if line[:1] + line[-1:] == "()" else line
        label = _REFERENCES_LABEL.match(line) if ":" in line or "：" in line else None
        announced = bool(pending or label)
        if announced or in_list or _CITATION_ENDING.search(line[-_ENDING_LETTERS:]):
            likeness = citations.likeness(line[label.end() :] if label else line)
        else:
            continue
        plainly = bool(pending) and bool(
            pending[0].reason
            or _PLAIN_HEADING.search(pending[0].text)
            or citations.names_a_work(line)
        )
        if (
            likeness == CitationLikeness.CERTAIN
            or (likeness == CitationLikeness.POSSIBLE and (announced or in_list))
            or (likeness == CitationLikeness.FRAGMENT and plainly)
        ):
            if not (announced or in_list) and _is_heading(paragraphs, at - 1):
                pending = [paragraphs[at - 1]]
            for each in (*pending, paragraph):
                each.reason = Reason.REFERENCES
            pending, in_list = pending[:1], True
        elif likeness == CitationLikeness.FRAGMENT and pending:
            pending.append(paragraph)
        else:
            pending, in_list = [], False


def _is_heading(paragraphs: list[_Paragraph], at: int) -> bool:
    """Whether this is a short line by itself after prose, and so not the last of a list."""
    return (
        at > 0
        and not paragraphs[at].reason
        and count_words(paragraphs[at].text) <= _MOST_HEADING_WORDS
        and not paragraphs[at].text.endswith((".", "!", "?"))
        and paperwork.is_short_line(paragraphs[at].text)
        and not paperwork.is_short_line(paragraphs[at - 1].text)
    )


def _mark_title_page(paragraphs: list[_Paragraph]) -> None:
    """The opening short lines up to the last that identifies the work, and then its title."""
    opening = []
    for paragraph in [each for each in paragraphs if not each.reason][:_MOST_TITLE_PAGE_LINES]:
        line = paragraph.text
        if not (
            paperwork.identifies(line) or paperwork.is_short_line(line) or paperwork.is_title(line)
        ):
            break
        opening.append(paragraph)
    named = max(
        (at for at, each in enumerate(opening, 1) if paperwork.identifies(each.text)), default=0
    )
    for paragraph in opening[:named]:
        paragraph.reason = Reason.NAME_BLOCK
    # A title and its author, over prose. Where later lines look the same, they are an answer's
    # own headings or items.
    titles = opening[named:]
    rest = [each for each in paragraphs if not each.reason][len(titles) :]
    if (
        rest
        and 0 < len(titles) <= 2
        and all(paperwork.is_title(each.text) for each in titles)
        and (named or not any(paperwork.is_title(each.text) for each in rest))
    ):
        for paragraph in titles:
            paragraph.reason = Reason.TITLE


def _mark_pages_and_counts(paragraphs: list[_Paragraph]) -> None:
    for paragraph in paragraphs:
        if not paragraph.reason and paperwork.is_page_or_count(paragraph.text):
            paragraph.reason = Reason.PAGE_OR_COUNT
