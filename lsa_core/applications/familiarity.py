from lsa_core.arrays import Vector
from lsa_core.space.semantic_space import SemanticSpace
from lsa_core.text.frequency import content_weights
from lsa_core.text.words import Tokens


def familiarity(space: SemanticSpace, texts: Tokens) -> Vector:
    """The share of each text's content that is in words which the space knows.

    A cosine ignores all other words, so one chance word can make an unrelated text look close.
    """
    counts = texts.counts()
    content = content_weights(texts.words, space.language_)
    is_known = space.terms_.columns(texts.words) >= 0
    return (counts @ (content * is_known)) / (counts @ content).clip(min=1e-6)
