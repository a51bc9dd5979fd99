"""Whether a suspect is really an error: a logistic regression on the evidence for it.

The tagger learned from made-up errors. This learned from real ones, and from edited prose.
"""

import json
from collections.abc import Mapping
from functools import cache
from math import exp, log

from lsa_core.proofreading import edits, spelling
from lsa_core.proofreading.reasons import reason
from lsa_core.proofreading.suspects import Suspect
from lsa_core.proofreading.tagger import WEIGHTS
from lsa_core.text.frequency import zipf

JUDGE = WEIGHTS.with_name("judge.json")
# A suspect is marked from this probability up.
LEAST_CERTAINTY = 0.49
# A fix that the tagger finds this likely needs no judge. It may be less sure if the gap model
# would have written the same, at least one time in five.
BEYOND_DOUBT, WHEN_SECONDED, _NATURAL_FIT = 0.98, 0.9, -1.5
# Beyond this, a log-probability says no more than "no".
_LEAST_FIT = -15


def certainty(suspect: Suspect, weights: Mapping[str, float] | None = None) -> float:
    """The probability that a person would mark it."""
    if _is_beyond_doubt(suspect):
        return 1
    weights = weights or _weights()
    return 1 / (1 + exp(-sum(weights.get(name, 0) * x for name, x in evidence(suspect).items())))


def evidence(suspect: Suspect) -> dict[str, float]:
    best = suspect.best
    fit, gain = max(suspect.fit, _LEAST_FIT) / 5, min(max(best.fit - suspect.fit, -10), 10) / 5
    shared = {
        "always": 1,
        "doubt": _log_odds(suspect.doubt) / 2,
        "doubt around": 10 * suspect.doubt_around,
    }
    if suspect.is_unknown:
        word = suspect.token.text.lower()
        own = {
            "always": 1,
            "doubt": shared["doubt"],
            "commonness": zipf(word, "en") / 2,
            "unheard of": not zipf(word, "en"),
            "no fix": not best.word,
            "odds of the fix": max(best.odds, -12) / 4,
            "fit of the fix": max(best.fit, _LEAST_FIT) / 5,
            "gain": gain,
            "capital": suspect.token.text[0].isupper(),
            "compound": spelling.is_compound(word),
            "short": len(word) < 5,
        }
        return shared | {f"unknown word: {name}": float(x) for name, x in own.items()}
    action = "insertion" if suspect.inserts else "replacement" if best.word else "other"
    action = "deletion" if best.edit == edits.DELETE else action
    own = {"always": 1, "fit": fit, "gain": gain, "fit of the fix": max(best.fit, _LEAST_FIT) / 5}
    kind = reason(suspect)[0]
    return shared | {
        **{f"{action}: {name}": x for name, x in own.items()},
        "share of the fix": log(suspect.share_of_edit),
        kind: 1,
        f"{kind}: {action}": 1,
        "doubt of a real word's spelling": shared["doubt"] * (best.edit == edits.MISSPELT),
    }


def _is_beyond_doubt(suspect: Suspect) -> bool:
    best = suspect.best
    if best.edit in (edits.MISSPELT, edits.ODD_WORD) or suspect.looks_like_a_name:
        return False
    is_seconded = suspect.fix_reads_clearly_better and best.fit > _NATURAL_FIT
    enough = WHEN_SECONDED if is_seconded else edits.SELDOM_MARKED.get(best.edit, BEYOND_DOUBT)
    return exp(best.odds) >= enough


def _log_odds(probability: float) -> float:
    return log((probability + 1e-3) / (1 - probability + 1e-3))


@cache
def _weights() -> dict[str, float]:
    return dict(json.loads(JUDGE.read_bytes()))
