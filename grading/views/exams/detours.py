"""Leading a link that was made for an assignment to the page that an exam has in its place.

Templates and platforms link to assignments' pages without asking what kind each is. Those pages
answer 404 for an exam or a question that they are not for, and only then is this looked up.
"""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin

from grading import access
from grading.models import User

# Pages that are the exam's, though a question's pages link to them.
OF_THE_WHOLE = (
    *("release", "missing", "adjustment", "exports", "feedback_sheets", "grade_return"),
    *("export_word_files", "assignment_copy"),
)
IN_AN_EXAM = {
    "import_essays": "import_answers",
    "dashboard": "exam_scripts",
    "assignment_settings": "exam_settings",
}


class Detours(MiddlewareMixin):
    # Before the 404 page is drawn, which would use up the messages meant for the real one.
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        match, user = request.resolver_match, request.user
        if not isinstance(error, Http404) or request.method != "GET":
            return None
        if match and isinstance(user, User):
            address = _instead(user, match.view_name, match.kwargs)
            if address:
                return redirect(f"{address}?{request.GET.urlencode()}".removesuffix("?"))
        return None


def _instead(user: User, page: str, ids: dict[str, int]) -> str | None:
    if pk := ids.get("essay_id"):
        if access.scripts_staffed_by(user).filter(pk=pk).exists():
            return reverse("script", args=[pk])
        if access.scripts_written_by(user).filter(pk=pk).exists():
            return reverse("exam_result", args=[pk])
    if pk := ids.get("assignment_id"):
        if access.exams_of(user).filter(pk=pk).exists():
            return reverse(IN_AN_EXAM.get(page, "exam"), args=[pk])
        questions = access.assignments_staffed_by(user).filter(exam__isnull=False)
        if question := questions.filter(pk=pk).first():
            if page == "assignment_delete":
                return reverse("exam_settings", args=[question.exam_id])
            if page in OF_THE_WHOLE:
                return reverse(page, kwargs={**ids, "assignment_id": question.exam_id})
    return None
