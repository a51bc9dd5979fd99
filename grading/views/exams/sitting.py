"""A student answers an exam, hands it in, and sees its result."""

import secrets
from collections.abc import Mapping

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from grading import access
from grading.access import Rule, SignedInRequest
from grading.forms.exams import ExamReviewForm, posted_drafts
from grading.forms.student import DraftForm
from grading.models import Assignment, Essay
from grading.services.essays import allowances, drafts
from grading.services.exams import answer_results, handing_in, reviews
from grading.services.marks import results
from grading.views import refusals, student
from lsa_core import InputError, limits
from lsa_core.text.length import WORD_PATTERN


@access.rule(Rule.STUDENT)
@never_cache
def editor(request: SignedInRequest, exam_id: int) -> HttpResponse:
    exam = get_object_or_404(access.exams_set_for(request.user), pk=exam_id)
    if request.method != "POST":
        return _editor_page(request, exam, {}, {})
    typed: dict[int, str] = {}
    rivals: dict[int, drafts.Version] = {}
    try:
        posted = posted_drafts(request.POST)
        typed = {pk: form.version.text for pk, form in posted.items()}
        _save_each(request, exam, posted, rivals)
        if request.POST.get("intent") != "submit":
            return redirect("exam_editor", exam.pk)
        return _submit(request, exam, typed)
    except InputError as refusal:
        return _editor_page(request, exam, typed, rivals, refusal)


@access.rule(Rule.STUDENT)
@require_POST
def save_draft(request: SignedInRequest, exam_id: int, question_id: int) -> HttpResponse:
    exam = get_object_or_404(access.exams_set_for(request.user), pk=exam_id)
    return student.keep_draft(request, get_object_or_404(exam.questions, pk=question_id))


def _save_each(
    request: SignedInRequest,
    exam: Assignment,
    posted: Mapping[int, DraftForm],
    rivals: dict[int, drafts.Version],
) -> None:
    """Whatever was asked, every answer that can be is saved first, so a refusal loses none."""
    if any(form.cleaned_data["writer"] != request.user.pk for form in posted.values()):
        raise InputError("This was written under another account, so nothing was saved.")
    problems = []
    for question in exam.questions.filter(pk__in=posted):
        form = posted[question.pk]
        try:
            if drafts.current(question, request.user).text != form.version.text:
                drafts.save(question, request.user, form.version, base=form.cleaned_data["base"])
        except InputError as refusal:
            problems.append(f"Question {question.position}: {refusal}")
            if isinstance(refusal, drafts.ChangedElsewhere):
                rivals[question.pk] = refusal.theirs
    if problems:
        raise InputError(" ".join(problems))


def _submit(request: SignedInRequest, exam: Assignment, typed: Mapping[int, str]) -> HttpResponse:
    if typed.keys() != set(exam.questions.values_list("pk", flat=True)):
        raise InputError(
            "The questions changed while you were writing, so nothing is submitted yet. "
            "Check them, then submit again."
        )
    if not all(text.strip() for text in typed.values()) and not request.POST.get("blanks_seen"):
        raise InputError(
            "Nothing is submitted yet, as some answers are blank. "
            "To hand it in as it is, submit again."
        )
    script = handing_in.submit(exam, request.user, typed)
    student.tell_if_repeated(request, script)
    return redirect("exam_result", script.pk)


def _editor_page(
    request: SignedInRequest,
    exam: Assignment,
    typed: Mapping[int, str],
    rivals: Mapping[int, drafts.Version],
    refusal: InputError | None = None,
) -> HttpResponse:
    readable = access.may_read_prompt(exam, request.user)
    questions = exam.questions.prefetch_related("traits").in_bulk()
    sections, has_text = [], False
    for question in questions.values():
        saved = drafts.current(question, request.user)
        initial = {
            "text": typed.get(question.pk, saved.text),
            "base": saved.revision,
            "revision": f"page-{secrets.token_hex(8)}:0",
            "writer": request.user.pk,
        }
        has_text = has_text or bool(initial["text"])
        form = DraftForm(initial=initial, auto_id=f"%s-{question.position}")
        draft = drafts.of(question, request.user)
        sections.append(
            {
                "question": question,
                "form": form,
                "rival": rivals.get(question.pk),
                "draft": draft,
                "overtaken": draft and draft.revision != saved.revision,
            }
        )
    context = {
        "assignment": exam,
        "allowance": allowances.of(exam, request.user),
        # What they had typed stays within reach when the exam closes.
        "sections": sections if readable or has_text else [],
        "may_read_prompt": readable,
        "refusal": refusal,
        "orphans": [text for pk, text in typed.items() if pk not in questions and text.strip()],
        "blanks_seen": bool(typed) and not all(text.strip() for text in typed.values()),
        "word_pattern": WORD_PATTERN,
        "most_characters": limits.ESSAY_CHARACTERS,
    }
    return render(request, "exams/editor.html", context)


@access.rule(Rule.AUTHOR)
@never_cache
def result(request: SignedInRequest, script_id: int) -> HttpResponse:
    script, allowance = own_script(request, script_id)
    parts = answer_results.of(script)
    form = ExamReviewForm(request.POST or None, [part.question for part in parts])
    if form.is_valid():
        with refusals.on_form(form):
            reviews.ask(script, form.cleaned_data["questions"], form.cleaned_data["reason"])
            messages.success(request, "Your request has been sent. The reply will appear here.")
            return redirect("exam_result", script.pk)
    context = {
        "assignment": script.assignment,
        "essay": script,
        "allowance": allowance,
        "total": results.mark_of(script),
        "parts": parts,
        "form": form,
        "may_ask": not reviews.why_not(script, [part.answer for part in parts]),
    }
    return render(request, "exams/result.html", context)


def own_script(request: SignedInRequest, script_id: int) -> tuple[Essay, allowances.Allowance]:
    """The script as its student has it, and the rest of their work on its exam."""
    stored = get_object_or_404(access.scripts_written_by(request.user), pk=script_id)
    allowance = allowances.around(stored, request.user)
    if (script := allowance.attempt(script_id)) is None:
        # It was deleted, or changed hands, between the two reads.
        raise Http404
    return script, allowance
