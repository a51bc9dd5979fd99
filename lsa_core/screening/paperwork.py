"""The forms of a title page's lines. Each function judges one cleaned paragraph."""

import regex

from lsa_core.text.length import count_words
from lsa_core.text.sentences import sentences_within

_LABEL = regex.compile(
    r"(?:(?:student|full|first|last|your|due|course|candidate|submission|module|seminar|teacher)"
    r"(?:'s)? )?"
    r"(?:name|student|id|number|date|class|course|module|period|block|section|teacher|tutor"
    r"|author|instructor|professor|assignment|running head|word count|words|signed|signature"
    r"|submitted(?: by| to| on)?|(?:unit|module|course) code|datum|klasse|kurs|jméno|třída|nome?"
    r"|data|turma|disciplina|naam|nombre|fecha|clase|curso|姓名|班级|学号|日期) ?(?:[:：#]|_{2})",
    regex.IGNORECASE,
)
_DATE = regex.compile(
    r"(?:\w+, )?(?:\d{1,4}[./-] ?\d\d?[./-] ?\d{2,4}"
    r"|\d\d?(?:\.|st|nd|rd|th)? (?:de )?\p{L}{3,10}\.?,? (?:de )?\d{4}"
    r"|\p{L}{3,10}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}|\d{4}年\d\d?月\d\d?日)"
    r"|\p{Lu}\p{Ll}{2,5}day,? \d\d?(?:st|nd|rd|th)? \p{Lu}\p{Ll}{2,8}"
)
_PERSON_OR_CLASS = regex.compile(
    r"(?:Mrs?|Ms|Mx|Miss|Dr|Prof|Professor|[Bb]y:?)\.?(?: \p{Lu}[\w.'-]*){1,3}|\S+@\S+\.\w+"
    # "Biology 101", "GEN 101: Academic Writing", but not the "Question 1" of an answer.
    r"|(?!Question|Step|Part|Trial|Sample|Figure|Table)\p{Lu}\p{L}+ ?\d{1,4}\p{Lu}?"
    r"|\p{Lu}{2,5}[ -]?\d{3,4}\p{Lu}?\b.*|\d(?:st|nd|rd|th) (?:[Pp]eriod|[Hh]our|[Bb]lock)"
    r"|(?:Department|School|Faculty|College|University) of \p{Lu}.*"
    r"|(?:\p{Lu}\S* ){1,4}(?:University|College|School|Academy)"
)
_PAGE_OR_COUNT = regex.compile(
    r"[(\[]?(?:(?:(?:total )?word count|words):? [\d,]+(?: words)?|[\d,]{2,6} words"
    r"|page \d+(?: of \d+)?)[)\].]?",
    regex.IGNORECASE,
)
_SENTENCE_END = regex.compile(r"\p{Ll}{3}[.!]$|[。！]$")
_FORMULA = regex.compile(r"[=<>+→]|^[-*•·]|^\d+[.)]")
# The lines of a title page are short, but for the title.
MOST_LINE_WORDS, MOST_TITLE_WORDS = 12, 25
_MOST_LETTERS_A_WORD = 10
_MINOR_WORDS = regex.compile(r"an?|the|and|but|n?or|as|at|by|for|from|in|into|of|on|to|with")


def identifies(line: str) -> bool:
    """Whether this is a line that only a name block has: a label, date, teacher or class."""
    return (
        has_at_most(line, MOST_LINE_WORDS)
        and not (_SENTENCE_END.search(line) and len(line.split()) > 4)
        and bool(_LABEL.match(line) or _DATE.fullmatch(line) or _PERSON_OR_CLASS.fullmatch(line))
    )


def is_page_or_count(line: str) -> bool:
    return bool(_PAGE_OR_COUNT.fullmatch(line))


def is_short_line(line: str) -> bool:
    """Whether this could be a heading or a name: short, and no sentence, list item or formula."""
    return has_at_most(line, MOST_LINE_WORDS) and not (
        _SENTENCE_END.search(line) or _FORMULA.search(line)
    )


def is_title(line: str) -> bool:
    """Whether this is a few Capitalised Words, or a name. A greeting ends in a comma."""
    if line.endswith((".", ",", ":", "!")):
        return False
    words = line.split(maxsplit=MOST_TITLE_WORDS)
    main_words = [word for word in words if not _MINOR_WORDS.fullmatch(word)]
    capitals = sum(word.strip("\"'(")[:1].isupper() for word in words)
    return (
        1 < len(words) <= MOST_TITLE_WORDS
        and not _FORMULA.search(line)
        and words[0] != "Dear"
        # Titles leave short words such as "of" and "with" in lower case.
        and not any(word.islower() and len(word) > 4 for word in words)
        and (2 * capitals > len(words) or capitals == len(main_words) > 1)
    )


def has_at_most(text: str, words: int) -> bool:
    # Most paragraphs are far too long to be worth counting.
    return len(text) <= words * _MOST_LETTERS_A_WORD and count_words(text) <= words


def sentences(paragraph: str) -> list[tuple[str, int]]:
    """Each with the place where it ends."""
    spans = sentences_within(paragraph, (0, len(paragraph)))
    return [(paragraph[start:end], end) for start, end in spans]
