"""Stems, so that "remember", "remembers" and "remembered" count as one word."""

from collections.abc import Sequence

from Stemmer import Stemmer


def stems(words: Sequence[str], language: str) -> list[str]:
    """Each word's Snowball stem, or the word itself in a language that has no stemmer."""
    try:
        # A stemmer may not be shared among threads, and is cheap to make.
        stemmer = Stemmer(language, maxCacheSize=0)
    except KeyError:
        return list(words)
    return stemmer.stemWords(words)
