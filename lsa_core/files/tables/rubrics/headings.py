"""What one cell of a pasted rubric says: a level's name and points, or a criterion and weight."""

import math
import re
import unicodedata

from lsa_core.files.tables.rubrics.criteria import Cell

LONGEST_HEADING = 80
MOST_HEADING_WORDS = 6

_NUMBER = r"\d{1,4}(?:[.,]\d{1,3})?"
_UNIT = r"%|(?:pts?|points?|marks?)\b\.?"
_POINTS = (
    rf"(?<![\w.,])(?P<under>(?:<|below|under|less than) ?)?(?P<first>{_NUMBER})"
    rf"(?: ?%? ?(?:-|–|—|to) ?(?P<above>> ?)?(?P<second>{_NUMBER}))?(?: ?(?P<unit>{_UNIT}))?"
)
_JOINERS = " \n-–—:=.,/|"


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_HEADINGS = [
    _pattern(rf"(?P<name>.*?)[(\[]?{_POINTS}[)\]]?"),
    _pattern(rf"(?:level |band |score )?[(\[]?{_POINTS}[)\]]?(?P<name>[ :.=–—-].*)"),
]
# Points among a description's words, set off so that "3 sources" and "0–1 errors" are none.
_IN_A_CELL = [
    _pattern(rf"(?m)^[(\[]?{_POINTS}[)\]]?$"),
    _pattern(rf"^[(\[]?{_POINTS}(?:[)\]]|(?(unit)(?= ?(?-i:[^a-z ]))|(?= ?[:=]| [-–—] )))"),
    _pattern(rf"[(\[]{_POINTS}[)\]](?=[.:]?$|:| [-–—] |\n)"),
    _pattern(rf"(?:(?<=[.:;–—-] ))(?:{_POINTS})(?(unit)$|(?!))"),
]
_WORTH = _pattern(
    rf"[(\[] ?(?:(?:weight|worth|out of|max\.?):? ?|/ ?)?(?P<inside>[x×]? ?{_NUMBER}"
    rf" ?(?:[x×]|{_UNIT})?)(?: possible)? ?[)\]]"
    rf"|(?:weight:? ?)?(?<![\w.,])(?P<after>{_NUMBER} ?(?:{_UNIT})|[x×] ?{_NUMBER})$"
    rf"|_* ?/ ?(?P<out_of>{_NUMBER})$"
)
_DOUBLED = _pattern(r"\((?:points |marks |counts )?doubled?(?: points| marks| weight)?\)")

# From the worst up. The first that matches decides, so "not proficient" comes before "proficient".
_RANKS = [
    (0, r"missing|absent|none|no (marks|evidence|credit|attempt)|not (shown|present|attempted)"),
    (1, r"not|no|un(satisfactory|acceptable)|in(adequate|complete|sufficient)|poor|fail\w*|weak"),
    (1, r"beginn\w+|novice|minimal|limited|low|(far|well) below|never"),
    (2, r"below|needs|emerging|rarely"),
    (3, r"developing|approach\w+|partial\w*|fair|basic|marginal|apprentice|nearly|sometimes"),
    (7, r"exemplary|outstanding|exceptional|distinguished|distinction|expert|superior"),
    (6, r"excel\w+|exceed\w*|advanced|master\w*|extending|above|very good|full marks|always"),
    (4, r"satisfactory|adequate|acceptable|average|competent|pass|medium|sufficient"),
    (5, r"good|proficient|meet\w*|met|accomplished|strong|secure|merit|high|skilled|yes|usually"),
]
_LETTER = re.compile(r"([A-F])([+-]?)")
_USUAL_CRITERION = _pattern(
    r"\b(thesis|claim|evidence|organi[sz]ation|structure|grammar|mechanics|conventions|ideas|"
    r"content|style|voice|analysis|argument|focus|language|spelling|sources|conclusion)\b"
)


def level_in(heading: str) -> Cell:
    """Reads "Excellent (4)", "4 pts" and "9-10". Further lines that explain it are left out."""
    lines = _narrow(heading).split("\n")
    for text in (" ".join(lines[:2]), lines[0]):
        for pattern in _HEADINGS if len(text) <= LONGEST_HEADING else ():
            found = pattern.fullmatch(text)
            if found and is_short(name := found["name"].strip(_JOINERS + "()")):
                if name.casefold() in ("level", "band"):
                    name = text
                return Cell("" if name.casefold() in ("score", "points") else name, _points(found))
    return Cell(lines[0], heading if re.fullmatch(rf"-{_NUMBER}", heading) else "")


def points_in(text: str) -> Cell | None:
    """The level in a cell that carries its own points, as Canvas's do."""
    found = next(filter(None, (pattern.search(text) for pattern in _IN_A_CELL)), None)
    if not found:
        return None
    before = text[: found.start()].rstrip(" \n-–—:;")
    rest = "\n".join(filter(None, (before, text[found.end() :].lstrip(_JOINERS))))
    first, _, others = rest.partition("\n")
    is_name = is_short(first) and first[-1:] != "." and (others or rank(first) is not None)
    return Cell(first, _points(found), others) if is_name else Cell("", _points(found), rest)


def criterion_in(text: str) -> tuple[str, str]:
    """Its name, with any lines under it, and its weight: "Thesis (20%)" or "Style x2"."""
    lines = _DOUBLED.sub("(x2)", _narrow(text)).split("\n")
    for number, line in enumerate(lines):
        if found := _WORTH.search(line):
            weight = (found["inside"] or found["after"] or found["out_of"]).strip()
            lines[number] = f"{line[: found.start()].strip()} {line[found.end() :].strip()}"
            name = "\n".join(filter(None, (each.strip(_JOINERS) for each in lines)))
            return name, f"{weight} pts" if re.fullmatch(_NUMBER, weight) else weight
    return text, ""


def rank(name: str) -> float | None:
    """How good a level is by its name alone. None if the name is not a usual one."""
    if letter := _LETTER.fullmatch(name):
        return ord("G") - ord(letter[1]) + {"+": 0.3, "": 0, "-": -0.3}[letter[2]]
    if not is_short(name):
        return None
    # Words that only begin a sentence, as "No thesis is given." does, name no level.
    ranks = (at for at, words in _RANKS if re.search(rf"\b({words})\b", name, re.IGNORECASE))
    return None if name.endswith(".") else next(ranks, None)


def is_usual_criterion(name: str) -> bool:
    return _USUAL_CRITERION.search(name) is not None and rank(name) != 0


def is_short(text: str) -> bool:
    return len(text) <= LONGEST_HEADING and len(text.split()) <= MOST_HEADING_WORDS


def _narrow(text: str) -> str:
    """With full-width brackets, digits and signs as the usual ones."""
    return unicodedata.normalize("NFKC", text)


def _points(found: re.Match[str]) -> str:
    first = float(found["first"].replace(",", "."))
    second = float((found["second"] or found["first"]).replace(",", "."))
    if found["under"]:
        first, second = math.ceil(first) - 1, 0
    elif found["above"]:
        # Canvas's "5 to >3 pts" leaves 3 to the level below.
        second = min(math.floor(second) + 1, first)
    low, high = sorted((first, second))
    return f"{high:g}" if low == high else f"{low:g}–{high:g}"
