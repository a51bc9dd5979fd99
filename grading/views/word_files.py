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
    """An essay's, or an exam script's with all its answers."""
    user = request.user
    own = access.essays_written_by(user) | access.scripts_written_by(user)
    staffed = access.essays_staffed_by(user).filter(script=None) | access.scripts_staffed_by(user)
    essay = get_object_or_404(own | staffed, pk=essay_id)
    if is_author := own.filter(pk=essay_id).exists():
        essay = student_marks.as_seen_by(essay, user)
    if essay.release is None:
        raise Http404
    hides_score = essay.release.automatic and suggestions.is_kept_blind(essay.assignment, user)
    # An essay under review is to be graded with no earlier mark in view.
    if not is_author and (essay.blind or hides_score):
        raise Http404
    name = str(essay.student) if is_author else access.author_shown(essay)
    data = word_files.document(essay, name, for_staff=not is_author)
    stem = " ".join(map(class_exports.file_name, (essay.assignment.title, name)))
    return FileResponse(BytesIO(data), as_attachment=True, filename=f"{stem} feedback.docx".strip())


@access.rule(Rule.INSTRUCTOR)
def of_class(request: SignedInRequest, assignment_id: int) -> FileResponse:
    assignment = get_object_or_404(access.gradebook_items_taught_by(request.user), pk=assignment_id)
    name = f"{class_exports.file_name(assignment.title)} feedback.zip".strip()
    return FileResponse(word_files.archive(assignment), as_attachment=True, filename=name)
