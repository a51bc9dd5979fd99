"""Storing a student's answers to an exam, as one script with an answer for each question."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from grading.models import Assignment, Essay
from grading.services.base import bulk, essay_state, locks
from grading.services.base.exam_parts import BLANK, script_text
from grading.services.essays import storing
from lsa_core import InputError
from lsa_core.files.documents.paragraphs import printable

# What each answer takes from its script.
INHERITED = (
    *("student_id", "source_id", "external_id", "group"),
    *("submitted_at", "dated", "marked_late"),
)


@dataclass
class NewScript:
    """`script` is an unsaved essay that says who handed it in, when and from which upload.

    `texts` is by question's id. A question that is left out is blank. Once it is stored, `answers`
    has the stored essays, also by question's id.
    """

    script: Essay
    texts: Mapping[int, str]
    answers: dict[int, Essay] = field(default_factory=dict)


def store(exam: Assignment, new: Sequence[NewScript]) -> list[Essay]:
    """Each becomes its student's next attempt. Due dates and limits on attempts do not apply."""
    with locks.locked(exam) as current:
        questions = list(current.questions.all())
        for one in new:
            _prepare(one, current, questions)
        scripts = storing.number_and_save(current, [one.script for one in new])
        for question in questions:
            answers = [one.answers[question.pk] for one in new]
            for answer, script in zip(answers, scripts, strict=True):
                answer.script = script
            _save_answers(question, answers)
        essay_state.refresh(current, [script.pk for script in scripts])
    return scripts


def add_blank_answers(question: Assignment) -> None:
    """For a question that was added to a locked exam after scripts came in."""
    answers = [_answer(question, script, "") for script in question.whole.essays.defer("text")]
    _save_answers(question, answers)


def content(texts: Mapping[int, str]) -> dict[int, str]:
    """Equal for two scripts that give the same answers, whatever questions were added between."""
    written = {pk: printable(text) for pk, text in texts.items()}
    return {pk: storing.digest(text) for pk, text in written.items() if text}


def contents(script_ids: Sequence[int]) -> dict[int, dict[int, str]]:
    """The `content` of stored scripts, by id."""
    found: dict[int | None, dict[int, str]] = defaultdict(dict)
    for ids in bulk.chunks(script_ids):
        written = Essay.objects.filter(script__in=ids).exclude(problem=BLANK)
        for script_id, question_id, digest in written.values_list("script", "assignment", "digest"):
            found[script_id][question_id] = digest
    return {pk: found[pk] for pk in script_ids}


def _prepare(one: NewScript, exam: Assignment, questions: list[Assignment]) -> None:
    script = one.script
    if script.student_id is None:
        raise InputError("An exam's answers need a student. Upload examples to each question.")
    if not questions or not one.texts.keys() <= {question.pk for question in questions}:
        raise InputError("The exam's questions have changed, so nothing was stored. Check them.")
    one.answers = {q.pk: _answer(q, script, one.texts.get(q.pk, "")) for q in questions}
    script.assignment = exam
    script.text = script_text((q.position, one.answers[q.pk].text) for q in questions)
    script.word_count = sum(answer.word_count for answer in one.answers.values())
    script.digest = storing.digest(script.text)


def _answer(question: Assignment, script: Essay, text: str) -> Essay:
    answer = Essay(text=printable(text), script_id=script.pk)
    for name in INHERITED:
        setattr(answer, name, getattr(script, name))
    answer.problem = "" if answer.text else BLANK
    try:
        storing.prepare(answer, question)
    except InputError as refusal:
        raise InputError(f"Question {question.position}: {refusal}") from refusal
    return answer


def _save_answers(question: Assignment, answers: list[Essay]) -> None:
    own = set()
    if question.grader_id:
        lines = question.course.students.filter(user=question.grader_id)
        own = set(lines.values_list("pk", flat=True))
    for answer in answers:
        answer.grader_id = None if answer.student_id in own else question.grader_id
    storing.ask_for_scores(question, storing.number_and_save(question, answers))
