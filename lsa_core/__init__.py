"""The engine: semantic spaces and essay scoring, with no web framework and no network."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lsa_core.errors import InputError
from lsa_core.version import ENGINE_VERSION

if TYPE_CHECKING:
    from lsa_core.key_points.checker import KeyPoints
    from lsa_core.proofreading.proofreader import proofread
    from lsa_core.scale import Scale, Trait
    from lsa_core.scoring.scorer import EssayScorer
    from lsa_core.space.semantic_space import SemanticSpace

# Imported on first use, so that `lsa --help` and the web server need not load scikit-learn.
_MODULES = {
    "EssayScorer": "scoring.scorer",
    "KeyPoints": "key_points.checker",
    "Scale": "scale",
    "SemanticSpace": "space.semantic_space",
    "Trait": "scale",
    "proofread": "proofreading.proofreader",
}

__all__ = [
    "ENGINE_VERSION",
    "EssayScorer",
    "InputError",
    "KeyPoints",
    "Scale",
    "SemanticSpace",
    "Trait",
    "proofread",
]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
