"""The essay scorer, as a scikit-learn estimator."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from numbers import Integral, Number
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags
from threadpoolctl import threadpool_limits

from lsa_core.arrays import Indices, Matrix, Vector
from lsa_core.errors import InputError
from lsa_core.model_file import ModelFile, read_model, write_model
from lsa_core.progress import Progress, portion, silent
from lsa_core.scale import Scale, Trait, unrounded_total
from lsa_core.scoring import checks
from lsa_core.scoring.assessment import Assessment
from lsa_core.scoring.holds import TrainingRange
from lsa_core.scoring.preprocessing import Preprocessor
from lsa_core.scoring.trained import TrainedModel
from lsa_core.scoring.training import HeldOut, Training, label_families
from lsa_core.scoring.vectorizer import Vectorizer
from lsa_core.screening.copy_index import CopyIndex
from lsa_core.screening.screen import Screen
from lsa_core.text.language import LANGUAGES, detect_language
from lsa_core.text.words import as_texts

# Below this, matrices are so small that NumPy's and SciPy's thread pools only hinder each other.
_CHARACTERS_FOR_THREADS = 5_000_000

METHODS = ("full", "classic")
OVERALL = ("graded", "total")


class EssayScorer(RegressorMixin, BaseEstimator):
    """Learns how one instructor grades one assignment, and scores further essays the same way.

    scale: a Scale, or its two ends with `step` between the points.
    method: "classic" goes by the nearest graded essays and the length; "full" adds the style.
    traits: the lines of a rubric, each of which is scored too.
    overall: whether the overall grade is "graded" by itself or the traits' weighted "total".
    language: a code such as "de". None detects it.
    mechanics: False leaves spelling, capitals and punctuation out of the score.
    word_limit: words past it do not count.
    screening: score only the text that counts, and hold tricks. None is on for the full method.

    After `fit` or `load`: `scale_`, `language_`, `grades_`. After `fit` only: `trait_grades_`,
    `ungraded_scores_`, and `families_`, a label that duplicates and one author's essays share.
    """

    def __init__(
        self,
        scale: Scale | tuple[float, float],
        step: float = 1,
        method: str = "full",
        *,
        traits: Sequence[Trait] = (),
        overall: str = "graded",
        language: str | None = None,
        mechanics: bool = True,
        word_limit: int | None = None,
        screening: bool | None = None,
    ) -> None:
        self.scale = scale
        self.step = step
        self.method = method
        self.traits = traits
        self.overall = overall
        self.language = language
        self.mechanics = mechanics
        self.word_limit = word_limit
        self.screening = screening

    def fit(
        self,
        essays: Iterable[str],
        scores: Iterable[Any] | None = None,
        domain_texts: Iterable[str] | None = None,
        prompt: str | None = None,
        ungraded: Iterable[str] | None = None,
        authors: Iterable[Hashable] | None = None,
        ungraded_authors: Iterable[Hashable] | None = None,
        trait_grades: Mapping[str, Iterable[Any]] | None = None,
        progress: Progress = silent,
    ) -> Self:
        """Learn from graded essays. The class's `ungraded` essays show what is typical of it."""
        self._check_settings()
        graded = checks.checked_graded(essays)
        others = checks.checked_essays(() if ungraded is None else ungraded, "Ungraded essay")
        count, total = len(graded), self.overall == "total"
        writers = checks.checked_authors(authors, count)
        writers += checks.checked_authors(ungraded_authors, len(others))
        by_trait = checks.checked_trait_grades(trait_grades, self.traits, count, total=total)
        scale, grades = self._scale_and_grades(scores, by_trait, count)
        domain_texts = as_texts(() if domain_texts is None else domain_texts)
        if not isinstance(prompt := prompt or "", str):
            raise InputError(f"The prompt is one string, not a {type(prompt).__name__}.")
        texts, full, limit = graded + others, self.method == "full", int(self.word_limit or 0)
        language = self.language or detect_language(texts)

        is_small = sum(map(len, [*texts, *domain_texts])) < _CHARACTERS_FOR_THREADS
        with threadpool_limits(1 if is_small else None, "blas"):
            progress("Reading the essays", 0)
            screen = None
            if full if self.screening is None else self.screening:
                screen = Screen.fit(
                    graded,
                    prompt=prompt,
                    domain_texts=domain_texts,
                    ungraded=others,
                    authors=writers[:count],
                    language=language,
                    word_limit=limit,
                )
            preprocessor = Preprocessor(screen, limit, cleans=full)
            copies = (
                screen.graded if screen else CopyIndex.of_texts(graded, [prompt, *domain_texts])
            )
            with ThreadPoolExecutor(1) as beside:
                copy_groups = beside.submit(copies.groups)
                vectorizer, whole_class = Vectorizer.fit(
                    preprocessor.counted(texts),
                    writers,
                    domain_texts=domain_texts,
                    prompt=prompt,
                    language=language,
                    with_style=full,
                    mechanics=bool(self.mechanics),
                    progress=portion(progress, 0.25, 0.7),
                )
            family = label_families(
                whole_class.points.relations[:count], copy_groups.result(), grades
            )

            traits = [
                (trait, by_trait[trait.name]) for trait in self.traits if trait.name in by_trait
            ]
            training = Training(vectorizer.basis, whole_class, scale, grades, traits, total)
            rubric = training.rubric(np.arange(count), portion(progress, 0.7, 1))
            training_range = TrainingRange.of(whole_class, rubric.overall.classic.graded)
        self._training = training
        self._keep(TrainedModel(preprocessor, vectorizer, rubric, training_range), language)
        self.families_, self.trait_grades_ = family, by_trait
        rest = whole_class.take(np.arange(count, len(texts)))
        self.ungraded_scores_ = rubric.predict(vectorizer.basis, rest, with_traits=False)[
            0
        ].chosen.scores
        progress("Learning from your grades", 1)
        return self

    def predict(self, texts: Iterable[str]) -> Vector:
        """A score on the scale for each text. Only `assess` tells which ones need a person."""
        trained, essays = self._fitted(), checks.checked_essays(texts)
        return trained.predict(essays) if essays else np.zeros(0)

    def assess(
        self, texts: Iterable[str], authors: Iterable[Hashable] | None = None
    ) -> list[Assessment]:
        """Each text's score with its range, its evidence and any reason to hold it."""
        trained, essays = self._fitted(), checks.checked_essays(texts)
        writers = checks.checked_authors(authors, len(essays))
        return trained.assess(essays, writers) if essays else []

    def positions(self, texts: Iterable[str]) -> Matrix:
        """Each text's vector in the scorer's semantic space."""
        return self._fitted().positions(checks.checked_essays(texts))

    def held_out(self, train: Indices, test: Indices) -> HeldOut:
        """Score some of the graded essays, learning again from the grades of `train` alone."""
        if not hasattr(self, "_training"):
            raise NotFittedError("Only a scorer that has just been fitted can hold essays out.")
        return self._training.held_out(np.asarray(train), np.asarray(test))

    def save(self, file: ModelFile) -> None:
        model, arrays = self._fitted().to_arrays()
        settings = {
            name: value.item() if isinstance(value, np.generic) else value
            for name, value in self.get_params(deep=False).items()
        }
        settings["traits"] = [asdict(trait) for trait in self.traits]
        settings["step"] = float(self.step)
        if isinstance(self.scale, Scale):
            settings["scale"] = asdict(self.scale)
        else:
            settings["scale"] = [float(end) for end in self.scale]
        header = {"settings": settings, "language": self.language_, "model": model}
        write_model(file, "scorer", header, arrays)

    @classmethod
    def load(cls, file: ModelFile) -> Self:
        header, arrays = read_model(file, "scorer")
        settings, scale = header["settings"], header["settings"]["scale"]
        settings["scale"] = Scale(**scale) if isinstance(scale, dict) else tuple(scale)
        settings["traits"] = tuple(map(Trait.from_dict, settings["traits"]))
        scorer = cls(**settings)
        scorer._keep(TrainedModel.from_arrays(header["model"], arrays), header["language"])
        return scorer

    def _keep(self, trained: TrainedModel, language: str) -> None:
        self._trained, self.language_ = trained, language
        self.scale_ = trained.rubric.overall.scale
        self.grades_ = trained.rubric.overall.classic.graded.grades

    def _fitted(self) -> TrainedModel:
        if not hasattr(self, "_trained"):
            raise NotFittedError("This EssayScorer is not trained yet. Call fit first.")
        return self._trained

    def _scale_and_grades(
        self, scores: Iterable[Any] | None, by_trait: Mapping[str, Vector], count: int
    ) -> tuple[Scale, Vector]:
        scale = self.scale if isinstance(self.scale, Scale) else Scale(*self.scale, self.step)
        if self.overall == "total" and scores is None:
            scores = scale.snap(unrounded_total(self.traits, by_trait, scale))
        grades = checks.checked_grades(scores, count, scale)
        checks.check_learnable(grades, scale)
        return scale, grades

    def _check_settings(self) -> None:
        if not isinstance(self.scale, Scale) and not (
            np.shape(self.scale) == (2,) and all(isinstance(end, Number) for end in self.scale)
        ):
            raise InputError(
                "The scale is its lowest and highest grade, as in (0, 4), "
                "or labels from the lowest up, as in Scale.labelled(['Fail', 'Pass'])."
            )
        if self.method not in METHODS:
            raise InputError(f"The method is 'full' or 'classic', not {self.method!r}.")
        if self.overall not in OVERALL:
            raise InputError(f"The overall grade is 'graded' or 'total', not {self.overall!r}.")
        if self.overall == "total" and not any(trait.weight for trait in self.traits):
            raise InputError("A weighted total needs at least one trait with a weight above zero.")
        if self.language is not None and self.language not in LANGUAGES:
            raise InputError(f"The language must be a code such as 'en', not {self.language!r}.")
        limit = self.word_limit
        if limit is not None and not (isinstance(limit, Integral) and limit >= 1):
            raise InputError(f"The word limit must be a whole number from 1, not {limit!r}.")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags
