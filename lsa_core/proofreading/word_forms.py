"""The forms of an English word. Tags are the Penn Treebank's: NNS is a plural, VBD a past tense."""

from functools import lru_cache

NOUN_TAGS = ("NN", "NNS")
VERB_TAGS = ("VB", "VBZ", "VBD", "VBN", "VBG")
ADJECTIVE_TAGS = ("JJ", "JJR", "JJS")
_TAGS = {"NOUN": NOUN_TAGS, "VERB": VERB_TAGS, "ADJ": ADJECTIVE_TAGS}


@lru_cache(50_000)
def paradigms(word: str) -> tuple[dict[str, str], ...]:
    """For each noun, verb or adjective that a lower-case word is a form of: its forms by tag."""
    # Only its tables are used. Its guesses at unknown words would load a pickle.
    from lemminflect import getAllInflections, getAllLemmas

    found = []
    for part, lemmas in getAllLemmas(word).items():
        for lemma in lemmas[:1] if part in _TAGS else ():
            spellings = getAllInflections(lemma, part)
            forms = {tag: spellings[tag][0] for tag in _TAGS[part] if tag in spellings}
            if "VBD" in forms:
                forms.setdefault("VBN", forms["VBD"])
            found.append(forms)
    return tuple(found)


@lru_cache(50_000)
def tags_of(word: str) -> frozenset[str]:
    return frozenset(t for forms in paradigms(word) for t, form in forms.items() if form == word)


def inflected(word: str, tag: str) -> str | None:
    """The word in another form, or None if it has no such form or is in it already."""
    form = next((forms[tag] for forms in paradigms(word) if tag in forms), None)
    return None if form == word else form


@lru_cache(50_000)
def is_listed(word: str) -> bool:
    from lemminflect import getAllLemmas

    return bool(getAllLemmas(word))
