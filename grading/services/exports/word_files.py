"""A released mark and its essay as a Word file, with the comments in its margin."""

import re
import tempfile
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from io import BytesIO
from itertools import pairwise
from typing import IO
from zipfile import ZipFile

import docx
from docx.document import Document
from docx.text.run import Run

from grading.models import Assignment, Essay
from grading.services.base import bulk
from grading.services.exports import class_exports
from grading.services.marks import results, student_marks
from grading.services.marks.comments import places, released
from grading.services.marks.result_parts import Mark, Place, Source, TextComment

AUTHOR = "Instructor"
_LINE = re.compile(r"[^\r\n]+")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def document(essay: Essay, name: str, *, for_staff: bool = False) -> bytes:
    """The essay must be released, and as one of its authors has it."""
    text, comments = essay.text, released.of(essay)
    if for_staff:
        shown = places.ShownText(essay)
        spans = [(each, shown.shown(each.start, each.end)) for each in comments]
        text = shown.text
        comments = [replace(each, start=start, end=end) for each, (start, end) in spans]
    made = docx.Document()
    about = made.core_properties
    about.author, about.comments, about.title = AUTHOR, "", _xml(essay.assignment.title)
    made.add_heading(about.title, 1)
    made.add_paragraph(_xml(name))
    if mark := results.mark_of(essay):
        _add_mark(made, mark)
    made.add_heading("Your essay", 2)
    _add_essay(made, text, comments)
    output = BytesIO()
    made.save(output)
    return output.getvalue()


def archive(assignment: Assignment) -> IO[bytes]:
    """A file for each student who has a mark, to hand back. So it has names, as the sheets do."""
    marks = student_marks.of_class(assignment)
    width, output = len(str(len(marks))), tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    essays = (
        essay
        for at in bulk.chunks(range(len(marks)))
        for essay in class_exports.sheet_essays(assignment, [marks[each] for each in at])
    )
    with ZipFile(output, "w") as files:
        for number, essay in enumerate(essays, 1):
            name = str(essay.student)
            stem = f"{number:0{width}} {class_exports.file_name(name)}".strip()
            files.writestr(f"{stem}.docx", document(essay, name))
    output.seek(0)
    return output


def _add_mark(made: Document, mark: Mark) -> None:
    made.add_heading(f"Your mark: {_in_words(mark)}", 2)
    if mark.source == Source.MODEL:
        made.add_paragraph("A model that learned from your instructor's grades gave this score.")
    if mark.penalty:
        made.add_paragraph(_xml(f"Your essay earned {mark.before_penalty}, before a penalty."))
    if mark.comment:
        made.add_paragraph(_xml(mark.comment))
    for trait in mark.traits:
        paragraph = made.add_paragraph(style="List Bullet")
        given = ", ".join(filter(None, (trait.level, _in_words(trait))))
        paragraph.add_run(_xml(f"{trait.name}: {given}")).bold = True
        for more in filter(None, (trait.description, trait.comment)):
            paragraph.add_run(_xml(f"\n{more}"))


def _add_essay(made: Document, text: str, comments: Sequence[TextComment]) -> None:
    """Word hangs a comment on whole runs, so the text is cut wherever one starts or ends."""
    cuts = sorted({at for comment in comments for at in (comment.start, comment.end)})
    runs: list[Run] = []
    starts: list[int] = []
    for line in _LINE.finditer(text):
        paragraph = made.add_paragraph()
        inside = cuts[bisect_left(cuts, line.start() + 1) : bisect_left(cuts, line.end())]
        for start, end in pairwise([line.start(), *inside, line.end()]):
            runs.append(paragraph.add_run(_xml(text[start:end])))
            starts.append(start)
    for comment in comments:
        on = runs[bisect_left(starts, comment.start) : bisect_left(starts, comment.end)]
        heading = f"{comment.criterion}: " if comment.criterion else ""
        made.add_comment(on, _xml(heading + comment.text), AUTHOR, AUTHOR[0])


def _in_words(place: Place) -> str:
    if place.point is None:
        return ""
    return _xml(f"{place.point} out of {place.out_of}" if place.out_of else str(place.point))


def _xml(text: str) -> str:
    return _NOT_XML.sub(" ", text)
