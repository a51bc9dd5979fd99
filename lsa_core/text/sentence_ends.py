"""Where sentences end. This is the one rule, for the measures, for screening and for people.

Students leave out the capital or the space after a full stop, so a stop ends a sentence unless
there is a sign that it does not.
"""

import re
from collections import defaultdict

STOPS = ".!?。！？؟।॥۔։።။។"
_CLOSERS = "\"'”’»)\\]」』）"

# Something always follows these. The later ones are German, Spanish, French and Czech.
_LEADING = (
    "mr mrs ms dr prof rev st mt capt sgt lt vs cf approx e.g i.e "
    "bzw vgl ggf evtl z.b d.h u.a sra srta dra mme mlle např tzv tj"
)
# These may close a sentence, and then a capital follows.
_TRAILING = "etc al jr sr inc ltd dept ft lb lbs oz usw atd apod"
_BEFORE_A_NUMBER = "p pp no nr fig vol ch ca jan feb aug sept oct nov dec"
# After initials, a capital starts a name unless it starts one of these.
_OPENERS = (
    "The|This|That|These|They|There|Then|It|Its|I|We|He|She|You|In|If|A|An|And|But|So|As|Also|"
    "When|What|However|Because|For|My|Our|One|Some|Many|Most"
)
_NAME_AND_INITIAL = "|".join(rf"(?<=[A-Z][a-z][a-z.]{{{more}}} .\.)" for more in range(1, 8))
_DOMAINS = "com|org|net|edu|gov|ac|uk|de|io|info|html|pdf"
# In these, "3." is "third".
_ORDINAL_LANGUAGES = {"bs", "cs", "da", "de", "et", "fi", "hr", "hu", "is", "lv", "no", "pl"}
_ORDINAL_LANGUAGES |= {"sk", "sl", "sr", "tr"}


def _after(abbreviations: str) -> str:
    """Just after one of these and its stop. A look behind takes alternatives of one length only."""
    by_length = defaultdict(list)
    for each in abbreviations.split():
        by_length[len(each)].append(re.escape(each))
    behind = (rf"(?<=(?<![\w'’])(?i:{'|'.join(group)})\.)" for group in by_length.values())
    return f"(?:{'|'.join(behind)})"


# Each is tried just after a stop, and matches if the sentence goes on.
_GOES_ON = (
    _after(_LEADING),
    _after(_TRAILING) + r"(?! *[A-ZÀ-Þ])",
    _after(_BEFORE_A_NUMBER) + r" \d",
    # Inside and after "U.S.", "a.m." and "Ph.D."; and "z. B."
    r"(?<=\b[^\W\d]\.) ?[^\W\d]\.|(?<=\bPh\.)D|(?<=\b[zdu]\. [Bha]\.)",
    rf"(?:(?<=\.[^\W\d]\.)|(?<=[A-Z]\. [A-Z]\.))(?! *(?:{_OPENERS})\b)",
    # An initial after a name or a title, as in "John F. Kennedy", but not "30 degrees C. Then".
    rf"(?<= [A-HJ-Z]\.)(?:{_NAME_AND_INITIAL}) (?!(?:{_OPENERS})\b)[A-Z][a-z]",
    # The number of an item in a list.
    r"(?:(?<=(?<![^\n])\d\.)|(?<=[.:!?] \d\.)) \w",
    rf"(?<=\.)(?:\d|(?:[\w-]{{1,30}}\.)?(?:{_DOMAINS})\b)|(?<=\bwww\.)",
    # '"Why?" she asked', "wait... and see", and a stop before other punctuation.
    rf"(?<=[!?])[{_CLOSERS}]{{1,2}} [a-z]|(?<=\.)\.{{0,2}}(?<=\.\.) ?[a-z]|[{_CLOSERS}]?[,;]",
)
# Most stops need none of those tests: a space follows, and the word is longer than any abbreviation
# but "approx", or ends as none does.
_ENDINGS = {each[-2:] for each in f"{_LEADING} {_TRAILING} {_BEFORE_A_NUMBER} www".split()}
_ENDING = "|".join(sorted(re.escape(each) for each in _ENDINGS if len(each) == 2))
_PLAINLY_ENDS = (
    rf"(?= )(?:(?<=[a-z]{{4}}[a-wyz]\.)|(?<=[!?])|(?<=[a-z][a-z]\.)(?<!(?:{_ENDING})\.))"
)


def _ends(*goes_on: str) -> re.Pattern[str]:
    ends = rf"(?:{_PLAINLY_ENDS}|(?<=\n)|(?!{'|'.join(goes_on)}))"
    return re.compile(rf"[{STOPS}\n]{ends}[{STOPS}]*[{_CLOSERS}]*")


_END, _END_WITH_ORDINALS = _ends(*_GOES_ON), _ends(*_GOES_ON, r"(?<=\b\d\.)|(?<=\b\d\d\.)")


def sentence_ends(text: str, language: str | None = None) -> list[int]:
    """The offset after each sentence's stop and closing marks. A line end is a stop too."""
    pattern = _END_WITH_ORDINALS if language in _ORDINAL_LANGUAGES else _END
    return [found.end() for found in pattern.finditer(text)]
