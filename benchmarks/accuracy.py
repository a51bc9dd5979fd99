"""How well scores agree with people's grades, with all the graded essays of each data set."""

import re
from collections.abc import Sequence

import numpy as np

from benchmarks import asap, data
from benchmarks.markdown import table
from benchmarks.ranges import coverage, width
from lsa_core import EssayScorer, Scale, Trait
from lsa_core.arrays import Indices, Vector
from lsa_core.evaluation.agreement import qwk
from lsa_core.scoring.assessment import Assessment

TITLE = "Accuracy"
FOLDS = 5
# Prompts 7 and 8 add up two raters' grades for each trait.
TRAIT_SCALES = asap.SCALES | {1: (1, 6), 7: (0, 6), 8: (2, 12)}
NOT_TRAITS = {"id", "fold", "text", "score", "rater1", "rater2"}
OTHER_SETS = {
    "ELLIPSE, overall": ("ellipse/essays.csv", "overall", Scale(1, 5, 0.5)),
    "MERLIN German": ("merlin/german.csv", "score", Scale(1, 6)),
    "MERLIN Czech": ("merlin/czech.csv", "score", Scale(1, 6)),
    "Chinese essays": ("chinese_aes/essays.csv", "score", Scale(0, 100)),
}
AUXILIARY = re.compile(
    r"\b(is|are|was|were|will|would|could|should|can|does|did|do)\b( not\b|n't|'t)?", re.IGNORECASE
)


def negated(essay: str) -> str:
    """Each "is", "will", "should" and the like gains a "not", or loses the one it had."""
    return AUXILIARY.sub(lambda found: found[1] if found[2] else f"{found[1]} not", essay)


def column(rows: Sequence[dict[str, str]], name: str) -> Vector:
    return np.array([float(row[name] or "nan") for row in rows])


def scores_of(assessments: Sequence[Assessment]) -> Vector:
    return np.array([each.score for each in assessments])


def asap_fold(number: int, train: Indices, test: Indices) -> dict[str, float]:
    prompt = asap.prompt(number)
    by_trait = {
        name: column(prompt.rows, name) for name in prompt.rows[0] if name not in NOT_TRAITS
    }
    traits = [Trait(name, Scale(*TRAIT_SCALES[number])) for name in by_trait]
    known = [prompt.essays[row] for row in train], prompt.grades[train]
    given = {"prompt": prompt.question, "domain_texts": prompt.sources}
    classic = EssayScorer(prompt.scale, method="classic").fit(*known, **given)
    full = EssayScorer(prompt.scale, traits=traits).fit(
        *known, **given, trait_grades={name: grades[train] for name, grades in by_trait.items()}
    )
    essays, grades = [prompt.essays[row] for row in test], prompt.grades[test]
    assessments = full.assess(essays)
    trait_kappas = []
    for name, values in by_trait.items():
        scores = np.array([each.traits[name].score for each in assessments])
        graded = ~np.isnan(values[test])
        trait_kappas.append(qwk(values[test][graded], scores[graded]))
    opposites = full.assess(list(map(negated, essays)))
    moves = np.array([b.raw - a.raw for a, b in zip(assessments, opposites, strict=True)])
    return {
        "Classic": qwk(grades, classic.predict(essays)),
        "Full": qwk(grades, scores_of(assessments)),
        "Traits": np.mean(trait_kappas),
        "Range holds the grade": coverage(assessments, grades),
        "Range's width": width(assessments, prompt.grades),
        "negated move": moves.mean() / prompt.grades.std(),
        "negated same": np.mean(scores_of(assessments) == scores_of(opposites)),
        "negated held": np.mean([each.held for each in opposites]),
    }


def asap_prompt(number: int) -> dict[str, float]:
    folds = column(asap.prompt(number).rows, "fold")
    results = [
        asap_fold(number, np.flatnonzero(folds != fold), np.flatnonzero(folds == fold))
        for fold in np.unique(folds)
    ]
    return {name: float(np.mean([each[name] for each in results])) for name in results[0]}


def both_methods(
    scale: Scale, essays: Sequence[str], grades: Vector, unseen: Sequence[str], truth: Vector
) -> list[float]:
    classic = EssayScorer(scale, method="classic").fit(essays, grades).predict(unseen)
    full = EssayScorer(scale).fit(essays, grades).assess(unseen)
    return [qwk(truth, classic), qwk(truth, scores_of(full)), coverage(full, truth)]


def cross_validated(file: str, grade: str, scale: Scale) -> list[float]:
    rows = data.rows(file)
    essays, grades = np.array([row["text"] for row in rows], object), column(rows, grade)
    folds = np.random.default_rng(0).permutation(len(rows)) % FOLDS
    results = [
        both_methods(scale, essays[~test], grades[~test], essays[test], grades[test])
        for test in (folds == fold for fold in range(FOLDS))
    ]
    return np.mean(results, axis=0).tolist()


def measure() -> str:
    prompts = {str(number): asap_prompt(number) for number in asap.PROMPTS}
    mean = {
        name: float(np.mean([each[name] for each in prompts.values()])) for name in prompts["1"]
    }
    shown = [name for name in mean if not name.startswith("negated")]
    by_prompt = [[key, *map(each.get, shown)] for key, each in (prompts | {"Mean": mean}).items()]
    others = [[name, *cross_validated(*source)] for name, source in OTHER_SETS.items()]
    return f"""
Quadratic weighted kappa (QWK) with default settings, on essays that the model had not seen. Held
essays are included, with their provisional scores. The method's constants were chosen on ASAP
prompts 1, 3, 4 and 7 and inside the short answers' training file; the rest was only measured.

ASAP (Hewlett Foundation, 2012; traits of prompts 1 to 6 by Mathias and Bhattacharyya, 2018) is
tested on each of the five folds of Taghipour and Ng (2016) after training on the other four.
"Traits" is the mean QWK of a prompt's traits. The width of the 90% range is its highest point less
its lowest, in standard deviations of the grades.

{table(["ASAP prompt", *shown], by_prompt)}

Short answers [have their own section](#short-answers-and-key-points-in-the-score). ELLIPSE
(Crossley and others, 2023), MERLIN (the MERLIN project) and the Chinese essays (Haojin Li) each mix
many tasks in one model, in five random folds. The Chinese grades are of doubtful quality.

{table(["Data", "Classic", "Full", "Range holds the grade"], others)}

**Negating the claims.** In each ASAP test essay, every "is", "will", "should" and the like gained
a "not" or lost the one it had. The full method's score moved by {mean["negated move"]:+.2f}
standard deviations on average, {mean["negated same"]:.0%} of the essays kept their score,
and {mean["negated held"]:.0%} were held.
"""
