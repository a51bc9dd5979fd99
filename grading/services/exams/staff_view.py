"""Scripts and their answers as one member of staff may see them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from grading.models import Assignment, Essay, State, User
from grading.services.marks import releases, suggestions


@dataclass(frozen=True)
class Script:
    essay: Essay
    # In the order of the questions, without their texts.
    answers: list[Essay]

    @property
    def total(self) -> float | None:
        """Before any penalty. There is none while it would give a hidden mark away."""
        return None if any(one.mark is None for one in self.answers) else self.essay.mark


def of(exam: Assignment, scripts: Sequence[Essay], viewer: User) -> list[Script]:
    """A suggested grade is shown only once it could be released unread. Until then its answer has
    no `mark` here, so that a glance at a list spoils nobody's blind grading."""
    found: dict[int | None, list[Essay]] = defaultdict(list)
    for question in exam.questions:
        answers = list(question.essays.filter(script__in=scripts).defer("text"))
        suggested = [one for one in answers if one.mark is not None and one.grade_id is None]
        shown = _fit_to_show(question, suggested, viewer)
        suggestions.note_seen(viewer, shown)
        for answer in set(suggested) - set(shown):
            answer.mark = None
        for answer in answers:
            found[answer.script_id].append(answer)
    return [Script(script, found[script.pk]) for script in scripts]


def _fit_to_show(question: Assignment, suggested: list[Essay], viewer: User) -> list[Essay]:
    if not suggested or suggestions.is_kept_blind(question, viewer):
        return []
    ready = set(releases.preview(question).essay_ids)
    return [one for one in suggested if one.pk in ready or one.state == State.RELEASED]
