"""A trained model as the header and arrays of a model file."""

from collections.abc import Collection, Iterable
from dataclasses import asdict

from lsa_core.errors import InputError
from lsa_core.features import groups
from lsa_core.features.feature_set import Blocks, FeatureSet
from lsa_core.features.key_signals import KeyReader
from lsa_core.features.measures import PART_OF
from lsa_core.features.style import StyleVectorizer
from lsa_core.model_file import Arrays, Header, flatten, restore
from lsa_core.scale import Scale, Trait
from lsa_core.scoring.classic import Classic
from lsa_core.scoring.full import Full
from lsa_core.scoring.holds import TrainingRange
from lsa_core.scoring.models import GradeModel, RubricModel
from lsa_core.scoring.preprocessing import Preprocessor
from lsa_core.scoring.trained import TrainedModel
from lsa_core.scoring.vectorizer import Vectorizer
from lsa_core.screening.screen import Screen
from lsa_core.space.semantic_space import SemanticSpace


def to_arrays(trained: TrainedModel) -> tuple[Header, Arrays]:
    screen, vectorizer, rubric = trained.preprocessor.screen, trained.vectorizer, trained.rubric
    space, arrays = vectorizer.space.to_arrays()
    arrays |= flatten(trained.training_range, "range")
    if screen:
        arrays |= screen.to_arrays()
    fitted = vectorizer.features.groups if vectorizer.features else ()
    if vectorizer.features:
        arrays |= flatten(vectorizer.style, "style") | flatten(vectorizer.features.blocks, "blocks")
        arrays |= flatten({group.name: group for group in fitted}, "groups")
    if vectorizer.key_reader:
        arrays |= flatten(vectorizer.key_reader, "key")
    models = [rubric.overall, *rubric.traits.values()]
    for number, model in enumerate(models):
        arrays |= flatten(model.classic, f"classic{number}")
        if model.full:
            arrays |= flatten(model.full, f"full{number}")
    header = {
        "space": space,
        "screened": bool(screen),
        "groups": [group.name for group in fitted],
        "reader": vectorizer.reader_version,
        "keyed": bool(vectorizer.key_reader),
        "word_limit": trained.preprocessor.word_limit,
        "scales": [asdict(model.scale) for model in models],
        "traits": list(rubric.traits),
        "total_of": [asdict(trait) for trait in rubric.total_of],
    }
    return header, arrays


def from_arrays(header: Header, arrays: Arrays) -> TrainedModel:
    vectorizer = _vectorizer(header, arrays)
    screen = Screen.from_arrays(arrays) if header["screened"] else None
    overall, *traits = (
        GradeModel(
            Scale(**scale),
            restore(Classic, arrays, f"classic{number}"),
            restore(Full, arrays, f"full{number}") if vectorizer.features else None,
        )
        for number, scale in enumerate(header["scales"])
    )
    key = vectorizer.key_reader.key if vectorizer.key_reader else None
    return TrainedModel(
        Preprocessor(screen, header["word_limit"], cleans=bool(vectorizer.style), key=key),
        vectorizer,
        RubricModel(
            overall,
            dict(zip(header["traits"], traits, strict=True)),
            [Trait.from_dict(trait) for trait in header["total_of"]],
        ),
        restore(TrainingRange, arrays, "range"),
    )


def _vectorizer(header: Header, arrays: Arrays) -> Vectorizer:
    space, names = SemanticSpace.from_arrays(header["space"], arrays), header["groups"]
    if not names:
        return Vectorizer(space)
    style = restore(StyleVectorizer, arrays, "style")
    check_known("group of features", names, groups.BY_NAME)
    check_known("measure", style.measure_names, PART_OF)
    fitted = [restore(groups.BY_NAME[name], arrays, f"groups.{name}") for name in names]
    blocks = restore(Blocks, arrays, "blocks")
    features = FeatureSet(fitted, blocks, style.measure_parts, style.reference)
    key_reader = restore(KeyReader, arrays, "key") if header.get("keyed") else None
    return Vectorizer(space, style, features, header.get("reader"), key_reader)


def check_known(noun: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise InputError(
                f"The model file needs the {noun} '{name}', which this version of Gradeserver "
                "does not have. Upgrade, or train the model again."
            )
