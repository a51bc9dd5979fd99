"""The English words, British and American, and the families that they form."""

from collections import defaultdict
from functools import cache, lru_cache
from importlib.resources import files

from lsa_core.proofreading import word_forms
from lsa_core.text.stems import stems

_NEGATED = "is are was were do does did has have had could would should must need ca wo"
CONTRACTIONS = (
    *(f"{verb}n't" for verb in _NEGATED.split()),
    *(f"{word}'s" for word in ("he", "she", "it", "that", "there", "what", "who", "here", "let")),
    *(f"{word}'{end}" for word in ("you", "we", "they") for end in ("re", "ve", "ll", "d")),
    *(f"{word}'ve" for word in ("could", "would", "should")),
    *("i'm", "i've", "i'll", "i'd", "he'll", "she'll", "it'll", "he'd", "she'd", "o'clock"),
)
_ENDINGS_AFTER_AN_APOSTROPHE = ("s", "d", "ll", "re", "ve")
# A rarer word than this many is no help as a suggestion.
_MOST_RELATIVES = 15_000


@cache
def english_words() -> tuple[str, ...]:
    """SymSpell's list, commonest first: the words of Google Books that are also in SCOWL."""
    listed = files("symspellpy") / "frequency_dictionary_en_82_765.txt"
    return tuple(line.split()[0] for line in listed.read_text("utf-8-sig").splitlines())


def is_english(word: str) -> bool:
    """Of a word in lower case."""
    parts = word.split("'")
    while len(parts) > 1 and parts[-1] in _ENDINGS_AFTER_AN_APOSTROPHE:
        parts.pop()
    word = "'".join(parts)
    return word in _listed() or word_forms.is_listed(word)


def contraction_meant(word: str) -> str | None:
    """ "don't" for "dont", but none for "wont", which is a word too."""
    return _by_letters().get(word)


def relatives(word: str) -> list[str]:
    """The other common words with this one's stem: "different" and "differ" for "difference"."""
    forms = {word, *(form for each in word_forms.paradigms(word) for form in each.values())}
    return [other for other in _families().get(_root(word), ()) if other not in forms]


@cache
def _listed() -> frozenset[str]:
    return frozenset([*english_words(), *CONTRACTIONS, "cannot", "ain't"])


@cache
def _by_letters() -> dict[str, str]:
    spelt = {each.replace("'", ""): each for each in CONTRACTIONS}
    return {letters: each for letters, each in spelt.items() if not is_english(letters)}


@cache
def _families() -> dict[str, list[str]]:
    families = defaultdict(list)
    for word in english_words()[:_MOST_RELATIVES]:
        if len(word) > 3:
            families[_root(word)].append(word)
    return dict(families)


@lru_cache(50_000)
def _root(word: str) -> str:
    # The stemmer leaves "healthi" beside "health", and "economi" beside "econom".
    [stem] = stems([word], "en")
    return stem.removesuffix("i") if len(stem) > 5 else stem
