"""A trained model: what it does with new essays, and how it is kept in a file."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Self

import numpy as np

from lsa_core.arrays import Mask, Matrix, Vector
from lsa_core.files.model_file import Arrays, Header
from lsa_core.scoring.assessment import Assessment
from lsa_core.scoring.basis import Basis
from lsa_core.scoring.classic import Classic
from lsa_core.scoring.evidence import assessments
from lsa_core.scoring.full import Full
from lsa_core.scoring.grader import Grader, Model
from lsa_core.scoring.holds import MATERIAL_LOSS, Experience
from lsa_core.scoring.reader import Authors, Reader
from lsa_core.scoring.scale import Scale, Trait
from lsa_core.scoring.style import StyleReader
from lsa_core.screening.flags import Flag, Reason, flag
from lsa_core.screening.marking import Body, Screened
from lsa_core.screening.screen import Screen
from lsa_core.screening.storage import flatten, restore
from lsa_core.space.semantic_space import SemanticSpace
from lsa_core.text.cleaning import clean


@dataclass(frozen=True)
class Trained:
    screen: Screen | None
    word_limit: int
    reader: Reader
    grader: Grader
    experience: Experience

    def positions(self, texts: Sequence[str]) -> Matrix:
        return self.reader.space.transform(self._counted(texts))

    def predict(self, texts: Sequence[str]) -> Vector:
        essays = self.reader.read(self._counted(texts))
        return self.grader.judge(self.reader.basis, essays, with_traits=False)[0].chosen.scores

    def assess(self, texts: Sequence[str], authors: Authors) -> list[Assessment]:
        screened = self._screened(texts, authors)
        essays = self.reader.read([each.counted for each in screened], authors)
        overall, traits = self.grader.judge(
            self.reader.basis, essays, with_traits=True, explained=True
        )
        words = essays.places.words
        lowered = self._lowered(screened, authors, overall.chosen.estimates.raw)
        unlike = self.experience.is_unlike(essays, overall.nearest)
        flags = list(map(_flags, screened, words == 0, lowered, unlike))
        return assessments(self.grader, overall, traits, words, flags)

    def _counted(self, texts: Sequence[str]) -> Sequence[str]:
        return counted(texts, self.screen, self.word_limit, cleaned=bool(self.reader.style))

    def _screened(self, texts: Sequence[str], authors: Authors) -> list[Screened]:
        if self.screen:
            return self.screen.check(texts, authors)
        if self.word_limit:
            return [Body(text, self.word_limit).screened([]) for text in texts]
        return [Screened(text, text, ()) for text in self._counted(texts)]

    def _lowered(self, screened: Sequence[Screened], authors: Authors, raw: Vector) -> Mask:
        """Which essays would score clearly higher if their doubtful text counted."""
        lowered = np.zeros(len(screened), bool)
        rows = [row for row, each in enumerate(screened) if each.counted != each.with_doubtful]
        if rows:
            essays = self.reader.read(
                [screened[row].with_doubtful for row in rows],
                authors and [authors[row] for row in rows],
            )
            whole, _ = self.grader.judge(self.reader.basis, essays, with_traits=False)
            loss = whole.chosen.estimates.raw - raw[rows]
            lowered[rows] = loss > MATERIAL_LOSS * self.grader.overall.classic.graded.grades.std()
        return lowered

    def to_arrays(self) -> tuple[Header, Arrays]:
        space, arrays = self.reader.space.to_arrays()
        arrays |= flatten(self.experience, "experience")
        if self.screen:
            arrays |= self.screen.to_arrays()
        if self.reader.style:
            arrays |= flatten(self.reader.style, "style") | flatten(self.reader.basis, "basis")
        models = [self.grader.overall, *self.grader.traits.values()]
        for number, model in enumerate(models):
            arrays |= flatten(model.classic, f"classic{number}")
            arrays |= flatten(model.full, f"full{number}") if model.full else {}
        header = {
            "space": space,
            "screened": bool(self.screen),
            "styled": bool(self.reader.style),
            "word_limit": self.word_limit,
            "scales": [asdict(model.scale) for model in models],
            "traits": list(self.grader.traits),
            "total_of": [asdict(trait) for trait in self.grader.total_of],
        }
        return header, arrays

    @classmethod
    def from_arrays(cls, header: Header, arrays: Arrays) -> Self:
        styled = header["styled"]
        overall, *traits = (
            Model(
                Scale(**scale),
                restore(Classic, arrays, f"classic{number}"),
                restore(Full, arrays, f"full{number}") if styled else None,
            )
            for number, scale in enumerate(header["scales"])
        )
        return cls(
            screen=Screen.from_arrays(arrays) if header["screened"] else None,
            word_limit=header["word_limit"],
            reader=Reader(
                SemanticSpace.from_arrays(header["space"], arrays),
                restore(StyleReader, arrays, "style") if styled else None,
                restore(Basis, arrays, "basis") if styled else None,
            ),
            grader=Grader(
                overall,
                dict(zip(header["traits"], traits, strict=True)),
                [Trait.from_dict(trait) for trait in header["total_of"]],
            ),
            experience=restore(Experience, arrays, "experience"),
        )


def counted(
    texts: Sequence[str], screen: Screen | None, word_limit: int, *, cleaned: bool
) -> Sequence[str]:
    """The part of each text that is scored."""
    if screen:
        return [each.counted for each in screen.check(texts, graded=True)]
    if word_limit:
        return [Body(text, word_limit).screened([]).counted for text in texts]
    # Counting words alone needs no cleaning, which would take as long again.
    return list(map(clean, texts)) if cleaned else texts


def _flags(screened: Screened, blank: bool, lowered: bool, unlike: bool) -> list[Flag]:
    """Screening's flags, after the model's own reason to hold if screening has found none."""
    reasons = {Reason.LOWERED: lowered, Reason.BLANK: blank, Reason.UNUSUAL: unlike}
    found = [flag(reason, holds=True) for reason, applies in reasons.items() if applies]
    return [*([] if screened.held else found[:1]), *screened.flags]
