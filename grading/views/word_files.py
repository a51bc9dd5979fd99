"""Released feedback as Word files."""

from io import BytesIO

from django.http import FileResponse, Http404
from django.shortcuts import get_object_or_404

from grading import access
from grading.access import Rule, SignedInRequest
from grading.services.exports import class_exports, word_files
from grading.services.marks import student_marks, suggestions


@access.rule(Rule.AUTHOR_OR_STAFF)
def of_essay(request: SignedInRequest, essay_id: int) -> FileResponse:
    essay = get_object_or_404(access.essays_readable_by(request.user), pk=essay_id)
    is_author = access.essays_written_by(request.user).filter(pk=essay_id).exists()
    if is_author:
        essay = student_marks.as_seen_by(essay, request.user)
    # An essay under review is to be graded with no earlier mark in view.
    if essay.release is None or (essay.blind and not is_author):
        raise Http404
    if essay.release.automatic and not is_author:
        if suggestions.is_kept_blind(essay.assignment, request.user):
            raise Http404
        suggestions.note_seen(request.user, [essay])
    name = str(essay.student) if is_author else access.author_shown(essay)
    data = word_files.document(essay, name, for_staff=not is_author)
    stem = " ".join(map(class_exports.file_name, (essay.assignment.title, name)))
    return FileResponse(BytesIO(data), as_attachment=True, filename=f"{stem} feedback.docx".strip())


@access.rule(Rule.INSTRUCTOR)
def of_class(request: SignedInRequest, assignment_id: int) -> FileResponse:
    assignment = get_object_or_404(access.assignments_taught_by(request.user), pk=assignment_id)
    name = f"{class_exports.file_name(assignment.title)} feedback.zip".strip()
    return FileResponse(word_files.archive(assignment), as_attachment=True, filename=name)
