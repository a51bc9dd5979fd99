"""A released mark and its essay, or an exam's answers, as a Word file, with margin comments."""

import re
import tempfile
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from io import BytesIO
from itertools import chain, pairwise
from typing import IO
from zipfile import ZipFile

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml.ns import qn
from docx.oxml.parser import OxmlElement
from docx.text.run import Run

from grading.models import Assignment, Essay
from grading.services.base import bulk
from grading.services.base.exam_parts import BLANK
from grading.services.exams import answer_results
from grading.services.exports import class_exports
from grading.services.marks import results, student_marks
from grading.services.marks.comments import places, released
from grading.services.marks.corrections import for_students as corrections
from grading.services.marks.corrections.dismissals import Dismissed
from grading.services.marks.key_points import for_students as key_points
from grading.services.marks.result_parts import Mark, Place, ShownPoint, Source, TextComment
from lsa_core.files.documents.docx import feedback_bookmark
from lsa_core.proofreading.correction import Correction

AUTHOR = "Instructor"
# The id of the style of the essay's paragraphs. Looking one up by name reads all the styles.
OWN_WORDS = "BodyText"
# Bookmarks and comments share one series of ids.
_FIRST_BOOKMARK = 100_000
# In characters: the most that a correction quotes on each side of its words.
_CONTEXT = 60
_LINE = re.compile(r"[^\r\n]+")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class _Reader:
    """What decides how much a file shows. It is looked up once for a class's files."""

    def __init__(self, kept_back: set[int], is_staff: bool = False) -> None:
        self.kept_back, self.is_staff = kept_back, is_staff
        self.dismissed = cache(Dismissed)


def document(essay: Essay, name: str, *, for_staff: bool = False) -> bytes:
    """The essay or script must be released, and as one of its authors has it."""
    answers = _answers(essay.assignment, [essay])[essay.pk]
    kept_back = key_points.kept_back([essay, *answers])
    return _document(essay, answers, name, _Reader(kept_back, for_staff))


def archive(assignment: Assignment) -> IO[bytes]:
    """A file for each student who has a mark, to hand back. So it has names, as the sheets do."""
    marks = student_marks.of_class(assignment)
    width, output = len(str(len(marks))), tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    with ZipFile(output, "w") as files:
        for places_in_class in bulk.chunks(range(len(marks))):
            essays = class_exports.sheet_essays(assignment, [marks[at] for at in places_in_class])
            answers = _answers(assignment, essays)
            students = _Reader(key_points.kept_back(chain(essays, *answers.values())))
            for number, essay in enumerate(essays, places_in_class[0] + 1):
                name = str(essay.student)
                stem = f"{number:0{width}} {class_exports.file_name(name)}".strip()
                files.writestr(f"{stem}.docx", _document(essay, answers[essay.pk], name, students))
    output.seek(0)
    return output


def _answers(assignment: Assignment, essays: Sequence[Essay]) -> dict[int | None, list[Essay]]:
    """By script. An essay has none."""
    found = defaultdict(list)
    for answer in answer_results.own_answers(assignment, essays) if assignment.is_exam else ():
        found[answer.script_id].append(answer)
    return found


@cache
def _blank() -> bytes:
    """python-docx's own, without the styles of tables and a second copy of all the styles.
    Reading and writing those would take most of the time."""
    made, output = docx.Document(), BytesIO()
    plain_table = made.styles.default(WD_STYLE_TYPE.TABLE)
    for style in list(made.styles):
        if style.type == WD_STYLE_TYPE.TABLE and style != plain_table:
            style.delete()
    for key, relation in list(made.part.rels.items()):
        if relation.reltype.endswith("/stylesWithEffects"):
            del made.part.rels[key]
    made.save(output)
    return output.getvalue()


def _document(essay: Essay, answers: list[Essay], name: str, reader: _Reader) -> bytes:
    made = docx.Document(BytesIO(_blank()))
    about = made.core_properties
    about.author, about.comments, about.title = AUTHOR, "", _xml(essay.assignment.title)
    made.add_heading(about.title, 1)
    made.add_paragraph(_xml(name))
    if not essay.assignment.is_exam:
        _add_marked_work(made, essay, reader)
    elif total := results.mark_of(essay):
        made.add_heading(f"Your total: {_in_words(total)}", 2)
        if total.penalty:
            made.add_paragraph(f"Your answers earned {total.before_penalty}, before a penalty.")
    for answer in answers:
        made.add_heading(f"Question {answer.assignment.position}", 1)
        made.add_paragraph(_xml(answer.assignment.prompt))
        _add_marked_work(made, answer, reader)
    _bookmark_feedback(made)
    output = BytesIO()
    made.save(output)
    return output.getvalue()


def _bookmark_feedback(made: Document) -> None:
    """All but the student's own paragraphs, so that they can revise in the file and upload it."""
    for number, paragraph in enumerate(made.paragraphs):
        if paragraph._p.style != OWN_WORDS:
            identity = {qn("w:id"): str(_FIRST_BOOKMARK + number)}
            name = {qn("w:name"): feedback_bookmark(paragraph.text, number)}
            paragraph._p.get_or_add_pPr().addnext(OxmlElement("w:bookmarkStart", identity | name))
            paragraph._p.append(OxmlElement("w:bookmarkEnd", identity))


def _add_marked_work(made: Document, essay: Essay, reader: _Reader) -> None:
    text, comments = essay.text, released.of(essay)
    if reader.is_staff:
        shown = places.ShownText(essay)
        spans = [(each, shown.shown(each.start, each.end)) for each in comments]
        text = shown.text
        comments = [replace(each, start=start, end=end) for each, (start, end) in spans]
    if mark := results.mark_of(essay):
        _add_mark(made, mark)
    _add_key_points(made, key_points.of(essay, reader.kept_back)[0])
    made.add_heading(f"Your {essay.assignment.work_noun}", 2)
    _add_essay(made, "You left this blank." if essay.problem == BLANK else text, comments)
    # The words around a correction may be a name.
    if reader.is_staff and essay.assignment.hide_names:
        return
    if proofread := corrections.of(essay, reader.dismissed(essay.assignment)):
        _add_corrections(made, essay.text, proofread.corrections)


def _add_corrections(made: Document, text: str, found: Sequence[Correction]) -> None:
    """After the essay, as in its margin they would crowd out a person's comments."""
    if not found:
        return
    made.add_heading("Automatic corrections", 2)
    made.add_paragraph("A computer found these. It misses some errors, and is sometimes wrong.")
    for one in found:
        before = " ".join(text[max(one.start - _CONTEXT, 0) : one.start].split(" ")[-4:])
        after = " ".join(text[one.end : one.end + _CONTEXT].split(" ")[:4])
        paragraph = made.add_paragraph(style="List Bullet")
        paragraph.add_run(_xml("…" + _one_line(before))).italic = True
        paragraph.add_run(_xml(_one_line(text[one.start : one.end]))).underline = True
        paragraph.add_run(_xml(_one_line(after) + "…")).italic = True
        left, right = one.touching(text)
        fixes = " or ".join(f"“{left}{fix}{right}”" for fix in one.suggestions if fix)
        paragraph.add_run(_xml(f"\n{one.message}" + (f" Try {fixes}." if fixes else "")))


def _one_line(text: str) -> str:
    return re.sub(r"[\r\n]+", " ", text)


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
        given = ", ".join(filter(None, (trait.level, _in_words(trait), trait.weighting)))
        paragraph.add_run(_xml(f"{trait.name}: {given}")).bold = True
        for more in filter(None, (trait.description, trait.next_level, trait.comment)):
            paragraph.add_run(_xml(f"\n{more}"))


def _add_key_points(made: Document, points: Sequence[ShownPoint]) -> None:
    if points:
        made.add_heading("Key points", 2)
    for point in points:
        paragraph = made.add_paragraph(style="List Bullet")
        if status := "misconception" if point.misconception else point.status:
            paragraph.add_run(
                f"{status.capitalize()}{' (automatic)' * point.automatic}: "
            ).bold = True
        paragraph.add_run(_xml(point.text))
        if passage := point.explanation:
            paragraph.add_run(_xml(f"\nFrom {passage.title}: {passage.text}")).italic = True


def _add_essay(made: Document, text: str, comments: Sequence[TextComment]) -> None:
    """Word hangs a comment on whole runs, so the text is cut wherever one starts or ends."""
    cuts = sorted({at for comment in comments for at in (comment.start, comment.end)})
    runs: list[Run] = []
    starts: list[int] = []
    for line in _LINE.finditer(text):
        paragraph = made.add_paragraph()
        paragraph._p.style = OWN_WORDS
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
