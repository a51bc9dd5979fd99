"""The English words that hold a sentence together, deny it, or turn it round."""

import re

from lsa_core.text.stems import stems

ARTICLES = frozenset({"a", "an", "the"})
_LINKING = """
    am is are was were be been being do does did has have had will would can could shall should may
    might must it its it's they them their they're there there's this that that's these those he she
    his her him we us our you your i me my which who whom whose what when where while why how and or
    but so because if then than as since though although of in on at to from by with for into onto
    through via across between about also too very really actually just however
"""
LINKING_WORDS = ARTICLES | frozenset(_LINKING.split())
PRONOUNS = frozenset({"it", "its", "it's", "this", "that", "they", "these", "he", "she"})

_PREPOSITIONS = "of in on at to from by with for into onto through than"
PREPOSITIONS = frozenset(_PREPOSITIONS.split())
# These open an afterthought, and say nothing themselves.
_ASIDES = "but however actually no wait well or and maybe perhaps possibly probably else"
ASIDES = frozenset(_ASIDES.split())
ASIDE_STEMS = frozenset(stems(_ASIDES.split(), "en"))
# Where one of these joins two things, it makes no difference which comes first. By stem.
_MUTUAL = """
    and or with connect join link touch attach meet attract repel equal same similar differ
    different separate next near opposite parallel
"""
MUTUAL = frozenset(stems(_MUTUAL.split(), "en"))

_DENIALS = """
    not no never none neither nor nothing nobody nowhere cannot without false untrue
    isnt arent wasnt werent dont doesnt didnt cant couldnt wont wouldnt shouldnt hasnt havent hadnt
"""
DENIALS = frozenset(_DENIALS.split())
# "Not only" and "no matter" deny nothing.
UNDO_A_DENIAL = frozenset({"only", "just", "matter", "doubt"})
# A denial reaches past these, as in "not true that".
TRUTHS = frozenset({"true", "case"})
# This denies all the rest of its sentence.
CALLED_FALSE = re.compile(r"(?:n't|\bnot) (?:true|the case) that\b|\b(?:false|untrue) that\b")
NEGATIVE_PREFIXES = ("un", "in", "im", "ir", "non", "dis")

# Any word on one side of a line is the opposite of any on the other.
_OPPOSITES = """
    more most greater greatest many / less least fewer fewest few
    high higher highest / low lower lowest
    increase rise rose raise grow / decrease fall fell drop reduce lower shrink decline
    large larger largest big bigger biggest greater / small smaller smallest
    long longer longest / short shorter shortest
    fast faster fastest quick quickly quicker / slow slower slowest slowly
    hot hotter hottest warm warmer heat / cold colder coldest cool cooler
    strong stronger strongest strengthen / weak weaker weakest weaken
    heavy heavier heaviest / lighter lightest
    hard harder hardest difficult / soft softer softest easy easier easiest
    good better best improve / bad worse worst worsen
    near nearer closer closest / far farther further farthest
    loud louder / quiet quieter
    same equal alike similar / different
    open / closed
    positive / negative
    connect join / separate disconnect
    attract / repel
    absorb / reflect release emit
    gain win won / lose lost loss
    before earlier / after later
    above up / below down
    inside enter / outside exit leave
    expand / contract
    allow cause / prevent block
    support accept / oppose reject
    presence present / absence absent
    success succeed / failure fail
    direct directly / inverse inversely
    push / pull
    wet / dry
"""


def _opposites() -> dict[str, frozenset[str]]:
    found: dict[str, frozenset[str]] = {}
    for line in _OPPOSITES.strip().splitlines():
        left, right = (frozenset(stems(side.split(), "en")) for side in line.split("/"))
        for these, those in ((left, right), (right, left)):
            found |= {stem: found.get(stem, frozenset()) | those for stem in these}
    return found


# By stem.
OPPOSITES = _opposites()
