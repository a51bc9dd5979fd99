"""Search across languages, in a space built from translations."""

from collections.abc import Iterable, Sequence

from lsa_core.applications.corpus import Corpus
from lsa_core.applications.outline import Passage
from lsa_core.arrays import Matrix
from lsa_core.progress import Progress, silent
from lsa_core.space.cosine import cosines
from lsa_core.space.semantic_space import SemanticSpace
from lsa_core.space.terms import Terms
from lsa_core.space.weighting import entropy_weights, log_weighted, unit_length
from lsa_core.text.words import as_texts, tokenize

DIMENSIONS = 1000
# Names and numbers are written alike in both languages, so the words themselves count too.
WORD_MATCHING = 1 / 3


def cross_language_corpus(
    translations: Iterable[Sequence[str]], dimensions: int = DIMENSIONS, progress: Progress = silent
) -> Corpus:
    """Each item is one passage in several languages. Joined, they put translations together."""
    passages = [
        Passage(str(number), "", "\n".join(as_texts(versions)))
        for number, versions in enumerate(translations, start=1)
    ]
    # No one stemmer suits all the languages, and a translation is told by its fine detail.
    return Corpus.of_passages(passages, SemanticSpace(dimensions, stem=False, power=0), progress)


def match_unread(space: SemanticSpace, queries: Sequence[str], texts: Sequence[str]) -> Matrix:
    """How well each query (row) matches each text (column) that the space was not built from.

    Words are matched among the texts' own, since names and numbers need no translation.
    """
    asked, offered = tokenize(queries), tokenize(texts)
    terms = Terms.found_in(offered, space.terms_.language)
    counts = terms.count(offered)
    weights = entropy_weights(counts)
    rows, columns = (unit_length(log_weighted(c, weights)) for c in (terms.count(asked), counts))
    by_meaning = cosines(space.transform(asked), space.transform(offered))
    return (1 - WORD_MATCHING) * by_meaning + WORD_MATCHING * (rows @ columns.T).toarray()
