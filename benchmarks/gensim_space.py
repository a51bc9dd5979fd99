"""gensim's LsiModel, set up as its tutorial does."""

from collections.abc import Sequence

from gensim import matutils
from gensim.corpora import Dictionary
from gensim.models import LsiModel, TfidfModel
from gensim.utils import simple_preprocess
from scipy import sparse

from lsa_core.arrays import Matrix
from lsa_core.space.semantic_space import MANY_TERMS


class GensimSpace:
    def __init__(self, passages: Sequence[str], dimensions: int = 300, split=simple_preprocess):
        self.split = split
        documents = [split(passage) for passage in passages]
        self.dictionary = Dictionary(documents)
        if len(self.dictionary) > MANY_TERMS:
            self.dictionary.filter_extremes(no_below=2, no_above=1.0, keep_n=None)
        counts = [self.dictionary.doc2bow(document) for document in documents]
        self.tfidf = TfidfModel(counts)
        self.model = LsiModel(self.tfidf[counts], dimensions, self.dictionary, random_seed=0)

    def weigh(self, texts: Sequence[str]) -> sparse.csr_array:
        weighted = (self.tfidf[self.dictionary.doc2bow(self.split(text))] for text in texts)
        return sparse.csr_array(matutils.corpus2csc(weighted, len(self.dictionary)).T)

    @property
    def term_vectors_(self) -> Matrix:
        return self.model.projection.u[:, : self.model.num_topics]

    def transform(self, texts: Sequence[str]) -> Matrix:
        """What `model[text]` gives, for many texts at once."""
        return self.weigh(texts) @ self.term_vectors_

    place = transform
