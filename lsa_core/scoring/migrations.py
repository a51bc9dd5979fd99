"""Scorers that were saved in older formats. What is written here of a format must never change."""

import re

import numpy as np

from lsa_core.model_file import Arrays, Header, Migration

# Format 1 knew the measures only by their place. The last fifteen are absent without mechanics.
_MEASURES = (
    "words", "root of words", "letters", "phrasings", "quotation", "distinct words",
    "uncommon words", "rare words", "very rare words", "long words", "very long words",
    "information", "topic words", "given words", "share of given words", "share of shared words",
    "variety", "share of distinct words", "commonness", "spread of commonness", "word length",
    "length of distinct words", "function words", "share of function words", "numbers",
    "sentences", "sentence length", "length of a word's sentence", "variety of lengths", "run-ons",
    "fragments", "variety of openings", "distinct pairs", "repeated pairs", "familiar pairs",
    "odd pairs", "commas", "quotation marks", "questions", "exclamations", "colons", "apostrophes",
    "asides", "rate of commas", "kinds of punctuation", "doubtful spellings", "misspellings",
    "opening capitals", "inner capitals", "distinct names", "misplaced spaces",
)  # fmt: skip
# Each group's name, and the key of its weights. The index's were added to two other groups'.
_GROUPS = {
    "index": None,
    "measures": "measures",
    "index curve": "index_curve",
    "measure curves": "measure_curves",
    "meaning": "meaning",
    "meaning curves": "meaning_curves",
    "wording": "ngrams",
}
_PRIORS = (0.5, 0.015, 0.02, 0.03, 0.02, 0.03, 0.025, 0.012, 0.015, 0.012)
_RENAMED = {
    r"^experience\.most_strangeness$": "range.most_outlyingness",
    r"^experience\.": "range.",
    r"^style\.wordings$": "style.counted_essays",
    r"^basis\.index$": "groups.index.measure_weights",
    r"^basis\.gist$": "groups.index.topic_direction",
    r"^basis\.(\w+)_(curves?)\.": r"groups.\1 \2.curves.",
    r"^basis\.": "blocks.",
    r"\.places\.ties$": ".points.relations",
    r"\.graded\.places\.": ".graded.points.",
    r"^(classic\d+)\.line\.": r"\1.regression.",
    r"\.regression\.lead_weight$": ".regression.neighbour_weight",
    r"\.regression\.pull$": ".regression.influence",
}


def _from_format_1(header: Header, old: Arrays) -> tuple[Header, Arrays]:
    model = header["model"]
    header["engine"], model["groups"] = 1, list(_GROUPS) if model["styled"] else []
    arrays = {_renamed(key): array for key, array in old.items()}
    if model["styled"]:
        arrays["style.measures"] = np.array(_MEASURES[: len(old["style.means"])])
        arrays["groups.index curve.measure_weights"] = old["basis.index"]
        arrays["groups.wording.widths"] = old["style.ngrams.widths"]
        arrays["blocks.groups"] = np.array([*_GROUPS, *["wording"] * 3])
        arrays["blocks.priors"] = np.array(_PRIORS)
        for number in range(len(model["scales"])):
            _name_weights(old, arrays, f"full{number}.regression")
    return header, arrays


def _renamed(key: str) -> str:
    for pattern, replacement in _RENAMED.items():
        key = re.sub(pattern, replacement, key)
    return key


def _name_weights(old: Arrays, arrays: Arrays, regression: str) -> None:
    # The content groups had one centre between them. The measures are typical at zero.
    centres = {"meaning": old[f"{regression}.typical_content"]}
    for name in ("index curve", "measure curves"):
        key = _GROUPS[name]
        distances = (old[f"basis.{key}.landmarks"] ** 2).sum(axis=1)
        kernel = np.exp(-old[f"basis.{key}.sharpness"] * distances)
        centres[name] = kernel @ old[f"{regression}.weights.{key}"]
    for name, key in _GROUPS.items():
        values = old[f"{regression}.weights.{key}"] if key else np.zeros(1)
        arrays.pop(f"{regression}.weights.{key}", None)
        arrays[f"{regression}.weights.{name}.values"] = values
        arrays[f"{regression}.weights.{name}.centre"] = np.asarray(centres.get(name, 0.0))


MIGRATIONS: dict[int, Migration] = {1: _from_format_1}
