"""Tell a citation from prose by its form, in any style.

A citation is a row of fields (names, a title, a date, numbers) between punctuation marks. Only a
title may read like a sentence, so a passage of prose is no citation, whatever dates it holds.
"""

from enum import IntEnum
from itertools import pairwise

import regex

from lsa_core.text.length import count_words

LINK = regex.compile(r"(?:https?://|\bwww\.|\bdoi: ?10\.)[^\s<>\"”]*[^\s<>\"”.,;:!?)\]]")
NOTE_NUMBER = regex.compile(r"(?:\[\^?\d{1,3}\]:?|\(?\d{1,3}[.)]|\d{1,3}(?= ?\p{Lu})|[⁰¹²³⁴-⁹]+) ?")
HEADINGS = (
    r"works? (?:cited|consulted)|references?|bibliogra(?:phy|phie|f[ií]a|fie)|citations?"
    r"|sources?|resources|(?:foot|end) ?notes|notes|links?|websites?|further reading"
    r"|literatur(?:a|verzeichnis)?|quellen(?:verzeichnis)?|zdroje|(?:použitá|seznam) literatur[ay]"
    r"|r[eé]f[eéê]r[eê]nc(?:es|ias)(?: bibliográficas)?|fuentes|fontes|obras citadas|bronnen"
    r"|参考文献|参考资料"
)

_NAME = r"(?:(?:van|von|der?|da|al)[ -]){0,2}\p{Lu}[\p{L}'-]{1,30}"
_YEAR = r"(?:1[5-9]|20)\d\d[a-z]?"
# "(2019)", "Press, 2019.", "2019;12", "n.d.", but not "in 2019".
_DATE = (
    rf"\({_YEAR}[,)]|[.,:，] ?(?:\d\d? )?(?:\p{{Lu}}\p{{L}}{{2,8}}\.? )?{_YEAR}(?:[.,;:)(，。]|$)"
    rf"|\b\p{{Lu}} {_YEAR},|\p{{L}} {_YEAR}\) \d|\bn\.d\."
)
# Each is one sign of a citation. Prose seldom has one, and a citation nearly always has two.
_SIGNS = tuple(
    regex.compile(sign)
    for sign in (
        _DATE,
        # "Hale, M.", "Hale, Morgan.", "Hale MJ.", "M. Hale,", "Morgan Hale, Our"
        rf"^{_NAME}(?: {_NAME})?(?:, \p{{Lu}}\b|, {_NAME}(?: \p{{Lu}})?\.| \p{{Lu}}{{1,3}}[.,])"
        rf"|^(?:\p{{Lu}}\. ?){{1,3}}{_NAME}(?:,| and)|^{_NAME} {_NAME}, \"",
        r"\b(?:[Vv]ols?|[Nn]o|pp?|S|ch|para)\. ?\d|\d ?\(\d{1,3}\)|\): ?\d|\), \d+(?:[-–]\d+)?\.",
        r"\b(?:Press|Publish\w+|Books|Journal|Review|Verlag|Editora|Editorial|Encyclop\w+|ISBN"
        r"|Wikipedia|[Ee]ds?\.|edn|et al)(?!\w)|\b(?:Print|Web)\.|出版社|\[[A-Z/]{1,5}\]",
        # "Chicago: Northfield,"
        rf"[.(] ?{_NAME}(?: {_NAME}|, \p{{Lu}}\p{{Lu}})?: {_NAME}(?: {_NAME}){{0,3}}[.,;]",
        r"\b(?:[Aa]ccessed|[Rr]etrieved|[Vv]iewed|Available (?:at|from))\b",
        r"(?:^|[.,)] )\"\p{Lu}[^\"]{3,200}(?:[.,?]\"|\"[.,]) \p{Lu}",
        r"\bURL\b|\w\.(?:com|org|edu|gov|net)\b",
    )
)
_COMPLETE = regex.compile(
    # A short note: "Hale, Our Tilted Planet, 31." or "Ibid., 32."
    rf"(?:{_NAME}(?: and {_NAME}| et al\.)?, \"?{_NAME}(?: \p{{L}}+){{0,5}} {_NAME},\"?"
    rf"|{_NAME}, \"{_NAME},\"|{_NAME}, op\. cit\.,) (?:pp?\. )?\d{{1,3}}(?:[-–]\d+)?\."
    r"|(?:[Ii]bid|Ebd|Id)\b[\d .,p–-]*"
    # A link and a few words that say what it is.
    r"|(?:[\w']+ ){0,5}[\w']+(?::| [-–]) ?URL\.?"
    # A law report: "Brown v. Board of Education, 347 U.S. 483 (1954)."
    r"|\p{Lu}[^.]{1,60} v\.? \p{Lu}[^,]{1,60},? [\[\d][\w\]. ]{3,30}\d(?: \([\w. ]{4,25}\))?\.?"
)
# Author and date, after which the title may come last: "Hale, M. (2019). Why the seasons change."
_AUTHOR_DATE = regex.compile(
    rf"\p{{Lu}}\.,? \(?{_YEAR}[,.)]|\. \((?:{_YEAR}|n\.d\.)[^)]{{0,15}}\)\."
)
_LOWER_CASE_AUTHOR = regex.compile(r"\p{L}+, \p{L}+\. ")
_FIELD_START = regex.compile(r"(?<=^|[.,:] \"?)\p{Ll}")
_ENTRY = regex.compile(rf"{_DATE}|\bURL\b")
_FIELD_END = regex.compile(r"[.,;:!?()\[\]，。]| [-–—|] ")
_QUOTED_TITLE = regex.compile(r"(?<=^|[.,)] )(?:\"[^\"]{3,200}\"|'[^']{3,200}')")
_BULLET = regex.compile(r"[-*•·–] ?|(?:See(?: also)?|Cf\.|Vgl\.) ")
_KIND_OF_WORK = regex.compile(
    r"\b(?:textbook|chapter|(?:class|lecture|my) notes|video|slides|website|article|worksheet"
    r"|handout|interview|documentary|Wikipedia)\b",
    regex.IGNORECASE,
)
# Long titles run to about 25 words, and whole entries, with a few authors, to about 50.
_MOST_FIELD_WORDS, _MOST_ENTRY_WORDS = 30, 60
# Fewer words in lower case are the joints of a citation, as in "edited by".
_FEWEST_CLAUSE_WORDS = 3


class CitationLikeness(IntEnum):
    """How like a citation a paragraph is."""

    PROSE = 0
    # "My science textbook": a citation only under a heading that announces some.
    FRAGMENT = 1
    # "Northfield Almanac, 2019.": a citation only after a heading or another citation.
    POSSIBLE = 2
    CERTAIN = 3


def likeness(paragraph: str) -> CitationLikeness:
    """Judge a cleaned paragraph, which may hold several citations."""
    for label in (NOTE_NUMBER, _BULLET):
        if found := label.match(paragraph):
            paragraph = paragraph[found.end() :]
    entry = LINK.sub("URL", paragraph)
    # Capitals tell names from clauses, so a writer who types none is lent them.
    if entry.islower() and _LOWER_CASE_AUTHOR.match(entry):
        entry = _FIELD_START.sub(lambda letter: letter[0].upper(), entry)
    if _COMPLETE.fullmatch(entry) or set(entry.strip("<>().").split()) == {"URL"}:
        return CitationLikeness.CERTAIN
    entries = max(len(_ENTRY.findall(entry)), 1)
    if count_words(entry) > _MOST_ENTRY_WORDS * entries:
        return CitationLikeness.PROSE
    fields = [part.split() for part in _FIELD_END.split(_QUOTED_TITLE.sub("Title.", entry))]
    fields = [field for field in fields if field]
    if not fields or max(map(len, fields)) > _MOST_FIELD_WORDS:
        return CitationLikeness.PROSE
    clauses = [_is_clause(field) for field in fields]
    # A title starts with a capital, where "Hale (2019) shows that" runs on in lower case.
    for (after_clause, is_clause), field in zip(pairwise(clauses), fields[1:], strict=True):
        if is_clause and not after_clause and field[0].islower() and field[0] != "in":
            return CitationLikeness.PROSE
    titles = sum(
        clause and field[0][0].isupper() for clause, field in zip(clauses, fields, strict=True)
    )
    by_author_date = bool(_AUTHOR_DATE.search(entry))
    # A chapter has its own title and its book's, or a title and a subtitle.
    most_titles = entries + (by_author_date and not clauses[-1])
    if titles > most_titles:
        return CitationLikeness.PROSE
    signs = sum(bool(sign.search(entry)) for sign in _SIGNS)
    if by_author_date and not (clauses[0] and clauses[-1]) and (signs > 1 or not clauses[0]):
        return CitationLikeness.CERTAIN
    if signs > 1 and not clauses[0] and not clauses[-1]:
        return CitationLikeness.CERTAIN
    if signs and (not clauses[-1] or fields[-1][-1] == "URL"):
        return CitationLikeness.POSSIBLE
    is_sentence = any(clauses) and entry.endswith((".", "!", "?"))
    return (
        CitationLikeness.PROSE
        if is_sentence or sum(map(len, fields)) > 10
        else CitationLikeness.FRAGMENT
    )


def names_a_work(fragment: str) -> bool:
    """Whether this is a source that was read or watched, and not, say, a source of energy."""
    return bool(_KIND_OF_WORK.search(fragment))


def _is_clause(words: list[str]) -> bool:
    lower = sum(word.islower() and word.isalpha() for word in words)
    # Chinese and Japanese have neither capitals nor spaces, so length must do.
    is_long = count_words(" ".join(words)) - len(words) > _MOST_FIELD_WORDS / 2
    return is_long or (lower >= _FEWEST_CLAUSE_WORDS and 2 * lower > len(words))
