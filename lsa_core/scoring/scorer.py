"""The essay scorer, as a scikit-learn estimator."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from inspect import signature
from numbers import Integral, Number
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags

from lsa_core.arrays import Indices, Matrix, Vector
from lsa_core.errors import InputError
from lsa_core.features.answer_key import NO_EVIDENCE, AnswerKey, KeptEvidence
from lsa_core.features.language_model import NO_READINGS, Readings
from lsa_core.key_points.marking import Scheme
from lsa_core.key_points.points import Point
from lsa_core.model_file import ModelFile, read_model, write_model
from lsa_core.progress import Progress, portion, silent
from lsa_core.scale import Scale, Trait, unrounded_total
from lsa_core.scoring import checks, saving
from lsa_core.scoring.assessment import Assessment
from lsa_core.scoring.inputs import ClassGrades, ClassTexts
from lsa_core.scoring.methods import METHODS, groups_of, uses_entailment
from lsa_core.scoring.migrations import MIGRATIONS
from lsa_core.scoring.preprocessing import Preprocessor
from lsa_core.scoring.trained import TrainedModel
from lsa_core.scoring.training import HeldOut, Training
from lsa_core.text.language import LANGUAGES, detect_language
from lsa_core.threads import threads_for
from lsa_core.version import ENGINE_VERSION

OVERALL = ("graded", "total")


class EssayScorer(RegressorMixin, BaseEstimator):
    """Learns how one instructor grades one assignment, and scores further essays the same way.

    scale: a Scale, or its two ends with `step` between the points.
    method: "classic" goes by the nearest graded essays and the length; "full" adds the style;
        "neural" adds what a pretrained language model sees in English, above all its errors.
    traits: the lines of a rubric, each of which is scored too.
    overall: whether the overall grade is "graded" by itself or the traits' weighted "total".
    language: a code such as "de". None detects it.
    mechanics: False leaves spelling, capitals and punctuation out of the score.
    word_limit: words past it do not count.
    screening: score only the text that counts, and hold tricks. None is on for all but "classic".

    After `fit` or `load`: `scale_`, `language_`, `grades_`, `key_` if it has key points, and the
    `engine_version_` and `reader_version_` that trained it; the last is None if it needs no
    language model. After `fit` only:
    `trait_grades_`, `ungraded_scores_` and `ungraded_unrounded_`, `graded_positions_`, and
    `families_`, a label that duplicates and one author's essays share.

    `readings`, wherever it is taken, has texts that the language model has read already, each with
    its `Reading`. The neural method reads only the others. Likewise `evidence` has what
    `examine` has found already, by the `stamp` of each key point and the text of each answer.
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
        *,
        key_points: Iterable[Point] | None = None,
        scheme: Scheme | None = None,
        entailment: bool | None = None,
        readings: Readings = NO_READINGS,
        evidence: KeptEvidence = NO_EVIDENCE,
    ) -> Self:
        """Learn from graded essays. The class's `ungraded` essays show what is typical of it.

        With them, three grades are enough. Without them it takes ten.

        key_points: what a right answer says. Each is a wording, or a list of wordings.
        scheme: their worths, if they differ or some are misconceptions.
        entailment: whether the entailment model reads the answers for them, or only words are
            compared. By default it does for the neural method.
        """
        self._check_settings()
        given = self._checked_texts(
            essays, ungraded, authors, ungraded_authors, prompt, domain_texts
        )
        if key_points is not None:
            given = replace(given, key=self._checked_key(given, key_points, scheme, entailment))
        elif scheme:
            raise InputError("A scheme gives the worths of key points, and there are none.")
        grades = self._checked_grades(scores, trait_grades, len(given.graded))
        with threads_for(given.characters):
            progress("Reading the essays", 0)
            training = self._prepare(
                given, grades, readings, evidence, portion(progress, 0.25, 0.7)
            )
            trained = training.train(portion(progress, 0.7, 1))
            rest = trained.scores(training.ungraded())
        self.ungraded_scores_, self.ungraded_unrounded_ = rest.scores, rest.estimates.raw
        self._training, self._characters = training, given.characters
        self._keep(trained, given.language, ENGINE_VERSION)
        self.families_ = training.families
        self.graded_positions_ = training.whole_class.points.positions[: len(given.graded)]
        self.trait_grades_ = {trait.name: each for trait, each in grades.traits.items()}
        progress("Learning from your grades", 1)
        return self

    def predict(
        self,
        texts: Iterable[str],
        *,
        readings: Readings = NO_READINGS,
        evidence: KeptEvidence = NO_EVIDENCE,
    ) -> Vector:
        """A score on the scale for each text. Only `assess` tells which ones need a person."""
        trained, essays = self._fitted(), checks.checked_essays(texts)
        return trained.predict(essays, readings, evidence) if essays else np.zeros(0)

    def assess(
        self,
        texts: Iterable[str],
        authors: Iterable[Hashable] | None = None,
        *,
        readings: Readings = NO_READINGS,
        evidence: KeptEvidence = NO_EVIDENCE,
    ) -> list[Assessment]:
        """Each text's score with its range, its evidence and any reason to hold it."""
        trained, essays = self._fitted(), checks.checked_essays(texts)
        writers = checks.checked_authors(authors, len(essays))
        return trained.assess(essays, writers, readings, evidence) if essays else []

    def positions(self, texts: Iterable[str]) -> Matrix:
        """Each text's vector in the scorer's semantic space."""
        return self._fitted().positions(checks.checked_essays(texts))

    def held_out(self, train: Indices, test: Indices, *, traits: bool = True) -> HeldOut:
        """Score some of the graded essays, learning again from the grades of `train` alone."""
        if not hasattr(self, "_training"):
            raise NotFittedError("Only a scorer that has just been fitted can hold essays out.")
        with threads_for(self._characters):
            return self._training.held_out(
                np.asarray(train), np.asarray(test), self.method, traits=traits
            )

    def save(self, file: ModelFile) -> None:
        model, arrays = saving.to_arrays(self._fitted())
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
        write_model(file, "scorer", header | {"engine": self.engine_version_}, arrays)

    @classmethod
    def load(cls, file: ModelFile) -> Self:
        header, arrays = read_model(file, "scorer", migrations=MIGRATIONS)
        settings, scale = header["settings"], header["settings"]["scale"]
        settings["scale"] = Scale(**scale) if isinstance(scale, dict) else tuple(scale)
        settings["traits"] = tuple(map(Trait.from_dict, settings["traits"]))
        saving.check_known("setting", settings, signature(cls).parameters)
        saving.check_known("method", [settings["method"]], METHODS)
        scorer = cls(**settings)
        trained = saving.from_arrays(header["model"], arrays)
        scorer._keep(trained, header["language"], header["engine"])
        return scorer

    def _prepare(
        self,
        given: ClassTexts,
        grades: ClassGrades,
        readings: Readings,
        evidence: KeptEvidence,
        progress: Progress,
    ) -> Training:
        groups = groups_of(self.method, given.language, mechanics=bool(self.mechanics))
        screens = bool(groups if self.screening is None else self.screening)
        preprocessor = Preprocessor.fit(
            given, int(self.word_limit or 0), screens=screens, cleans=bool(groups)
        )
        return Training.prepare(
            given,
            grades,
            preprocessor,
            groups,
            mechanics=bool(self.mechanics),
            readings=readings,
            evidence=evidence,
            progress=progress,
        )

    def _keep(self, trained: TrainedModel, language: str, engine_version: int) -> None:
        self._trained, self.language_, self.engine_version_ = trained, language, engine_version
        self.reader_version_ = trained.vectorizer.reader_version
        self.key_ = trained.preprocessor.key
        self.scale_ = trained.rubric.overall.scale
        self.grades_ = trained.rubric.overall.classic.graded.grades

    def _fitted(self) -> TrainedModel:
        if not hasattr(self, "_trained"):
            raise NotFittedError("This EssayScorer is not trained yet. Call fit first.")
        return self._trained

    def _checked_texts(
        self,
        essays: Iterable[str],
        ungraded: Iterable[str] | None,
        authors: Iterable[Hashable] | None,
        ungraded_authors: Iterable[Hashable] | None,
        prompt: str | None,
        domain_texts: Iterable[str] | None,
    ) -> ClassTexts:
        graded = checks.checked_graded(essays)
        others = checks.checked_essays(() if ungraded is None else ungraded, "Ungraded essay")
        checks.check_enough(graded, others)
        writers = checks.checked_authors(authors, len(graded))
        writers += checks.checked_authors(ungraded_authors, len(others))
        documents, prompt = checks.checked_domain_texts(domain_texts), checks.checked_prompt(prompt)
        language = self.language or detect_language(graded + others)
        return ClassTexts(graded, others, writers, language, prompt, documents)

    def _checked_key(
        self,
        given: ClassTexts,
        points: Iterable[Point],
        scheme: Scheme | None,
        entailment: bool | None,
    ) -> AnswerKey:
        if self.method == "classic":
            raise InputError("The classic method cannot use key points. Use the full method.")
        reads = uses_entailment(self.method, entailment)
        return AnswerKey.of(points, scheme, given.prompt, given.language, entailment=reads)

    def _checked_grades(
        self,
        scores: Iterable[Any] | None,
        trait_grades: Mapping[str, Iterable[Any]] | None,
        count: int,
    ) -> ClassGrades:
        scale = self.scale if isinstance(self.scale, Scale) else Scale(*self.scale, self.step)
        is_total = self.overall == "total"
        by_name = checks.checked_trait_grades(trait_grades, self.traits, count, total=is_total)
        if is_total and scores is None:
            scores = scale.snap(unrounded_total(self.traits, by_name, scale))
        overall = checks.checked_grades(scores, count, scale)
        checks.check_learnable(overall, scale)
        traits = {trait: by_name[trait.name] for trait in self.traits if trait.name in by_name}
        return ClassGrades(scale, overall, traits, is_total)

    def _check_settings(self) -> None:
        if not isinstance(self.scale, Scale) and not (
            np.shape(self.scale) == (2,) and all(isinstance(end, Number) for end in self.scale)
        ):
            raise InputError(
                "The scale is its lowest and highest grade, as in (0, 4), "
                "or labels from the lowest up, as in Scale.labelled(['Fail', 'Pass'])."
            )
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
