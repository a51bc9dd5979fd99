"""One plain form for text that looks the same, and the way back to offsets in the original."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence

from lsa_core.text.sentences import Span

Rewrite = tuple[re.Pattern[str], Callable[[re.Match[str]], str]]

_UNSEEN = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f"
    "\u202a-\u202e\u2060-\u206f\u3164\ud800-\udfff\ufe00-\ufe0f\ufeff\uffa0\ufff9-\ufffb"
    "\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
# Joiners are part of the spelling in Arabic and Indic scripts.
_INVISIBLE = re.compile(f"{_UNSEEN.pattern}(?<![\u0600-\u0dff][\u200c\u200d])")
# Ligatures, and circled, full-width and mathematical letters.
_STYLED = re.compile(
    "[\ufb00-\ufb06\u210a-\u2113\u212f-\u2134\u24b6-\u24e9\uff10-\uff19\uff21-\uff3a\uff41-\uff5a"
    "\U0001d400-\U0001d7ff]"
)
_COMBINING = re.compile("[\u0300-\u036f\u1161-\u11ff\u3099\u309a]")
_DECOMPOSED = re.compile(f".{_COMBINING.pattern}+")
_BRAILLE_BLANK = "\u2800"
_PLAIN = (
    dict.fromkeys("‘’‚‛ʼ′´", "'")
    | dict.fromkeys("“”„‟″", '"')
    | dict.fromkeys("\u2010\u2011", "-")
    | {"…": "...", _BRAILLE_BLANK: " "}
)
_TYPOGRAPHIC = re.compile(f"[{''.join(_PLAIN)}]")

# Each alphabet's letters that pass for Latin ones, and the Latin ones they pass for.
_CYRILLIC = "аеорсухіјѕԁһԛԝӏАВЕКМНОРСТХУІЈЅ", "aeopcyxijsdhqwlABEKMHOPCTXYIJS"
_GREEK = "οανρικυϲΑΒΕΖΗΙΚΜΝΟΡΤΥΧ", "oavpikucABEZHIKMNOPTYX"
_OTHER = "ɑɡօոս", "agonu"
_LOOK_ALIKES = _CYRILLIC[0] + _GREEK[0] + _OTHER[0]
_TO_LATIN = str.maketrans(_LOOK_ALIKES, _CYRILLIC[1] + _GREEK[1] + _OTHER[1])
_LOOK_ALIKE = re.compile(f"[{_LOOK_ALIKES}]")
_LATIN = re.compile("[A-Za-z]")
_REAL_CYRILLIC = re.compile(f"(?![{_LOOK_ALIKES}])[\u0400-\u052f]")
_REAL_GREEK = re.compile(f"(?![{_LOOK_ALIKES}])[\u0370-\u03ff\u1f00-\u1fff]")
_REAL_FOREIGN = re.compile(f"(?![{_LOOK_ALIKES}])[\u0370-\u058f\u1f00-\u1fff]")
_FOREIGN = ((_REAL_CYRILLIC, _CYRILLIC), (_REAL_GREEK, _GREEK))
_LETTERS = re.compile(r"[^\W\d_]+")
_CONTEXT = 30

_ODD_SPACE = re.compile(r"\s(?:\s+|(?<! ))")
_PRINTABLE_ASCII = bytes(range(ord(" "), ord("~") + 1))
_UNSPACED = re.compile("[\u3001-\u30ff\u3400-\u9fff\uff01-\uff60]")


def clean(text: str) -> str:
    """The text without invisible characters, disguised letters, curly quotes or line wrapping."""
    for pattern, rewrite in _rewrites(text):
        text = pattern.sub(rewrite, text)
    return text


def original_spans(text: str, spans: Sequence[Span]) -> list[Span]:
    """Turn spans of `clean(text)` into spans of `text`."""
    steps = []
    for pattern, rewrite in _rewrites(text):
        ends, shifts = [0], [0]
        for match in pattern.finditer(text):
            if shrunk := len(match[0]) - len(rewrite(match)):
                shifts.append(shifts[-1] + shrunk)
                ends.append(match.end() - shifts[-1])
        steps.append((ends, shifts))
        text = pattern.sub(rewrite, text)
    for ends, shifts in reversed(steps):
        spans = [
            (
                start + shifts[bisect_right(ends, start) - 1],
                end + shifts[bisect_right(ends, end) - 1],
            )
            for start, end in spans
        ]
    return list(spans)


def _rewrites(text: str) -> Iterator[Rewrite]:
    """The rewrites that this text may need; most essays need one or none."""
    # One blank line between paragraphs is as plain as one space between words.
    flat = text.replace("\n\n", " ")
    # Most patterns need a character beyond printable ASCII, and those are far fewer to search.
    encoded = flat.encode(errors="surrogatepass")
    unusual = encoded.translate(None, _PRINTABLE_ASCII).decode(errors="surrogatepass")
    has_unseen = _UNSEEN.search(unusual)
    if has_unseen:
        yield _INVISIBLE, lambda match: ""
    if not unusual.isascii():
        if _STYLED.search(unusual):
            yield _STYLED, lambda match: unicodedata.normalize("NFKC", match[0])
        if _COMBINING.search(unusual):
            yield _DECOMPOSED, lambda match: unicodedata.normalize("NFC", match[0])
        yield _TYPOGRAPHIC, lambda match: _PLAIN[match[0]]
        if _LOOK_ALIKE.search(unusual):
            yield _LETTERS, _undisguised
    # Of all the kinds of space, only the plain one is printable.
    if has_unseen or not unusual.isprintable() or _BRAILLE_BLANK in unusual or "  " in flat:
        yield _ODD_SPACE, _plain_space


def _undisguised(match: re.Match[str]) -> str:
    """A word in one alphabet: the one that its unmistakable letters, or its neighbours, are in."""
    word = match[0]
    if word.isascii():
        return word
    for real, (foreign, latin) in _FOREIGN:
        if real.search(word):
            restored = word.translate(str.maketrans(latin, foreign))
            # Symbols such as "ΔT" mix alphabets honestly.
            return word if len(word) < 4 or _LATIN.search(restored) else restored
    if not _LATIN.search(word):
        around = match.string[max(match.start() - _CONTEXT, 0) : match.end() + _CONTEXT]
        symbol = len(word) == 1 and word in _GREEK[0]
        if symbol or _REAL_FOREIGN.search(around) or not _LATIN.search(around):
            return word
    return word.translate(_TO_LATIN)


def _plain_space(match: re.Match[str]) -> str:
    """A blank line stays, as the end of a paragraph. A single line end is only wrapping."""
    lines = len(f"{match[0]}.".splitlines())
    if lines > 2 or "\u2029" in match[0]:
        return "\n\n"
    before = match.string[max(match.start() - 2, 0) : match.start()]
    after = match.string[match.end() : match.end() + 1]
    at_hyphen = before[1:] == "-" and before[0].isalpha() and after.isalpha()
    if lines == 2 and (at_hyphen or _UNSPACED.search(before[-1:] + after)):
        return ""
    return " "
