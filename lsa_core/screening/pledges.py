"""The forms of a pledge of honesty. Each function judges one cleaned paragraph."""

import regex

from lsa_core.screening import citations, paperwork

_HEADING = regex.compile(
    r"(?:academic |student )?(?:(?:honou?r|integrity|honesty)(?: code)?"
    r"(?: pledge| statement| declaration)?|pledge|declaration(?: of \w+)?"
    r"|(?:statement|certificate|declaration) of (?:academic )?(?:originality|authorship|integrity"
    r"|honesty)|(?:originality|authorship|plagiarism) (?:statement|declaration)"
    r"|(?:candidate )?authentication|(?:generative )?AI(?: use| usage)?"
    r" (?:statement|declaration|disclosure|acknowledge?ment)"
    r"|(?:statement|declaration|disclosure|acknowledge?ment) o[fn] (?:the use of )?(?:generative )?"
    r"AI(?: use)?) ?(?::|$)",
    regex.IGNORECASE,
)
_VOW = regex.compile(
    r"(?:on my honou?r|by (?:submitting|signing|typing)|(?:I|we)(?: hereby| solemnly|, [^,]+,)*"
    r" (?:pledge|affirm|certify|declare|confirm|attest|swear|promise|have (?:neither|not)"
    r"|did ?n[o']?t|understand|acknowledge|have (?:read|abided|acted)"
    r"|wrote (?:all of )?this)"
    r"|(?:all (?:of )?)?(?:this|the) (?:attached )?(?:(?:course)?work|essay|paper|assignment"
    r"|submission|is)\b|no (?:generative )?AI (?:tools? )?(?:was|were) used"
    r"|hiermit|ich (?:versichere|erkläre)|declaro|je (?:déclare|certifie)|prohlašuji)",
    regex.IGNORECASE,
)
# A phrase is sought only where its key is found, which is many times quicker.
_OWN_WORK = {
    key: regex.compile(phrase, regex.IGNORECASE)
    for key, phrase in {
        "unauthori": r"unauthori[sz]ed (?:aid|help|assistance)",
        "received": r"given n?or received",
        " own": r"(?:my|our) own (?:\w+ )?(?:work|words)|(?:entirely|solely|wholly) my own",
        " code": r"honou?r code",
        "academic": r"academic (?:integrity|honesty)",
        "plagiari": r"not plagiari[sz]ed?",
        "original": r"my original work|(?:work|essay|paper)\b[^.]{0,30} is original",
        "myself": r"wrote (?:all of )?this (?:(?:essay|paper|assignment) )?(?:all )?(?:by )?myself",
        "selbs": r"selbst?ständig",
        "autor": r"(?:mi|minha) (?:propia )?autor[ií]a",
        " this": r"\b(?:AI|ChatGPT|copy|help|cheat)\b[^.]{0,40}"
        r"(?:\bthis (?:essay|paper|assignment|test|exam)|\bwrite this\b)",
        "propre": r"mon propre travail",
        "samostatně": r"samostatně",
    }.items()
}
# What the rest of a pledge speaks of, once it has begun.
_CONDUCT = regex.compile(
    r"\b(?:plagiari|cite|citation|referenc|acknowledg|submit|malpractice|misconduct|permitted"
    r"|cop(?:y|ied)\b|AI\b|ChatGPT|as m(?:y own|ine)|my sources|myself|proofread"
    r"|spell ?check|closed.book|generated)",
    regex.IGNORECASE,
)
_SIGNATURE = regex.compile(r"(?:[-–—]|/s/|x) ?\p{Lu}.{0,30}|\(\p{Lu}[\p{Lu}. ]{1,8}\)")
# Universities' pledges are one to five sentences.
_MOST_WORDS = 100


def speaks_of_own_work(text: str) -> bool:
    lowered = text.lower()
    return any(phrase.search(text) for word, phrase in _OWN_WORK.items() if word in lowered)


def is_heading(line: str) -> bool:
    return bool(_HEADING.fullmatch(line))


def is_pledge(paragraph: str, *, announced: bool = False) -> bool:
    """Whether it opens with a vow that the work is the writer's own, and keeps to that subject.

    After a heading, or where one has `announced` it, keeping to the subject is enough.
    """
    heading = _HEADING.match(paragraph)
    pledge = (paragraph[heading.end() :] if heading else paragraph).lstrip().lstrip('" \n')
    if announced and (number := citations.NOTE_NUMBER.match(pledge)):
        pledge = pledge[number.end() :]
    announced = announced or bool(heading)
    # Its opening words rule out nearly every paragraph, and are the quickest to read.
    if not (announced or _VOW.match(pledge)) or not paperwork.has_at_most(paragraph, _MOST_WORDS):
        return False
    said = [sentence.strip('" ') for sentence, _ in paperwork.sentences(pledge)]
    while said[1:] and is_signature(said[-1]):
        said.pop()
    if not (speaks_of_own_work(paragraph) or (announced and _is_personal(pledge))):
        return False
    return bool(said) and all(_VOW.match(each) or _CONDUCT.search(each) for each in said)


def is_signature(line: str) -> bool:
    name = line.strip("-–— .")
    return (
        bool(_SIGNATURE.fullmatch(line)) or paperwork.identifies(name) or paperwork.is_title(name)
    )


def _is_personal(pledge: str) -> bool:
    """An essay under the heading "Academic integrity" speaks of conduct too, but not its own."""
    return bool((pledge.startswith("I ") or _VOW.match(pledge)) and _CONDUCT.search(pledge))
