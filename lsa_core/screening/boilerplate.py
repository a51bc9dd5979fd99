"""What surrounds the body of an essay: a name block, a reference list, words past the limit."""

import re
from itertools import islice

from lsa_core.screening.flags import Flag, Reason, flag
from lsa_core.text.cleaning import clean
from lsa_core.text.length import WORD, count_words

_LINE = re.compile(r"\S[^\r\n]*")
_MOST_HEADING_LINES = 7
_MOST_HEADING_WORDS = 7
_LABEL = re.compile(
    r"(?:(?:student|full|first|last) )?(?:name|student|id|date|class|course|period|section|teacher"
    r"|instructor|professor|word count|datum|klasse|kurs|jméno|třída|nome|data|turma|disciplina"
    r"|nombre|fecha|clase|curso|姓名|班级|学号|日期) ?[:：]",
    re.IGNORECASE,
)
_DATE = re.compile(
    r"(?:\w+, )?(?:\d{1,4}[./-] ?\d\d?[./-] ?\d{2,4}"
    r"|\d\d?(?:\.|st|nd|rd|th)? (?:de )?[^\W\d]{3,10}\.?,? (?:de )?\d{4}"
    r"|[^\W\d]{3,10}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}|\d{4}年\d\d?月\d\d?日)"
)
_TEACHER_OR_CLASS = re.compile(
    r"(?:Mrs?|Ms|Miss|Dr|Prof|Professor)\.?(?: [A-Z][\w.'-]*){1,3}|[A-Z][A-Za-z]+ ?\d{1,4}[A-Z]?"
)
_SENTENCE_END = re.compile(r"\w{5}[.!?]$|[。！？]$")
_REFERENCES = re.compile(
    r"(?:works? cited|works consulted|references?(?: list)?|bibliogra(?:phy|phie|f[ií]a|fie)"
    r"|sources?(?: cited)?|citations|literatur(?:a|verzeichnis)?|quellen(?:verzeichnis)?|zdroje"
    r"|(?:použitá|seznam) literatur[ay]|refer[eê]ncias(?: bibliográficas)?|fuentes|fontes"
    r"|obras citadas|参考文献|参考资料) ?[:：]?",
    re.IGNORECASE,
)
_LONGEST_TITLE = 80
_CITATION = re.compile(
    r"\b(?:1[5-9]|20)\d\d(?!\d)|https?:|www\.|\bn\.d\.|\bpp?\. ?\d|\b(?:Print|Web)\."
)
_MOST_WORDS_A_CITATION = 40


def body(text: str) -> tuple[int, int, list[Flag]]:
    """Where the essay proper starts and ends, and a flag for each part outside it."""
    if "\n" not in text and "\r" not in text:
        return 0, len(text), []
    lines = list(_LINE.finditer(text))
    start, end = _name_block_end(lines), _references_start(lines, text)
    flags = []
    if start:
        flags.append(flag(Reason.NAME_BLOCK, lines[0].start(), start))
    if start < end < len(text):
        flags.append(flag(Reason.REFERENCES, end, len(text.rstrip())))
        return start, end, flags
    return start, len(text), flags


def past_limit(cleaned: str, limit: int) -> int:
    """Where the first word past the limit starts, by the count that the writer is shown."""
    word = next(islice(WORD.finditer(cleaned), limit, None), None)
    return word.start() if word else len(cleaned)


def _name_block_end(lines: list[re.Match[str]]) -> int:
    """The end of the opening short lines, up to the last that only a heading would have."""
    end = 0
    for line in lines[:-1][:_MOST_HEADING_LINES]:
        words = clean(line[0]).strip()
        if count_words(words) > _MOST_HEADING_WORDS * (1 if " " in words else 2):
            break
        if _LABEL.match(words) or _DATE.fullmatch(words) or _TEACHER_OR_CLASS.fullmatch(words):
            end = line.start() + len(line[0].rstrip())
        elif _SENTENCE_END.search(words):
            break
    return end


def _references_start(lines: list[re.Match[str]], text: str) -> int:
    """The start of a last heading such as "Works Cited", if what follows looks like citations."""
    for line in reversed(lines[1:]):
        if len(line[0]) > _LONGEST_TITLE:
            continue
        title = clean(line[0]).strip("#*_ ")
        # A lower-case "sources" alone on a line is the end of a wrapped sentence.
        if _REFERENCES.fullmatch(title) and not title.islower():
            entries = clean(text[line.end() :])
            if count_words(entries) <= _MOST_WORDS_A_CITATION * len(_CITATION.findall(entries)):
                return line.start()
            break
    return len(text)
