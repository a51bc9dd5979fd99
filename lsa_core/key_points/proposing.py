"""Key points proposed from a model answer, and telling when one holds several ideas."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lsa_core import limits
from lsa_core.key_points.statements import Statement, language_of, statement
from lsa_core.text.sentences import sentence_spans
from lsa_core.text.size import check_essay_length

# Students seldom say all of a longer point, and it is then hard to tell whether they made it.
MOST_TERMS = 14

_BULLET = re.compile(
    r"^[ \t]*(?:[-*•·–▪◦]|\(?(?:\d{1,2}|[a-h]|[ivx]{1,4})[.)])[ \t]+", re.MULTILINE
)
_AMOUNT = r"(\d{1,3}(?:[.,]\d{1,2})?) ?(?:marks?|points?|pts?)"
_MARKS = re.compile(rf" ?[(\[] ?(?:{_AMOUNT}|(\d)) ?[)\]]", re.IGNORECASE)
# Marks at the end of a sentence or a line are for what comes before them.
_CLOSING_MARKS = re.compile(rf"(?<=\S)(?i:{_MARKS.pattern})\.?(?= ?\n| [A-Z])")
_EACH = re.compile(rf"\b{_AMOUNT} (?:for )?each\b", re.IGNORECASE)
_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_ANY_OF = re.compile(
    rf"^(?:[^\n.]{{0,40}} (?=any \w+ (?:of|from)\b))?any (?a:([1-9]\d?|{'|'.join(_COUNTS)}))"
    r"(?: points?)?(?: of (?:the following|these)(?: \w+)?| from(?: the following| these)?)?"
    rf"(?: ?\([^)\n]{{0,40}}\)|, {_EACH.pattern})? ?(?::|\.? ?$)",
    re.IGNORECASE | re.MULTILINE,
)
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


@dataclass(frozen=True)
class ProposedPoint:
    text: str
    worth: float
    # Whether it is among those of which any so many will do.
    capped: bool


@dataclass(frozen=True)
class ProposedKey:
    points: list[ProposedPoint]
    cap: int | None


def propose(model_answer: str, language: str | None = None) -> list[str]:
    """A point for each idea in it, in order, for the teacher to edit."""
    return [point.text for point in propose_key(model_answer, language).points]


def propose_key(model_answer: str, language: str | None = None) -> ProposedKey:
    """The points, with what a marking scheme says of them: "(2 marks)", "any three of these"."""
    check_essay_length(model_answer, "The model answer")
    language = language or language_of([model_answer])
    text = "\n".join(" ".join(line.split()) for line in model_answer.splitlines())
    each = _EACH.search(text)
    usual = (_number(each[1]) if each else 0) or 1
    lead_ins = list(_ANY_OF.finditer(text))
    # A key has one cap, so it cannot stand for two such lists.
    cap, start = (_count(lead_ins[0][1]), lead_ins[0].start()) if len(lead_ins) == 1 else (None, 0)
    proposed: dict[tuple[str, ...], ProposedPoint] = {}
    for part, capped in ((text[:start], False), (text[start:], True)):
        for item in _items(_ANY_OF.sub("\n", part)):
            found = _claims(_MARKS.sub("", item), language)
            marks = sum(_number(named or bare) for named, bare in _MARKS.findall(item))
            share = marks / max(len(found), 1)
            worth = share if share and (len(found) == 1 or (2 * share).is_integer()) else usual
            for idea in found:
                point = ProposedPoint(idea[: limits.KEY_POINT_CHARACTERS], worth, capped)
                proposed.setdefault(tuple(statement(idea, language).stems), point)
    points = list(proposed.values())[: limits.KEY_POINTS]
    return ProposedKey(points, cap if any(point.capped for point in points) else None)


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


def _items(scheme: str) -> Iterator[str]:
    """Its paragraphs and bullets, cut again after the marks that close a sentence."""
    text = _CLOSING_MARKS.sub(lambda marks: marks[0] + "\n\n", _BULLET.sub("\n\n", scheme))
    return filter(str.strip, text.split("\n\n"))


def _claims(text: str, language: str) -> list[str]:
    found = []
    for start, end in sentence_spans(text, language):
        sentence = " ".join(text[start:end].split())
        # A heading, a question, the lead-in to a list or a note on marks claims nothing.
        is_aside = sentence.startswith("#") or sentence.endswith((":", "?", "：", "？"))
        if not (is_aside or _EACH.match(sentence.lstrip("(["))):
            found += ideas(sentence, language)
    return found


def _number(written: str) -> float:
    return float(written.replace(",", "."))


def _count(written: str) -> int:
    return int(written) if written.isdecimal() else _COUNTS.index(written.casefold()) + 1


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
