"""A rubric written as a list: each criterion's name, and under it a line for each level."""

import re
from dataclasses import dataclass, replace

from lsa_core.errors import InputError
from lsa_core.files.documents.paragraphs import printable
from lsa_core.files.tables.rubrics import headings
from lsa_core.files.tables.rubrics.criteria import Cell, Criterion, top_points

HOLISTIC = "Overall"
MOST_TITLE_WORDS = 4
MOST_LINES = 5000

# Word's own bullets are private characters of its symbol fonts.
_BULLET = re.compile(
    r"^\s*(?:[•·◦▪●○■□☐‣➢\uf000-\uf0ff]\s*|(?:[*+-]|o(?=\t| +[A-Z\d])|#+|\d\d?\.)\s+)"
)
_NUMBERING = re.compile(r"^(?:\d\d?\)|(?:[a-z]|[ivx]{2,4})[.)]) ", re.IGNORECASE)
# A tab that only sets off a line's number, label or weight makes no table.
_SPACING_TAB = re.compile(r"^(\w{1,4}[.)]|[^\t]*:|[^\t]*(?=\t\())\t(?=[^\t]*$)")
_SPACED_BAND = re.compile(
    r"(?i)(?<=\d)(?<!level \d) [-–—] (?=[\d.]+(?: ?(?:pts|points|marks))?\)? ?[:=])"
)
_SCORE = re.compile(r"^(?:score(?: points?| of)?|band) (?=\d)", re.IGNORECASE)
_LABEL_ENDS = re.compile(r" ?[:：=] ?| [-–—] |(?<=\d)(?:[-–—] |—)(?=\D)")
# For a label with a dash in it, "Good - 3 points: …", or no sign after it, "Good (3) Clear."
_LATER_LABEL_ENDS = re.compile(r" ?: ?|(?<=\)) (?=[A-Z])")
_TABLE_MARKS = re.compile(r"[\t|]|<table[\s>]", re.IGNORECASE)
_CSV_HEADER = re.compile(r"[,;]\S")


@dataclass
class _Level:
    cell: Cell
    lines_under: list[str]


def criteria_in(text: str, notes: list[str]) -> list[Criterion]:
    """Empty if the text is no such list. A weight is as it was written, such as "10 pts"."""
    written = text.splitlines()
    lines = [_unformatted(line) for line in written[:MOST_LINES]]
    if len(written) > MOST_LINES or any(map(_TABLE_MARKS.search, lines)):
        return []
    above: list[str] = []
    levels: list[_Level] = []
    for line in filter(None, (" ".join(printable(line).split()) for line in lines)):
        # The 4 of "4) Good: …" is its points, unless the rest of the line has some.
        if cell := _level_in(_NUMBERING.sub("", line)) or _level_in(line):
            levels.append(_Level(cell, []))
        else:
            (levels[-1].lines_under if levels else above).append(line)
    runs = _runs(levels)
    if len(runs) == len(levels) or (above and _CSV_HEADER.search(above[-1])):
        return []
    named = []
    for run in runs:
        named.append(_take_name(above, run[0].cell, notes, is_only=len(runs) == 1))
        above = run[-1].lines_under
    if (end := next((at for at, line in enumerate(above) if _is_title(line)), None)) is not None:
        notes.append(f"'{above[end][:60]}' has no levels, so it and what follows were left out.")
        del above[end:]
    return [
        Criterion(name, tuple(map(_described, run)), weight)
        for (name, weight), run in zip(named, runs, strict=True)
    ]


def _unformatted(line: str) -> str:
    plain = _BULLET.sub("", line).replace("**", "").strip()
    return _SPACING_TAB.sub(r"\1 ", plain)


def _level_in(line: str) -> Cell | None:
    """Reads "Score 3: …", "4 - Excellent: …" and "Good (8): …", but not "Thesis (20%): …"."""
    line = _SPACED_BAND.sub("–", line)
    if cell := _level_labelled(line, _LABEL_ENDS):
        return cell
    cell = _level_labelled(line, _LATER_LABEL_ENDS)
    # With no level's name, "1) Thesis" would be a level of one point.
    return cell if cell and cell.name else None


def _level_labelled(line: str, label_ends: re.Pattern[str]) -> Cell | None:
    label, description = [*label_ends.split(line, maxsplit=1), ""][:2]
    cell = headings.level_in(_SCORE.sub("", label))
    if not cell.points or headings.is_usual_criterion(cell.name):
        return None
    if cell.name not in ("", label) and headings.rank(cell.name) is None:
        return None
    name, *rest = _LABEL_ENDS.split(description, maxsplit=1)
    if not cell.name and rest and _is_title(name) and headings.rank(name) is not None:
        return Cell(name, cell.points, rest[0])
    return replace(cell, description=description)


def _runs(levels: list[_Level]) -> list[list[_Level]]:
    """A criterion's points only fall, or only rise, so a turn begins the next. So does a title
    after a level, unless the levels above it end in such short lines too."""
    runs: list[list[_Level]] = []
    for level in levels:
        if runs and _continues(runs[-1], top_points(level.cell)):
            runs[-1].append(level)
        else:
            runs.append([level])
    return runs


def _continues(run: list[_Level], points: float) -> bool:
    first, last = top_points(run[0].cell), top_points(run[-1].cell)
    if points == last or len(run) == 1:
        return points != last
    *earlier, titled = (bool(one.lines_under) and _is_title(one.lines_under[-1]) for one in run)
    return (points > last) == (last > first) and (any(earlier) or not titled)


def _take_name(
    above: list[str], first: Cell, notes: list[str], *, is_only: bool
) -> tuple[str, str]:
    """The name and weight in the last title of these lines, which lose it and what follows it."""
    for at in reversed(range(len(above))):
        name, weight = headings.criterion_in(_NUMBERING.sub("", above[at]).rstrip(":"))
        name = name.strip("*_")
        if headings.is_short(name) and name[-1:] not in ".?" and "rubric" not in name.casefold():
            if above[at + 1 :]:
                notes.append("Only the first line of each criterion was kept, as its name.")
            del above[at:]
            return name, weight
    if is_only:
        return HOLISTIC, ""
    raise InputError(
        f"No criterion is named above '{first.description[:60] or first.points}'. Put its name on "
        "a line of its own, above its levels."
    )


def _is_title(line: str) -> bool:
    return len(line.split()) <= MOST_TITLE_WORDS and not line.endswith(".")


def _described(level: _Level) -> Cell:
    lines = filter(None, (level.cell.description, *level.lines_under))
    return replace(level.cell, description="\n".join(lines))
