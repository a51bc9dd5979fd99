"""The edits that the tagger chooses among. Each mends one word, or what is missing before it.

The weights are fitted to this list, in this order: after a change, they must be made again.
"""

from lsa_core.proofreading.word_forms import NOUN_TAGS, VERB_TAGS

KEEP = "keep"
DELETE = "delete"
MISSPELT = "misspelt"
CAPITAL = "capital"
SMALL_LETTER = "small letter"
POSSESSIVE = "possessive"
NOT_POSSESSIVE = "not possessive"
# Another word of the same family, as "different" for "difference".
RELATIVE = "relative"
JOIN = "join to the next"
SWAP = "swap with the next"
FRAGMENT = "fragment"
# A word that does not belong, for which there is no telling the right one.
ODD_WORD = "odd word"
INSERT, REPLACE, INFLECT = "insert", "replace with", "inflect as"

# Those who marked the learners' errors that we learn from passed over most of these. So they are
# marked on the tagger's word alone, from these probabilities up.
SELDOM_MARKED = {FRAGMENT: 0.9, f"{INSERT} .": 0.9, f"{REPLACE} .": 0.9, f"{INSERT} ,": 0.95}

ARTICLES = ("the", "a", "an")
PREPOSITIONS = (
    *("in", "on", "at", "to", "for", "of", "with", "by", "from", "about", "into", "during"),
    *("as", "over", "among", "between", "since"),
)
AGREEING_VERBS = (
    *(("is", "are"), ("was", "were"), ("has", "have"), ("does", "do"), ("doesn't", "don't")),
    ("isn't", "aren't"),
)
AGREEING_POINTERS = (
    *(("this", "these"), ("that", "those"), ("another", "other")),
    *(("much", "many"), ("less", "fewer"), ("its", "their"), ("it", "they"), ("it", "them")),
)
AGREEING = AGREEING_VERBS + AGREEING_POINTERS
# Words that sound or look alike, or that learners take for each other.
CONFUSED = (
    *(("their", "there", "they're"), ("its", "it's"), ("your", "you're"), ("then", "than")),
    *(("to", "too"), ("two", "to"), ("affect", "effect"), ("affects", "effects")),
    *(("lose", "loose"), ("losing", "loosing"), ("were", "where"), ("we're", "were")),
    *(("whose", "who's"), ("accept", "except"), ("whether", "weather"), ("quite", "quiet")),
    *(("from", "form"), ("of", "off"), ("know", "now", "no"), ("new", "knew"), ("our", "are")),
    *(("think", "thing"), ("things", "thinks"), ("live", "life", "leave"), ("lives", "lifes")),
    *(("choose", "chose", "choice"), ("advice", "advise"), ("through", "though", "thought")),
    *(("through", "threw"), ("write", "right"), ("hear", "here"), ("whole", "hole")),
    *(("which", "witch"), ("by", "buy"), ("would", "wood"), ("want", "won't"), ("week", "weak")),
    *(("piece", "peace"), ("past", "passed"), ("principal", "principle"), ("led", "lead")),
    *(("and", "an"), ("they", "the"), ("they", "them"), ("has", "as"), ("his", "is", "he's")),
    *(("who", "which"), ("that", "what"), ("when", "went"), ("feel", "fell", "fill")),
    *(("good", "well"), ("other", "others"), ("rise", "raise"), ("allowed", "aloud")),
    *(("break", "brake"), ("meet", "meat"), ("see", "sea"), ("one", "on"), ("not", "no")),
    *(("you", "your"), ("it", "in"), ("i", "me"), ("number", "amount"), ("have", "of")),
)
INSERTED = (
    *("the", "a", ",", ".", "-", "to", "of", "in", "on", "for", "with", "at", "about", "by"),
    *("from", "as", "is", "are", "was", "be", "have", "has", "it", "they", "that", "and", "do"),
)

_REPLACING = dict.fromkeys(
    (*ARTICLES, *PREPOSITIONS, ".", "?", *(word for group in AGREEING + CONFUSED for word in group))
)
EDITS = (
    *(KEEP, DELETE, MISSPELT, CAPITAL, SMALL_LETTER, POSSESSIVE, NOT_POSSESSIVE, RELATIVE),
    *(JOIN, SWAP, FRAGMENT, ODD_WORD),
    *(f"{INSERT} {word}" for word in INSERTED),
    *(f"{REPLACE} {word}" for word in _REPLACING),
    *(f"{INFLECT} {tag}" for tag in (*NOUN_TAGS, *VERB_TAGS, "JJ")),
)


def may_replace(written: str, meant: str) -> bool:
    groups = (ARTICLES, PREPOSITIONS, (",", "."), (".", "?"), *AGREEING, *CONFUSED)
    return written != meant and any(written in group and meant in group for group in groups)
