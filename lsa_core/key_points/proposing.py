"""Key points proposed from a model answer, and telling when one holds several ideas."""

import re

from lsa_core import limits
from lsa_core.key_points.statements import Statement, language_of, statement
from lsa_core.text.sentences import sentence_spans
from lsa_core.text.size import check_essay_length

# Students seldom say all of a longer point, and it is then hard to tell whether they made it.
MOST_TERMS = 14

_BULLET = re.compile(
    r"^[ \t]*(?:[-*•·–▪◦]|\(?(?:\d{1,2}|[a-h]|[ivx]{1,4})[.)])[ \t]+", re.MULTILINE
)
_MARKS = re.compile(r"\s*[(\[]\s*(?:\d+(?:[.,]\d+)?\s*(?:marks?|points?|pts?)|\d)\s*[)\]]", re.I)
_OPENING = re.compile(
    r"^(?:(?:first|second|third|last|final)(?:ly)?|next|then|also|however|therefore|thus|moreover"
    r"|furthermore|additionally|in (?:addition|conclusion|contrast|short)|as a result),\s+",
    re.IGNORECASE,
)
# "Because" is no joint: a cause and its effect are one idea.
_JOINT = re.compile(
    r"([;；]\s*|,\s+(?:and then|and so|and|but|so|then|while|whereas|yet)\s+|\s(?:but|whereas)\s+"
    r"|\sand\s+(?=(?:it|they|this)\s))"
)
_CONDITION = re.compile(r"(?:if|when|unless|because|since|as|although|after|once)\b", re.IGNORECASE)
_PRONOUN = re.compile(r"(?:it|they|he|she)\b(?!')(?! (?:is|was) \w+ (?:that|to)\b)", re.IGNORECASE)
_VERB = re.compile(
    r"(?:is|are|was|were|has|have|had|can|cannot|will|would|must|may|do|does|did)(?:n't)?"
)


def propose(model_answer: str, language: str | None = None) -> list[str]:
    """A point for each idea in it, in order, for the teacher to edit."""
    check_essay_length(model_answer, "The model answer")
    language = language or language_of([model_answer])
    text = _MARKS.sub("", _BULLET.sub("\n\n", model_answer))
    proposed: dict[tuple[str, ...], str] = {}
    for start, end in sentence_spans(text, language):
        sentence = " ".join(text[start:end].split())
        # A heading, a question or the lead-in to a list claims nothing.
        if not sentence.startswith("#") and not sentence.endswith((":", "?", "：", "？")):
            for idea in ideas(sentence, language):
                proposed.setdefault(tuple(statement(idea, language).stems), idea)
    return [idea[: limits.KEY_POINT_CHARACTERS] for idea in proposed.values()][: limits.KEY_POINTS]


def ideas(point: str, language: str = "en") -> list[str]:
    """The point cut into parts that each stand alone. One idea gives one part."""
    found: list[str] = []
    for start, end in sentence_spans(point, language):
        for clause in _clauses(_OPENING.sub("", " ".join(point[start:end].split())), language):
            if statement(clause, language).words:
                found.append(_as_sentence(_with_subject(clause, found[-1]) if found else clause))
    return found


def advice(point: str, language: str = "en") -> str:
    """What to tell the teacher about this wording, or "" if it is fine."""
    if (count := len(ideas(point, language))) > 1:
        return f"This holds {count} ideas. Split it, so that an answer gets credit for each."
    if len(statement(point, language).terms) > MOST_TERMS:
        return "This is long. Keep only what an answer must say to earn the marks."
    return ""


def _clauses(sentence: str, language: str) -> list[str]:
    first, *rest = _JOINT.split(sentence)
    clauses = [first]
    for joint, following in zip(rest[::2], rest[1::2], strict=True):
        before, after = statement(clauses[-1], language), statement(following, language)
        is_unfinished = _CONDITION.match(before.text) and "," not in before.text
        is_bracketed = before.text.count("(") > before.text.count(")")
        # ", and" also comes before the last item of a list.
        ends_a_list = "and" in joint and len(before.text.rpartition(",")[2].split()) < 4
        ends_a_list = ends_a_list and "," in before.text
        if is_unfinished or is_bracketed or ends_a_list or not all(map(_stands, (before, after))):
            clauses[-1] += joint + following
        else:
            clauses.append(following)
    return clauses


def _stands(clause: Statement) -> bool:
    return (
        len(clause.words) > 2 and not _VERB.fullmatch(clause.words[0]) and clause.words[0] != "not"
    )


def _with_subject(clause: str, before: str) -> str:
    """An opening "it" is replaced by the subject of the idea before, where that is plain."""
    if pronoun := _PRONOUN.match(clause):
        parts = before.split()
        for at, word in enumerate(parts[1:4], 1):
            is_last_word_of_name = at == 1 + (parts[0].lower() in ("the", "a", "an"))
            is_verb = is_last_word_of_name and re.fullmatch(r"[a-z]+[^su]s", word)
            if _VERB.fullmatch(word) or (is_verb and pronoun[0].lower() != "they"):
                plural = word in ("are", "were", "have", "do")
                if plural == (pronoun[0].lower() == "they") and not _CONDITION.match(before):
                    return " ".join(parts[:at]) + clause[pronoun.end() :]
                break
    return clause


def _as_sentence(clause: str) -> str:
    clause = clause.strip(" ,;")
    # "mRNA" and "pH" keep their small letter.
    opening = clause[0].upper() if clause.split()[0].islower() else clause[0]
    return opening + clause[1:] + ("." if clause[-1].isalnum() and clause.isascii() else "")
