"""Suspects whose truth is known, and the judge that is fitted to them."""

from collections.abc import Sequence
from dataclasses import dataclass

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks import edited_prose, realec
from benchmarks.proofreading import words_of
from lsa_core.neural.encoder import encoder
from lsa_core.proofreading import grammar, judge, mending
from lsa_core.proofreading.reading import tagged
from lsa_core.proofreading.suspects import Suspect
from lsa_core.proofreading.tagger import Tagger
from lsa_core.proofreading.tokens import sentences_of
from lsa_core.threads import on_every_core

# More than this would teach the judge that a long unknown word is a term of art.
WEIGHT_OF_EDITED_PROSE = 0.3


@dataclass(frozen=True)
class Case:
    suspect: Suspect
    is_error: bool
    weight: float = 1


def of_learners(learners: Sequence[realec.Sentence], tagger: Tagger) -> list[Case]:
    def is_error(sentence: realec.Sentence, suspect: Suspect) -> bool:
        marked = words_of(sentence, mending.correction(sentence.text, suspect))
        return any(sentence.wrong[index] for index in marked)

    found = zip(learners, suspects([each.text for each in learners], tagger), strict=True)
    return [Case(each, is_error(sentence, each)) for sentence, own in found for each in own]


def of_edited_prose(tagger: Tagger) -> list[Case]:
    texts = edited_prose.articles("tune")[::2] + edited_prose.textbook("tune")[::2]
    return [
        Case(each, False, WEIGHT_OF_EDITED_PROSE) for own in suspects(texts, tagger) for each in own
    ]


def suspects(texts: Sequence[str], tagger: Tagger) -> list[list[Suspect]]:
    def examined(text: str) -> list[Suspect]:
        sentences = sentences_of(text)
        _, probabilities = tagged(sentences, encoder(), tagger)
        return grammar.examined(text, sentences, probabilities, encoder())

    return on_every_core(examined, texts)


def fitted_judge(cases: Sequence[Case]) -> dict[str, float]:
    columns = DictVectorizer(sparse=False)
    evidence = columns.fit_transform([judge.evidence(case.suspect) for case in cases])
    regression = LogisticRegression(C=0.5, fit_intercept=False, max_iter=1000)
    regression.fit(evidence, [case.is_error for case in cases], [case.weight for case in cases])
    weights = regression.coef_[0].round(4).tolist()
    return dict(zip(map(str, columns.feature_names_), weights, strict=True))
