"""The kind of each error, and why it is one, in words for a 13-year-old."""

from lsa_core.proofreading import edits
from lsa_core.proofreading.correction import Kind
from lsa_core.proofreading.suspects import Suspect
from lsa_core.proofreading.word_forms import tags_of

Reason = tuple[Kind, str]

MISSPELT = Kind.SPELLING, "Check the spelling of this word."
APOSTROPHE = Kind.PUNCTUATION, "This is two words made into one, so it needs an apostrophe."
SENTENCE_CAPITAL = Kind.CAPITALS, "A sentence starts with a capital letter."
CAPITAL_I = Kind.CAPITALS, "When you mean yourself, “I” is always a capital letter."
A_OR_AN = Kind.ARTICLE, "Use “an” before a vowel sound, and “a” before any other sound."
REPEATED = Kind.WORDING, "This word is written twice."
TWO_WORDS = Kind.SPELLING, "This is written as two words."
SPACE_BEFORE = Kind.PUNCTUATION, "This sign goes straight after the word, with no space before it."
SPACE_AFTER = Kind.PUNCTUATION, "Leave a space after this sign."
OPENER = Kind.PUNCTUATION, "Put a comma after the words that lead into a sentence."
COMPARED_TWICE = Kind.WORD_FORM, "A word like “better” or “easiest” needs no “more” or “most”."
_VERB_AGREES = (
    Kind.AGREEMENT,
    "The verb must match who or what does it: “one dog runs”, but “two dogs run”.",
)
_BY_EDIT: dict[str, Reason] = {
    edits.SMALL_LETTER: (
        Kind.CAPITALS,
        "This word needs no capital letter: it is not a name, and does not start a sentence.",
    ),
    edits.POSSESSIVE: (Kind.PUNCTUATION, "An apostrophe shows who or what something belongs to."),
    edits.NOT_POSSESSIVE: (Kind.PUNCTUATION, "A word for more than one needs no apostrophe."),
    edits.RELATIVE: (Kind.WORD_FORM, "This is the right word family, but another form fits here."),
    edits.JOIN: (Kind.SPELLING, "These are written together, as one word."),
    edits.SWAP: (Kind.WORDING, "These two words seem to be in the wrong order."),
    edits.ODD_WORD: (Kind.WORDING, "This word does not seem to fit. Is it the one you mean?"),
    edits.FRAGMENT: (
        Kind.FRAGMENT,
        "What starts here is not a whole sentence. Join it to its neighbour, or add the main idea.",
    ),
    f"{edits.INSERT} ,": (
        Kind.PUNCTUATION,
        "A comma here shows where this part of the sentence ends.",
    ),
    f"{edits.INSERT} -": (Kind.PUNCTUATION, "These words work together, so a hyphen joins them."),
    f"{edits.INSERT} .": (Kind.RUN_ON, "Two sentences run together here. End the first one."),
    f"{edits.REPLACE} .": (
        Kind.RUN_ON,
        "A comma alone cannot join two whole sentences. End the first, or add “and” or “but”.",
    ),
    f"{edits.REPLACE} ?": (Kind.PUNCTUATION, "A question ends with a question mark."),
    f"{edits.INFLECT} NNS": (Kind.AGREEMENT, "This means more than one, so it needs the plural."),
    f"{edits.INFLECT} NN": (
        Kind.AGREEMENT,
        "This means just one, or something that cannot be counted, so it takes no plural.",
    ),
    f"{edits.INFLECT} VBZ": _VERB_AGREES,
    f"{edits.INFLECT} VBD": (Kind.WORD_FORM, "This has already happened, so use the past form."),
    f"{edits.INFLECT} VBN": (
        Kind.WORD_FORM,
        "The verb needs another form here, as in “has taken” or “is used”.",
    ),
    f"{edits.INFLECT} VBG": (Kind.WORD_FORM, "The verb needs its “-ing” form here."),
    f"{edits.INFLECT} JJ": (Kind.WORD_FORM, "The plain form fits here, without “-er” or “-est”."),
}
_MEANINGS = {
    "their": "belonging to them", "there": "in that place, or as in “there is”",
    "they're": "they are", "its": "belonging to it", "it's": "it is", "your": "belonging to you",
    "you're": "you are", "then": "at that time, or next", "than": "for comparing",
    "too": "also, or more than enough", "two": "the number", "affect": "to change something",
    "effect": "a result", "lose": "to no longer have", "loose": "not tight",
    "where": "in what place", "were": "the past of “are”", "whose": "belonging to whom",
    "who's": "who is", "accept": "to agree to take", "except": "but not", "whether": "if",
    "weather": "rain and sun", "quite": "fairly", "quiet": "not loud", "know": "to have learned",
    "who": "for people", "which": "for things", "advice": "the noun", "advise": "the verb",
    "life": "the noun", "live": "the verb", "choice": "the noun", "choose": "the verb",
}  # fmt: skip
_BEFORE_A_PLAIN_VERB = {"to", "can", "could", "will", "would", "should", "must", "may", "might"}
_BEFORE_A_PLAIN_VERB |= {"do", "does", "did", "don't", "doesn't", "didn't", "can't", "won't"}


def reason(suspect: Suspect) -> Reason:
    edit, written, meant = suspect.best.edit, suspect.token.text.lower(), suspect.best.word
    before = suspect.sentence[suspect.at - 1].text.lower() if suspect.at else "."
    if edit in _BY_EDIT:
        return _BY_EDIT[edit]
    if edit == edits.MISSPELT:
        return APOSTROPHE if meant.replace("'", "") == written else MISSPELT
    if edit == edits.CAPITAL:
        name = Kind.CAPITALS, "A name of a person, place, language or day takes a capital letter."
        return (
            CAPITAL_I
            if written.split("'")[0] == "i"
            else SENTENCE_CAPITAL
            if before in ".?!"
            else name
        )
    if edit == f"{edits.INFLECT} VB":
        if before in _BEFORE_A_PLAIN_VERB:
            return Kind.WORD_FORM, f"After “{before}”, a verb keeps its plain form, with no ending."
        plain = Kind.WORD_FORM, "The plain form of the verb fits here, with no ending."
        return _VERB_AGREES if "VBZ" in tags_of(written) else plain
    if edit == edits.DELETE:
        return _extra(written, suspect)
    return _missing(meant) if suspect.inserts else _mistaken(written, meant)


def _extra(word: str, suspect: Suspect) -> Reason:
    after = [token.text.lower() for token in suspect.sentence[suspect.at + 1 : suspect.at + 2]]
    if word == ",":
        return Kind.PUNCTUATION, "This comma parts words that belong together."
    if word in after:
        return REPEATED
    return _kind_of(word), f"The sentence is right without “{word}” here."


def _missing(word: str) -> Reason:
    if word in edits.ARTICLES:
        return Kind.ARTICLE, "This needs “a”, “an” or “the” before it."
    return _kind_of(word), "A small word is missing before this one."


def _mistaken(written: str, meant: str) -> Reason:
    pair = {written, meant}
    if pair == {"a", "an"}:
        return A_OR_AN
    if pair <= set(edits.ARTICLES):
        return Kind.ARTICLE, "“The” is for one that the reader knows of. “A” is for any one."
    if pair <= set(edits.PREPOSITIONS):
        return Kind.PREPOSITION, f"English uses another small word than “{written}” here."
    if any(pair == set(group) for group in edits.AGREEING_VERBS):
        return _VERB_AGREES
    if any(pair == set(group) for group in edits.AGREEING_POINTERS):
        return Kind.AGREEMENT, "This word must match what it points to: one thing, or several."
    told = [
        f"“{word}” ({_MEANINGS[word]})" if word in _MEANINGS else f"“{word}”"
        for word in (written, meant)
    ]
    return Kind.CONFUSED_WORD, f"It is easy to write {told[0]} for {told[1]}."


def _kind_of(word: str) -> Kind:
    if word in edits.ARTICLES:
        return Kind.ARTICLE
    return Kind.PREPOSITION if word in edits.PREPOSITIONS else Kind.WORDING
