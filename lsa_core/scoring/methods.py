"""The methods of scoring, and the groups of features that each has."""

from lsa_core.errors import InputError
from lsa_core.features.group import FeatureGroup
from lsa_core.features.groups import FULL_METHOD, NEURAL_METHOD
from lsa_core.text.language import LANGUAGES

METHODS = {"neural": NEURAL_METHOD, "full": FULL_METHOD, "classic": ()}


def groups_of(method: str, language: str, *, mechanics: bool) -> tuple[type[FeatureGroup], ...]:
    if method not in list(METHODS):
        raise InputError(f"The method is 'neural', 'full' or 'classic', not {method!r}.")
    if method == "neural" and language != "en":
        raise InputError(
            f"The neural method reads only English, and these essays are in {LANGUAGES[language]}. "
            "Use the full method."
        )
    # All that the language model gives is coloured by the errors, its word vectors too.
    return METHODS["full" if method == "neural" and not mechanics else method]


def uses_entailment(method: str, asked: bool | None) -> bool:
    """Whether the entailment model reads answers for a key. Unless asked, the method decides."""
    return method == "neural" if asked is None else asked
