"""What a worksheet has besides directions: blanks, tick boxes, marks and the marker's part.

Each function judges one cleaned paragraph.
"""

import regex

from lsa_core.screening import paperwork

_BLANK = r"(?:_{3,}|\.{4,})"
_FIXTURE = regex.compile(
    # A line to write on, or one that parts the directions from the answer.
    rf"[-_.=*~ ]{{5,}}"
    # "Comments: ____", "Ideas ___/10  Total ___/25", but not a sentence with a gap in it.
    rf"|[^_]{{1,60}}: ?{_BLANK}|(?:[\p{{L}} &:]{{1,30}}_{{2,}} ?/ ?\d+ ?)+"
    r"|(?:[☐☑☒□✓✔]|\[[ xX]?\]) ?(?:I|My|Did I|Have I|Each \w+ has|This is my)\b.*"
    # "[Your Name]", "[Title of Paper]"
    r"|\[(?i:[^]]*\b(?:your|name|title|date|course|here|insert)\b[^]]*)\]"
    r"|(?i:end of (?:the )?(?:paper|exam|examination|test|section \w)|please turn over)\.?"
    r"|\((?i:total(?: for \w+ \w+)?) ?[=:]? ?\d+ marks\)"
    r"|(?:(?:Section|Part|Question) .*|.*\?) ?[(\[]\d+ (?:marks?|points?|pts)[)\]]"
)
_MARKERS_HEADING = regex.compile(
    r"(?:for )?(?:teacher|office|marker|examiner|staff|instructor|tutor)(?:'?s)? use(?: only)?"
    r"|(?:teacher|marker|tutor|instructor)(?:'s)? (?:comments?|feedback)"
    r"|(?:scoring|marking|grading) (?:guide|rubric|criteria)|rubric",
    regex.IGNORECASE,
)
# A line of a rubric, or a tick box with its sentence.
_MOST_WORDS = 20


def is_fixture(line: str) -> bool:
    return paperwork.has_at_most(line, _MOST_WORDS) and bool(_FIXTURE.fullmatch(line))


def markers_part(lines: list[str]) -> int:
    """How many of these last lines of a text are for its marker to fill in, or left empty."""
    count = 0
    for back, line in enumerate(reversed(lines), 1):
        if not paperwork.has_at_most(line, _MOST_WORDS):
            break
        is_empty_label = line.endswith(":") and paperwork.has_at_most(line, 4)
        if _MARKERS_HEADING.fullmatch(line.rstrip(":")) or (is_empty_label and back == count + 1):
            count = back
    return count
