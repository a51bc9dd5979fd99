"""`KeyPoints`: examining and judging in one, for those who keep no evidence themselves."""

from collections.abc import Iterable, Sequence
from typing import Self

from lsa_core.key_points.evidence import Evidence
from lsa_core.key_points.examining import examine
from lsa_core.key_points.judging import Judge, Ticks
from lsa_core.key_points.marking import Scheme
from lsa_core.key_points.points import Finding, Point, as_points
from lsa_core.scale import Scale
from lsa_core.text.language import detect_language
from lsa_core.text.words import as_texts


class KeyPoints:
    """Finds which points of an answer key each answer makes, misses or contradicts."""

    def __init__(
        self,
        points: Iterable[Point],
        prompt: str = "",
        *,
        scheme: Scheme | None = None,
        scale: Scale | None = None,
        language: str | None = None,
        neural: bool | None = None,
    ) -> None:
        self.points, self.prompt = as_points(points), prompt
        self.language = language or detect_language([prompt, *(each[0] for each in self.points)])
        self.neural = False
        self._judge = Judge(scheme or Scheme([1] * len(self.points)), scale)

    def fit(
        self,
        answers: Iterable[str] = (),
        ticks: Ticks | None = None,
        *,
        grades: Sequence[float | None] | None = None,
        ungraded: Iterable[str] = (),
    ) -> Self:
        others = as_texts(ungraded)
        self._judge.fit(
            self._evidence([*as_texts(answers), *others]),
            None if ticks is None else [*ticks, *[None] * len(others)],
            None if grades is None else [*grades, *[None] * len(others)],
        )
        return self

    def check(self, answers: Iterable[str]) -> list[list[Finding]]:
        return self._judge.check(self._evidence(as_texts(answers)))

    def _evidence(self, answers: list[str]) -> list[tuple[Evidence, ...]]:
        settings = self.prompt, self.language
        columns = [
            examine(answers, p, prompt=settings[0], language=settings[1]) for p in self.points
        ]
        return list(zip(*columns, strict=True))
