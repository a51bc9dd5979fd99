"""A student's one request for a review of an exam, which names the questions to look at.

Each of those answers goes to its own question's queue, to be graded blind and replied to.
"""

from collections.abc import Collection, Sequence
from typing import Any

from grading.models import Essay, ReviewRequest
from grading.services.base import coursework, locks
from grading.services.essays import allowances, replies, review_requests
from grading.services.exams import answer_results
from lsa_core import InputError


def why_not(script: Essay, answers: Sequence[Essay]) -> str:
    """Why the script's student cannot ask now, or nothing if they can.

    The script and its answers must be as that student has them.
    """
    if any(answer.open_request() or replies.unsent(answer) for answer in answers):
        return "You have already asked for a review of this exam, and it is waiting for a person."
    return review_requests.why_not(script)


def ask(script: Essay, question_ids: Collection[int], reason: str) -> None:
    """Asking twice in the same words, as a double click does, makes one request."""
    with locks.locked(script.assignment) as exam:
        script = locks.present(exam.essays.filter(student=script.student_id), script)
        script = coursework.of(exam, script.student_id or 0).own(script)
        answers = answer_results.own_answers(exam, [script])
        chosen = [answer for answer in answers if answer.assignment_id in question_ids]
        if not chosen or len(chosen) < len(set(question_ids)):
            raise InputError("Choose which of this exam's questions a person should look at.")
        # Where each has an open request, `ask` tells a repeat from a second request.
        repeated = all(answer.open_request() for answer in chosen)
        if not repeated and (refusal := why_not(script, answers)):
            raise InputError(refusal)
        made = [review_requests.ask(one, reason, throttled=one is chosen[0]) for one in chosen]
        # Requests about several questions are shown as one if they have the same time.
        together = ReviewRequest.objects.filter(pk__in=[request.pk for request in made])
        together.update(created_at=made[0].created_at)


def shown(own: allowances.Allowance) -> list[dict[str, Any]]:
    """A student's requests about all their attempts, newest first, as `replies.shown` has them.

    Each also has the script as its `essay`, and the numbers of its `questions`.
    """
    if not ReviewRequest.objects.filter(essay__script__in=own.attempts).exists():
        return []
    requests: dict[Any, dict[str, Any]] = {}
    for answer in answer_results.own_answers(own.assignment, own.attempts):
        script, number = own.attempt(answer.script_id or 0), answer.assignment.position
        for part in replies.shown(answer):
            first = {**part, "essay": script, "questions": [], "reply": ""}
            request = requests.setdefault(part["created_at"], first)
            request["questions"].append(number)
            if part["reply"]:
                request["reply"] = (
                    f"{request['reply']}\n\nQuestion {number}: {part['reply']}".strip()
                )
    return [requests[moment] for moment in sorted(requests, reverse=True)]
