"""A trained model: what it does with new essays, and how it is kept in a file."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Self

import numpy as np

from lsa_core.arrays import Mask, Matrix, Vector
from lsa_core.features.feature_set import Basis
from lsa_core.features.style import StyleReader
from lsa_core.model_file import Arrays, Header, flatten, restore
from lsa_core.scale import Scale, Trait
from lsa_core.scoring.assessment import Assessment
from lsa_core.scoring.classic import Classic
from lsa_core.scoring.evidence import assessments
from lsa_core.scoring.full import Full
from lsa_core.scoring.holds import MATERIAL_LOSS, Experience
from lsa_core.scoring.models import Grader, Model
from lsa_core.scoring.preprocessing import Authors, Counted, Counter, counted
from lsa_core.scoring.vectorizer import Reader
from lsa_core.screening.flags import Flag, Reason, flag
from lsa_core.screening.marking import Screened
from lsa_core.screening.screen import Screen
from lsa_core.space.semantic_space import SemanticSpace


@dataclass(frozen=True)
class Trained:
    counter: Counter
    reader: Reader
    grader: Grader
    experience: Experience

    def positions(self, texts: Sequence[str]) -> Matrix:
        return self.reader.space.transform(self.counter.counted(texts).texts)

    def predict(self, texts: Sequence[str]) -> Vector:
        essays = self.reader.read(self.counter.counted(texts))
        return self.grader.judge(self.reader.basis, essays, with_traits=False)[0].chosen.scores

    def assess(self, texts: Sequence[str], authors: Authors) -> list[Assessment]:
        screened = self.counter.screened(texts, authors, find_copies=True)
        scored = counted(texts, screened)
        essays = self.reader.read(scored, authors)
        overall, traits = self.grader.judge(
            self.reader.basis, essays, with_traits=True, explained=True
        )
        words = essays.places.words
        lowered = self._lowered(screened, scored, authors, overall.chosen.estimates.raw)
        unlike = self.experience.is_unlike(essays, overall.nearest)
        flags = list(map(_flags, screened, words == 0, lowered, unlike))
        return assessments(self.grader, overall, traits, words, flags)

    def _lowered(
        self, screened: Sequence[Screened], scored: Counted, authors: Authors, raw: Vector
    ) -> Mask:
        """Which essays would score clearly higher if their doubtful text counted."""
        lowered = np.zeros(len(screened), bool)
        rows = [row for row, each in enumerate(screened) if each.counted != each.with_doubtful]
        if rows:
            texts = [screened[row].with_doubtful for row in rows]
            essays = self.reader.read(
                Counted(texts, scored.quoted[rows], scored.whole[rows]),
                authors and [authors[row] for row in rows],
            )
            whole, _ = self.grader.judge(self.reader.basis, essays, with_traits=False)
            loss = whole.chosen.estimates.raw - raw[rows]
            lowered[rows] = loss > MATERIAL_LOSS * self.grader.overall.classic.graded.grades.std()
        return lowered

    def to_arrays(self) -> tuple[Header, Arrays]:
        space, arrays = self.reader.space.to_arrays()
        arrays |= flatten(self.experience, "experience")
        if self.counter.screen:
            arrays |= self.counter.screen.to_arrays()
        if self.reader.style:
            arrays |= flatten(self.reader.style, "style") | flatten(self.reader.basis, "basis")
        models = [self.grader.overall, *self.grader.traits.values()]
        for number, model in enumerate(models):
            arrays |= flatten(model.classic, f"classic{number}")
            arrays |= flatten(model.full, f"full{number}") if model.full else {}
        header = {
            "space": space,
            "screened": bool(self.counter.screen),
            "styled": bool(self.reader.style),
            "word_limit": self.counter.word_limit,
            "scales": [asdict(model.scale) for model in models],
            "traits": list(self.grader.traits),
            "total_of": [asdict(trait) for trait in self.grader.total_of],
        }
        return header, arrays

    @classmethod
    def from_arrays(cls, header: Header, arrays: Arrays) -> Self:
        styled = header["styled"]
        screen = Screen.from_arrays(arrays) if header["screened"] else None
        overall, *traits = (
            Model(
                Scale(**scale),
                restore(Classic, arrays, f"classic{number}"),
                restore(Full, arrays, f"full{number}") if styled else None,
            )
            for number, scale in enumerate(header["scales"])
        )
        return cls(
            counter=Counter(screen, header["word_limit"], cleans=styled),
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


def _flags(screened: Screened, blank: bool, lowered: bool, unlike: bool) -> list[Flag]:
    """Screening's flags, after the model's own reason to hold if screening has found none."""
    reasons = {Reason.LOWERED: lowered, Reason.BLANK: blank, Reason.UNUSUAL: unlike}
    found = [flag(reason, holds=True) for reason, applies in reasons.items() if applies]
    return [*([] if screened.held else found[:1]), *screened.flags]
