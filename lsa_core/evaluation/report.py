"""What cross-validation found, in a form that can be stored as JSON and put into words."""

from dataclasses import asdict, dataclass, field
from typing import Any, Self

from lsa_core.errors import InputError
from lsa_core.evaluation.agreement import Agreement
from lsa_core.evaluation.verdict import FEWEST_BLIND, Decision, Verdict

__all__ = ["Confusion", "CurvePoint", "GroupDifference", "Report", "SecondGrader", "Verdict"]

FORMAT = 2
METHOD_NAMES = {
    "neural": "Neural method",
    "full": "Full method",
    "classic": "Classic method",
    "length": "Length alone",
}


@dataclass(frozen=True)
class Confusion:
    """Essays by grade (rows) and score (columns). A long scale is cut into bands."""

    labels: list[str]
    counts: list[list[int]]


@dataclass(frozen=True)
class CurvePoint:
    """Each method's QWK when it learns from only this many grades."""

    graded: int
    qwk: dict[str, float]


@dataclass(frozen=True)
class SecondGrader:
    """A second person and the model, each against the first grade of the same essays."""

    person: Agreement
    model: Agreement
    prmse: float | None

    @property
    def rows(self) -> list[tuple[str, Agreement]]:
        return [("Second grader", self.person), ("Model", self.model)]

    @property
    def prmse_sentence(self) -> str:
        if self.prmse is None:
            return "The graders disagree too much for PRMSE to be estimated."
        return (
            f"PRMSE is {self.prmse:.2f}. It is the share of the variation in true grades that "
            "the scores explain, once the graders' own inconsistency is set aside."
        )


@dataclass(frozen=True)
class GroupDifference:
    """How far a group's scores stand above its grades, beyond the class's, in deviations."""

    name: str
    count: int
    mean_grade: float
    mean_score: float
    difference: float
    margin: float  # Half of the 90% interval.


@dataclass(frozen=True)
class Report:
    verdict: Verdict
    method: str
    methods: dict[str, Agreement]
    # These have an entry for each graded essay. The figures are of the blind ones.
    grades: list[float]
    predictions: list[float]
    blind: list[bool]
    families: list[int]
    # The share of scores that are within `near_words` of their grade.
    near: float
    near_words: str
    confusion: Confusion
    curve: list[CurvePoint]
    # The further blind grades that the verdict asks for.
    more: int = 0
    # The class's spread over that of the graded essays; below 1 when they were picked.
    spread: float = 1.0
    # `predictions` before rounding to the scale, and the variance of the whole class's such scores.
    unrounded: list[float] = field(default_factory=list)
    unrounded_variance: float | None = None
    traits: dict[str, Agreement] = field(default_factory=dict)
    second_grader: SecondGrader | None = None
    groups: list[GroupDifference] = field(default_factory=list)

    @property
    def agreement(self) -> Agreement:
        return self.methods[self.method]

    @property
    def headline(self) -> str:
        count = self.agreement.count
        return f"{self.near_words} for {round(self.near * count):,} of {count:,} essays."

    @property
    def qwk_sentence(self) -> str:
        found = self.agreement
        return (
            f"Agreement (QWK) is {found.qwk:.2f}, likely between {found.low:.2f} and "
            f"{found.high:.2f}, where 0 is chance and 1 is perfect."
        )

    @property
    def basis_sentence(self) -> str:
        basis = "Each essay was scored by a model that had not seen its grade."
        if not any(self.blind):
            basis += " Too few grades were given blind, so these figures are no evidence."
        elif not all(self.blind):
            basis += " Grades given with a score in view are left out."
        if self.spread > 0.995:
            return basis
        return (
            f"{basis} The graded essays differ more from each other than the whole class's do, "
            "so QWK and correlation are lowered to what the whole class would show."
        )

    @property
    def verdict_sentence(self) -> str:
        return Decision(self.verdict, self.more).sentence

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"format": FORMAT, "verdict": self.verdict.value}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        fields = dict(stored)
        if fields.pop("format") > FORMAT:
            raise InputError("This report was made by a later Gradeserver. Upgrade to read it.")
        if stored["format"] == 1:
            del fields["lucky"]
            fields["blind"] = [True] * len(stored["grades"])
            fields["families"] = list(range(len(stored["grades"])))
            fields["more"] = FEWEST_BLIND if stored["verdict"] == Verdict.UNPROVEN else 0
        fields["verdict"] = Verdict(stored["verdict"])
        for key in ("methods", "traits"):
            fields[key] = {name: Agreement(**found) for name, found in stored[key].items()}
        fields["confusion"] = Confusion(**stored["confusion"])
        fields["curve"] = [CurvePoint(**point) for point in stored["curve"]]
        fields["groups"] = [GroupDifference(**group) for group in stored["groups"]]
        if second := stored["second_grader"]:
            fields["second_grader"] = SecondGrader(
                Agreement(**second["person"]), Agreement(**second["model"]), second["prmse"]
            )
        return cls(**fields)
