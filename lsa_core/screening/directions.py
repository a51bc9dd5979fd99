"""The forms of a template's directions. Each function judges one cleaned paragraph."""

import regex

from lsa_core.screening import paperwork
from lsa_core.text.length import count_words

_LABEL = regex.compile(
    r"(?:directions?|instructions?|task|prompt|requirements|reminders?|checklist"
    r"|remember(?: to)?(?=:$)|(?:be|make) sure (?:to|you)(?=:$)|success criteria"
    r"|before (?:you )?(?:submit|turn|hand)[\w ,]{0,25}(?=:$)"
    r"|(?P<foreign>instrucciones|instruções|anweisung(?:en)?|aufgabe(?:nstellung)?|consignes?"
    r"|zadání|opdracht|要求)) ?(?:[:：] ?|$)",
    regex.IGNORECASE,
)
_ANSWER_LABEL = regex.compile(
    r"(?:(?:your|my|student) (?:answer|response|essay)|answer|response|respuesta|resposta|antwort"
    r"|réponse) ?[:：]\s*",
    regex.IGNORECASE,
)
_INSTRUCTION = regex.compile(
    r"[-*•☐\[(\d.) ]*(?:(?:please|then|first|next|finally),? "
    r"|(?:in|before|when|using|after) [^,]{1,40}, )?"
    r"(?:answer|write|type|enter|paste|insert|put|use|begin|start|end|explain|describe|discuss"
    r"|state|support|give|provide|include|cite|quote|check|proofread|re-?read|read|review|respond"
    r"|restate|complete|submit|upload|turn|hand|save|delete|replace|keep|aim|show|underline"
    r"|make a copy|rename|post|reply|plan|continue|choose|circle|address|spend|click|attach|fill"
    r"|remember|be sure|make sure|do not|don't|you (?:will|should|must|may|have|need|are)"
    r"|(?:your|this|each|late|all) (?:answer|response|essay|assignment|paragraph|work|task)s?"
    r" (?:should|must|needs?|will be|will not|(?:is|are) (?:worth|due)))\b",
    regex.IGNORECASE,
)
# What only the setter of a piece of work says. An essay that advises on writing says the rest too.
_TERMS_OF_WORK = regex.compile(
    r"\bthis (?:assignment|template|worksheet)|(?:complete|full) sentences|\d+ words"
    r"|\d (?:points?|marks?)\)|\brubric|\b(?:is|are) due (?:on|by)|from the (?:reading|passage)"
    r"|\b(?:box|space|lines?) (?:below|provided)|(?:submit(?:ting)?|(?:turn|hand) \w+ in)\W*$"
    r"|\byour (?:\w+ ){1,3}(?:below|here)\b|\d sentences|double.spaced|\d ?(?:pt|point) font"
    r"|\b11:59|\blate work|\bseparate (?:sheet|page)|\bmore (?:room|space)\W*$|\b(?:MLA|APA) format"
    r"|\bthis (?:doc|document|section)\b|\b(?:one|all|both) questions?\b|\bbe (?:marked|graded)\W*$"
    r"|\bspend (?:about )?\d+ minutes|\byour (?:last |full )?name\b|\btap here|\bbest handwriting",
    regex.IGNORECASE,
)
_SCHOOLWORK = regex.compile(
    r"\b(?:answer|response|essay|paragraph|claim|thesis|evidence|reasoning|spelling|sentence"
    r"|source|own word)s?\b",
    regex.IGNORECASE,
)
_MARKS_AVAILABLE = regex.compile(
    r" ?[(\[]\d{1,3} (?:points?|pts|marks?)\.?[)\]]\.?", regex.IGNORECASE
)
_ANSWER_HERE = regex.compile(r"(?:below|here)\W*:\s+", regex.IGNORECASE)
# One paragraph of directions. A longer one is more likely an essay that gives advice.
_MOST_WORDS = 120


def is_heading(line: str) -> bool:
    return bool(_LABEL.fullmatch(line))


def end_in(paragraph: str, *, announced: bool) -> int:
    """How many of the opening characters are directions. An answer may follow on the same line.

    Directions tell the reader what to do, and speak of the piece of schoolwork itself, which a
    recipe or a method does not. Those that a heading has `announced` may also ask a question.
    """
    if label := _ANSWER_LABEL.match(paragraph):
        return label.end()
    label = _LABEL.match(paragraph)
    start = label.end() if label else 0
    if label and label["foreign"]:
        # Only English instructions are known by their verbs, so elsewhere the label must do.
        return len(paragraph) * (count_words(paragraph) <= _MOST_WORDS // 2)
    announced = announced or bool(label)
    if not (announced or _INSTRUCTION.match(paragraph)):
        return 0
    cue = _ANSWER_HERE.search(paragraph)
    end = 0
    for sentence, after in paperwork.sentences(paragraph[start : cue.end() if cue else None]):
        is_a_term = bool(end) and _TERMS_OF_WORK.search(sentence)
        if not (
            _INSTRUCTION.match(sentence) or is_a_term or (announced and sentence.endswith("?"))
        ):
            break
        end = start + after
    if end and (marks := _MARKS_AVAILABLE.match(paragraph, end)):
        end = marks.end()
    orders = paragraph[start:end]
    on_the_work = _TERMS_OF_WORK.search(orders) or (announced and _SCHOOLWORK.search(orders))
    return end if on_the_work and count_words(orders) <= _MOST_WORDS else 0


def is_instruction(line: str) -> bool:
    """Whether this is one short order, such as an item of a checklist."""
    return bool(_INSTRUCTION.match(line)) and count_words(line) <= paperwork.MOST_TITLE_WORDS
