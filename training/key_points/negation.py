"""Turning a claim into its denial, by rule."""

import re

from lemminflect import getAllLemmas

from lsa_core.text.sentences import sentence_spans

_AUXILIARY = r"is|are|was|were|has|have|can|could|will|would|should|must|does|do|did"
_DENIED = re.compile(rf"\b(?:({_AUXILIARY}|wo|ca)(?: not\b|n'?t\b)|(can)not\b)", re.IGNORECASE)
_AFFIRMED = re.compile(rf"\b({_AUXILIARY})\b(?= )", re.IGNORECASE)
# "Not only" denies nothing.
_SECOND_CLAUSE = re.compile(r"\b(?:[Ii]f|[Ww]hen)\b| (?:because|so|but|since|only)\b")
_BEFORE_A_NOUN = {"the", "a", "an", "of", "in", "to", "two", "both", "more", "all", "and", "its"}


def is_one_claim(answer: str) -> bool:
    """In a longer answer the negation may fall on an aside, and leave the point made."""
    is_simple = not _SECOND_CLAUSE.search(answer) and len(_AFFIRMED.findall(answer)) < 2
    return is_simple and len(sentence_spans(answer)) == 1


def negated(claim: str) -> str | None:
    """With its first verb denied, or its first denial taken out. None if no verb is found."""
    if found := _DENIED.search(claim):
        verb = found[1] or found[2]
        plain = {"wo": "will", "ca": "can"}.get(verb.lower(), verb)
        return claim[: found.start()] + plain + claim[found.end() :]
    if re.search(r"\bno ", claim):
        return re.sub(r"\bno ", "a ", claim, count=1)
    if re.search(r"\b(?:not|no|never|none|nothing)\b", claim, re.IGNORECASE):
        return None
    words = claim.split()
    for at, word in enumerate(words[1:], 1):
        if word in ("has", "have"):
            denial = "does not have" if word == "has" else "do not have"
        elif _AFFIRMED.match(f"{word} "):
            denial = f"{word} not"
        elif (verb := _verb_ending_in_s(word)) and words[at - 1].lower() not in _BEFORE_A_NOUN:
            if _AFFIRMED.search(" ".join(words[at + 1 : at + 4]) + " "):
                continue
            denial = f"does not {verb}"
        else:
            continue
        return " ".join([*words[:at], denial, *words[at + 1 :]])
    return None


def called_false(claim: str) -> str:
    opening = claim[0].lower() if claim[1:2].islower() else claim[0]
    return f"It is not true that {opening}{claim[1:]}"


def _verb_ending_in_s(word: str) -> str | None:
    lemmas = getAllLemmas(word).get("VERB", ()) if word.endswith("s") else ()
    return next((lemma for lemma in lemmas if lemma != word), None)
