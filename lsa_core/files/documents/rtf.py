"""Rich text. striprtf decodes it, but would keep hidden and deleted words and lose headings."""

import re
from dataclasses import dataclass, replace

from striprtf.striprtf import remove_pict_groups, rtf_to_text

from lsa_core.files.documents.paragraphs import (
    SMALLEST_VISIBLE_POINTS,
    Paragraph,
    is_white,
    reads_as_heading,
)

_TOKEN = re.compile(r"\\([a-zA-Z]+)(-?\d+)? ?|\\'..|\\.|[{}]|[^\\{}]+", re.DOTALL)
_CHARACTERS = {
    *("u", "tab", "line", "bullet", "emdash", "endash"),
    *("lquote", "rquote", "ldblquote", "rdblquote"),
}
_PARAGRAPH_ENDS = {"par", "cell", "nestcell", "sect", "page"}
_SKIPPED_GROUPS = {"listtext", "pntext", "fldinst", "pict", "stylesheet", "annotation"}
# Private-use characters carry what striprtf drops through to its output.
_HEADING, _BOLD, _PLAIN, _END, _NOTE_START, _NOTE_END = map(chr, range(0xE000, 0xE006))
_NOTE = re.compile(f"{_NOTE_START}(.*?){_NOTE_END}", re.DOTALL)


@dataclass
class _Look:
    """Control words hold until the end of their group."""

    words: dict[str, int]
    skipped: bool = False
    opens_note: bool = False


def read(data: bytes) -> list[Paragraph]:
    marked = _mark(remove_pict_groups(data.decode("cp1252", "replace")))
    # Characters beyond the basic plane are written as two halves.
    text = rtf_to_text(marked, errors="replace").encode("utf-16", "surrogatepass")
    body = text.decode("utf-16", "replace")
    blocks = _END.join([_NOTE.sub("", body), *_NOTE.findall(body)]).split(_END)
    return [_paragraph(block) for block in blocks]


def _paragraph(block: str) -> Paragraph:
    text = block.replace(_HEADING, "").replace(_BOLD, "").replace(_PLAIN, "")
    bold = _BOLD in block and _PLAIN not in block
    return Paragraph(text, _HEADING in block or (bold and reads_as_heading(text)))


def _mark(source: str) -> str:
    """The same document without its unseen text, and with its structure marked."""
    white = _white_colours(source)
    stack = [_Look({})]
    kept: list[str] = []
    for token in _TOKEN.finditer(source):
        look, text, word = stack[-1], token[0], token[1]
        if text == "{":
            stack.append(replace(look, words=dict(look.words), opens_note=False))
        elif text == "}":
            text = _NOTE_END + text if look.opens_note else text
            stack = stack[:-1] or stack
        elif word == "footnote":
            if kept[-1] == "\\*":
                kept.pop()
            look.opens_note, text = True, _NOTE_START
        elif word in _SKIPPED_GROUPS:
            look.skipped = True
        elif word in _PARAGRAPH_ENDS or text in ("\\\n", "\\\r"):
            heading = look.words.get("outlinelevel", 9) < 9
            # A drop cap is kept as a paragraph of its own.
            runs_on = look.words.get("deleted") or look.words.get("dropcapt")
            text = "" if runs_on else _HEADING * heading + _END
        elif word == "row":
            text = ""
        elif word and word not in _CHARACTERS:
            _apply(look.words, word, int(token[2] or 1))
            text = text.rstrip() + " "
        elif text != "\\*" and (look.skipped or _is_hidden(look.words, white)):
            text = ""
        elif text[0] != "\\" and len(text.strip()) > 1 and "fonttbl" not in look.words:
            stands_out = look.words.get("b") and not look.words.get("intbl")
            text += _BOLD if stands_out else _PLAIN
        kept.append(text)
    return "".join(kept)


def _apply(words: dict[str, int], word: str, value: int) -> None:
    resets = {
        "plain": ("b", "v", "deleted", "fs", "cf", "highlight", "cb", "chcbpat"),
        "pard": ("outlinelevel", "intbl", "cbpat", "dropcapt"),
    }
    for name in resets.get(word, ()):
        words.pop(name, None)
    words[word] = value


def _is_hidden(words: dict[str, int], white: set[int]) -> bool:
    backgrounds = {words.get(name, 0) for name in ("highlight", "cb", "chcbpat", "cbpat")}
    backed = words.get("intbl") or backgrounds - white - {0}
    return bool(
        words.get("v")
        or words.get("deleted")
        or words.get("fs", 24) < 2 * SMALLEST_VISIBLE_POINTS
        or (words.get("cf") in white and not backed)
    )


def _white_colours(source: str) -> set[int]:
    table = re.search(r"\\colortbl([^}]*)", source)
    colours = (re.findall(r"\d+", entry) for entry in (table[1].split(";") if table else ()))
    return {
        index for index, colour in enumerate(colours) if is_white(f"rgb({','.join(colour[-3:])})")
    }
