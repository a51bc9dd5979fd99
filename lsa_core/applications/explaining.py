"""The passage of a reading that explains a key point."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from lsa_core.applications.corpus import Corpus, Match
from lsa_core.applications.outline import Documents, document_passages
from lsa_core.key_points.statements import statement
from lsa_core.space.semantic_space import NoSpaceError, SemanticSpace

# Of each document, so many passages that are nearest in the space have their words compared.
SHORTLIST = 20
# A passage needs about half of a point's terms, or fewer if it is near in the space too.
COSINE_WEIGHT, CLOSE_ENOUGH = 0.4, 0.55
# The space places a point by the terms that it knows, which misleads if they are fewer than this.
KNOWN_ENOUGH = 2 / 3


def explaining_passages(
    points: Sequence[Sequence[str]], documents: Documents, language: str
) -> list[dict[int, Match]]:
    """For each point's wordings: by its number, the best passage of each document that has one."""
    by_document = [document_passages([document]) for document in documents]
    passages = [passage for own in by_document for passage in own]
    starts = np.cumsum([0, *map(len, by_document)])
    corpus = None
    with suppress(NoSpaceError):
        corpus = Corpus.of_passages(passages, SemanticSpace(discount_common=True))
    known = set(corpus.space.terms_.names if corpus else ())
    found: list[dict[int, Match]] = []
    for wordings in points:
        cosines = corpus.index.match(wordings).max(axis=0) if corpus else np.zeros(len(passages))
        sought = [statement(wording, language).terms for wording in wordings]
        if max(_share_known(terms, known) for terms in sought) < KNOWN_ENOUGH:
            cosines = np.zeros(len(passages))
        found.append({})
        for document, own in enumerate(by_document):
            near = cosines[starts[document] : starts[document + 1]].clip(min=0)
            for at in np.argsort(-near, kind="stable")[:SHORTLIST]:
                share = max(map(statement(own[at].with_heading, language).share_of, sought))
                score, best = share + COSINE_WEIGHT * float(near[at]), found[-1].get(document)
                if score > (best.score if best else CLOSE_ENOUGH):
                    found[-1][document] = Match(own[at], score)
    return found


def _share_known(terms: dict[str, float], known: set[str]) -> float:
    return sum(weight for term, weight in terms.items() if term in known) / sum(terms.values())
