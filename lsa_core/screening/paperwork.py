"""The forms of a title page's lines, a pledge of honesty and a template's directions.

Each function judges one cleaned paragraph.
"""

import regex

from lsa_core.text.length import count_words
from lsa_core.text.sentences import sentences_within

_LABEL = regex.compile(
    r"(?:(?:student|full|first|last|your|due|course|candidate|submission)(?:'s)? )?"
    r"(?:name|student|id|number|date|class|course|module|period|block|section|teacher|tutor"
    r"|author|instructor|professor|assignment|running head|word count|words|signed"
    r"|signature|submitted (?:by|to)|datum|klasse|kurs|jméno|třída|nome?|data|turma|disciplina|naam"
    r"|nombre|fecha|clase|curso|姓名|班级|学号|日期) ?(?:[:：#]|_{2})",
    regex.IGNORECASE,
)
_DATE = regex.compile(
    r"(?:\w+, )?(?:\d{1,4}[./-] ?\d\d?[./-] ?\d{2,4}"
    r"|\d\d?(?:\.|st|nd|rd|th)? (?:de )?\p{L}{3,10}\.?,? (?:de )?\d{4}"
    r"|\p{L}{3,10}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}|\d{4}年\d\d?月\d\d?日)"
)
_PERSON_OR_CLASS = regex.compile(
    r"(?:Mrs?|Ms|Mx|Miss|Dr|Prof|Professor|[Bb]y:?)\.?(?: \p{Lu}[\w.'-]*){1,3}|\S+@\S+\.\w+"
    # "Biology 101", "GEN 101: Academic Writing", but not the "Question 1" of an answer.
    r"|(?!Question|Step|Part|Trial|Sample|Figure|Table)\p{Lu}\p{L}+ ?\d{1,4}\p{Lu}?"
    r"|\p{Lu}{2,5}[ -]?\d{3,4}\p{Lu}?\b.*|\d(?:st|nd|rd|th) (?:[Pp]eriod|[Hh]our|[Bb]lock)"
    r"|(?:Department|School|Faculty|College|University) of \p{Lu}.*"
    r"|(?:\p{Lu}\S* ){1,4}(?:University|College|School|Academy)"
)
_PAGE_OR_COUNT = regex.compile(
    r"[(\[]?(?:(?:(?:total )?word count|words):? [\d,]+(?: words)?|[\d,]{2,6} words"
    r"|page \d+(?: of \d+)?)[)\].]?",
    regex.IGNORECASE,
)
_SENTENCE_END = regex.compile(r"\p{Ll}{3}[.!]$|[。！]$")
_FORMULA = regex.compile(r"[=<>+→]|^[-*•·]|^\d+[.)]")
# The lines of a title page are short, but for the title.
_MOST_LINE_WORDS, _MOST_TITLE_WORDS = 12, 25
_MOST_LETTERS_A_WORD = 10
_MINOR_WORDS = regex.compile(r"an?|the|and|but|n?or|as|at|by|for|from|in|into|of|on|to|with")

_PLEDGE_HEADING = regex.compile(
    r"(?:academic |student )?(?:(?:honou?r|integrity|honesty)(?: code)?"
    r"(?: pledge| statement| declaration)?|pledge|declaration(?: of \w+)?"
    r"|(?:statement|certificate|declaration) of (?:academic )?(?:originality|authorship|integrity"
    r"|honesty)|(?:originality|authorship|plagiarism) (?:statement|declaration)) ?(?::|$)",
    regex.IGNORECASE,
)
_VOW = regex.compile(
    r"(?:on my honou?r|by (?:submitting|signing|typing)|(?:I|we)(?: hereby| solemnly|, [^,]+,)? "
    r"(?:pledge|affirm|certify|declare|confirm|attest|swear|promise|have (?:neither|not)"
    r"|did not|understand|acknowledge|have (?:read|abided|acted))"
    r"|(?:all (?:of )?)?(?:this|the) (?:work|essay|paper|assignment|submission|is)\b"
    r"|hiermit|ich (?:versichere|erkläre)|declaro|je (?:déclare|certifie)|prohlašuji)",
    regex.IGNORECASE,
)
# A phrase is sought only where its key is found, which is many times quicker.
_OWN_WORK = {
    key: regex.compile(phrase, regex.IGNORECASE)
    for key, phrase in {
        "unauthori": r"unauthori[sz]ed (?:aid|help|assistance)",
        "received": r"given n?or received",
        " own": r"(?:my|our) own (?:\w+ )?work|(?:entirely|solely|wholly) my own",
        " code": r"honou?r code",
        "academic": r"academic (?:integrity|honesty)",
        "plagiari": r"not plagiari[sz]ed",
        "selbs": r"selbst?ständig",
        "autor": r"(?:mi|minha) (?:propia )?autor[ií]a",
        "this ": r"\b(?:AI|ChatGPT|copy|help)\b[^.]{0,40}\bthis (?:essay|paper|assignment)",
        "propre": r"mon propre travail",
        "samostatně": r"samostatně",
    }.items()
}
# Universities' pledges are one to three sentences.
_MOST_PLEDGE_WORDS = 70

_DIRECTIONS_LABEL = regex.compile(
    r"(?:directions?|instructions?|task|prompt|requirements|reminders?|checklist"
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
    r"[☐☑☒□] ?I\b"
    r"|[-*•☐\[(\d.) ]*(?:(?:please|then|first|next|finally|in [^,]{1,40}|before [^,]{1,40}"
    r"|when [^,]{1,40}|using [^,]{1,40}|after [^,]{1,40}),? )?"
    r"(?:answer|write|type|enter|paste|insert|put|use|begin|start|end|explain|describe|discuss"
    r"|state|support|give|provide|include|cite|quote|check|proofread|re-?read|read|review|respond"
    r"|restate|complete|submit|upload|turn|hand|save|delete|replace|keep|aim|show|underline"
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
    r"|\byour (?:\w+ ){1,3}(?:below|here)\b",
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
_MOST_DIRECTIONS_WORDS = 120


def identifies(line: str) -> bool:
    """Whether this is a line that only a name block has: a label, date, teacher or class."""
    return (
        _has_at_most(line, _MOST_LINE_WORDS)
        and not (_SENTENCE_END.search(line) and len(line.split()) > 4)
        and bool(_LABEL.match(line) or _DATE.fullmatch(line) or _PERSON_OR_CLASS.fullmatch(line))
    )


def is_page_or_count(line: str) -> bool:
    return bool(_PAGE_OR_COUNT.fullmatch(line))


def is_short_line(line: str) -> bool:
    """Whether this could be a heading or a name: short, and no sentence, list item or formula."""
    return _has_at_most(line, _MOST_LINE_WORDS) and not (
        _SENTENCE_END.search(line) or _FORMULA.search(line)
    )


def is_title(line: str) -> bool:
    """Whether this is a few Capitalised Words, or a name. A greeting ends in a comma."""
    if line.endswith((".", ",", ":", "!")):
        return False
    words = line.split(maxsplit=_MOST_TITLE_WORDS)
    main_words = [word for word in words if not _MINOR_WORDS.fullmatch(word)]
    capitals = sum(word.strip("\"'(")[:1].isupper() for word in words)
    return (
        1 < len(words) <= _MOST_TITLE_WORDS
        and not _FORMULA.search(line)
        and words[0] != "Dear"
        # Titles leave short words such as "of" and "with" in lower case.
        and not any(word.islower() and len(word) > 4 for word in words)
        and (2 * capitals > len(words) or capitals == len(main_words) > 1)
    )


def speaks_of_own_work(text: str) -> bool:
    lowered = text.lower()
    return any(phrase.search(text) for word, phrase in _OWN_WORK.items() if word in lowered)


def is_pledge_heading(line: str) -> bool:
    return bool(_PLEDGE_HEADING.fullmatch(line))


def is_pledge(paragraph: str) -> bool:
    """Whether every sentence is a vow, and they speak of the work's being the writer's own."""
    heading = _PLEDGE_HEADING.match(paragraph)
    pledge = paragraph[heading.end() :] if heading else paragraph
    # Its opening words rule out nearly every paragraph, and are the quickest to read.
    if not (
        _VOW.match(pledge.lstrip().lstrip('" \n'))
        and _has_at_most(paragraph, _MOST_PLEDGE_WORDS)
        and speaks_of_own_work(paragraph)
    ):
        return False
    vows = [sentence.strip('" ') for sentence, _ in _sentences(pledge)]
    # A signature may follow on the same line.
    signed = bool(vows[1:]) and (is_title(vows[-1].strip("-–— .")) or identifies(vows[-1]))
    return bool(vows) and all(map(_VOW.match, vows[: len(vows) - signed]))


def is_directions_heading(line: str) -> bool:
    return bool(_DIRECTIONS_LABEL.fullmatch(line))


def directions_end(paragraph: str, *, announced: bool) -> int:
    """How many of the opening characters are directions. An answer may follow on the same line.

    Directions tell the reader what to do, and speak of the piece of schoolwork itself, which a
    recipe or a method does not. Those that a heading has `announced` may also ask a question.
    """
    if label := _ANSWER_LABEL.match(paragraph):
        return label.end()
    label = _DIRECTIONS_LABEL.match(paragraph)
    start = label.end() if label else 0
    if label and label["foreign"]:
        # Only English instructions are known by their verbs, so elsewhere the label must do.
        return len(paragraph) * (count_words(paragraph) <= _MOST_DIRECTIONS_WORDS // 2)
    announced = announced or bool(label)
    if not (announced or _INSTRUCTION.match(paragraph)):
        return 0
    cue = _ANSWER_HERE.search(paragraph)
    end = 0
    for sentence, after in _sentences(paragraph[start : cue.end() if cue else None]):
        if not (_INSTRUCTION.match(sentence) or (announced and sentence.endswith("?"))):
            break
        end = start + after
    if end and (marks := _MARKS_AVAILABLE.match(paragraph, end)):
        end = marks.end()
    orders = paragraph[start:end]
    on_the_work = _TERMS_OF_WORK.search(orders) or (announced and _SCHOOLWORK.search(orders))
    return end if on_the_work and count_words(orders) <= _MOST_DIRECTIONS_WORDS else 0


def is_instruction(line: str) -> bool:
    """Whether this is one short order, such as an item of a checklist."""
    return bool(_INSTRUCTION.match(line)) and count_words(line) <= _MOST_TITLE_WORDS


def _has_at_most(text: str, words: int) -> bool:
    # Most paragraphs are far too long to be worth counting.
    return len(text) <= words * _MOST_LETTERS_A_WORD and count_words(text) <= words


def _sentences(paragraph: str) -> list[tuple[str, int]]:
    spans = sentences_within(paragraph, (0, len(paragraph)))
    return [(paragraph[start:end], end) for start, end in spans]
