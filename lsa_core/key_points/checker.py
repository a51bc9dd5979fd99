"""`KeyPoints`: examining and judging in one, for those who keep no evidence themselves."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import Self

from lsa_core.errors import InputError
from lsa_core.key_points.evidence import Evidence, can_read_meaning
from lsa_core.key_points.examining import examine
from lsa_core.key_points.judging import Grades, Judge, Ticks, tick_matrix
from lsa_core.key_points.marking import Scheme
from lsa_core.key_points.points import Finding, Point, PointStatus, as_points
from lsa_core.key_points.statements import language_of
from lsa_core.progress import Progress, portion, silent
from lsa_core.scale import Scale
from lsa_core.space.semantic_space import NoSpaceError, SemanticSpace
from lsa_core.text.passages import passages
from lsa_core.text.size import check_essay_length, check_readings
from lsa_core.text.words import as_texts

# A space needs this many passages, and has a dimension for every few, or it would generalise none.
FEWEST_PASSAGES, PASSAGES_TO_A_DIMENSION = 20, 5
MOST_DIMENSIONS = 100
# All the points are sought in so many answers before the next, while their sentences are cached.
ANSWERS_AT_ONCE = 256


class KeyPoints:
    """Finds which points of an answer key each answer makes, misses or contradicts.

    points: each is a wording, or a list of wordings of which any one will do.
    scheme, scale: what the points are worth, and so what a grade says of them. By default each
        is worth one mark, and a grade is a number of marks.
    neural: whether to use the entailment model. By default it is used in English, if it has been
        downloaded. Otherwise words are compared, in a space of the class and the `domain_texts`.

    After `fit` or `check`: `language_`, and `neural_`, which says whether the model was used.
    """

    def __init__(
        self,
        points: Iterable[Point],
        prompt: str = "",
        *,
        scheme: Scheme | None = None,
        scale: Scale | None = None,
        language: str | None = None,
        neural: bool | None = None,
        domain_texts: Iterable[str] = (),
    ) -> None:
        self.points, self.prompt, self.domain_texts = (
            as_points(points),
            prompt,
            as_texts(domain_texts),
        )
        self.scheme, self.scale = scheme or Scheme([1] * len(self.points)), scale
        self.language, self.neural = language, neural
        if len(self.scheme.worths) != len(self.points):
            raise InputError(f"The scheme needs {len(self.points)} worths: one for each key point.")
        check_essay_length(prompt, "The prompt")
        check_readings(self.domain_texts)
        self._judge = Judge(self.scheme, scale)
        self._space: SemanticSpace | None = None
        self._class: dict[str, Sequence[bool | None] | None] = {}
        # On the class, and on the answers that were last checked.
        self._kept: dict[str, tuple[Evidence, ...]] = {}

    def fit(
        self,
        answers: Iterable[str] = (),
        ticks: Ticks | None = None,
        *,
        grades: Grades | None = None,
        ungraded: Iterable[str] = (),
        progress: Progress = silent,
    ) -> Self:
        """Learn afresh. No answer is read twice, so fitting again after each tick is quick."""
        answers, others = as_texts(answers), as_texts(ungraded)
        tick_matrix(ticks, len(answers), len(self.points))
        self.scheme.marks_for(grades, len(answers), self.scale)
        everyone = answers + others
        rows = [*(ticks if ticks is not None else [None] * len(answers)), *[None] * len(others)]
        if not hasattr(self, "neural_") or self._class.keys() != set(everyone):
            self._prepare(everyone)
        # Where a text is given twice, its ticks stand.
        self._class = dict.fromkeys(others) | dict(zip(answers, rows, strict=False))
        given = None if grades is None else [*grades, *[None] * len(others)]
        self._judge.fit(self._evidence(everyone, progress), rows, given)
        return self

    def check(self, answers: Iterable[str], progress: Progress = silent) -> list[list[Finding]]:
        """For each answer, a finding for each point. A tick that `fit` was given stands."""
        answers = as_texts(answers)
        if not hasattr(self, "neural_"):
            self._prepare([])
        found = self._judge.check(self._evidence(answers, progress))
        for findings, answer in zip(found, answers, strict=True):
            if (ticks := self._class.get(answer)) is not None:
                findings[:] = map(_as_ticked, findings, ticks)
        return found

    def total(self, findings: Sequence[Finding]) -> float:
        """The grade, or without a scale the marks, that one answer's findings add up to."""
        made = [finding.status == PointStatus.MADE for finding in findings]
        return self.scheme.total(made, self.scale) if self.scale else float(self.scheme.marks(made))

    def _prepare(self, answers: list[str]) -> None:
        key = [self.prompt, *chain.from_iterable(self.points)]
        language = self.language or language_of([" ".join(key), *answers])
        neural = can_read_meaning(language) if self.neural is None else self.neural
        if not (neural and getattr(self, "neural_", False)):
            self._kept = {}
        self.language_, self.neural_ = language, neural
        self._space = None if neural else _space_of([*answers, *self.domain_texts], key, language)

    def _evidence(self, answers: list[str], progress: Progress) -> list[tuple[Evidence, ...]]:
        new = [answer for answer in answers if answer not in self._kept]
        for number, answer in enumerate(new, 1):
            check_essay_length(answer, f"Answer {number}")
        known = dict(self._kept)
        for start in range(0, len(new), ANSWERS_AT_ONCE):
            some = new[start : start + ANSWERS_AT_ONCE]
            share = portion(progress, start / len(new), (start + len(some)) / len(new))
            known |= zip(some, self._examined(some, share), strict=True)
        self._kept = {text: known[text] for text in (*self._class, *answers) if text in known}
        return [known[answer] for answer in answers]

    def _examined(self, answers: list[str], progress: Progress) -> list[tuple[Evidence, ...]]:
        count = len(self.points)
        columns = [
            examine(
                answers,
                point,
                prompt=self.prompt,
                language=self.language_,
                neural=self.neural_,
                space=self._space,
                progress=portion(progress, number / count, (number + 1) / count),
            )
            for number, point in enumerate(self.points)
        ]
        return list(zip(*columns, strict=True))


def _as_ticked(finding: Finding, tick: bool | None) -> Finding:
    if tick is None:
        return finding
    if tick:
        return replace(finding, status=PointStatus.MADE, probability=1.0, objection=None)
    status = PointStatus.MISSING if finding.status == PointStatus.MADE else finding.status
    return replace(finding, status=status, probability=0.0)


def _space_of(texts: list[str], key: list[str], language: str) -> SemanticSpace | None:
    cut = [passage for text in texts for passage in passages(text)]
    if len(cut) < FEWEST_PASSAGES:
        return None
    dimensions = min(len(cut) // PASSAGES_TO_A_DIMENSION, MOST_DIMENSIONS)
    space = SemanticSpace(dimensions, language=language, discount_common=True, word_forms=False)
    try:
        return space.fit([*cut, *key])
    except NoSpaceError:
        return None
