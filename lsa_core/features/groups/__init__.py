"""Every group of features, and those of each method."""

from lsa_core.features.group import FeatureGroup
from lsa_core.features.groups.common_ground import CommonGround
from lsa_core.features.groups.errors import Errors
from lsa_core.features.groups.index import QualityIndex
from lsa_core.features.groups.index_curve import IndexCurve
from lsa_core.features.groups.key_points import KeyPointFeatures
from lsa_core.features.groups.meaning import Meaning
from lsa_core.features.groups.meaning_curves import MeaningCurves
from lsa_core.features.groups.measure_curves import MeasureCurves
from lsa_core.features.groups.measures import Measures
from lsa_core.features.groups.word_directions import WordDirections
from lsa_core.features.groups.word_vectors import WordVectors
from lsa_core.features.groups.wording import Wording

FULL_METHOD: tuple[type[FeatureGroup], ...] = (
    QualityIndex,
    IndexCurve,
    MeasureCurves,
    MeaningCurves,
    Wording,
)
# These need the language model to have read the essays.
FROM_READINGS: tuple[type[FeatureGroup], ...] = (Errors, WordVectors)
NEURAL_METHOD = FULL_METHOD + FROM_READINGS
# A method gains some of these for short answers, or with a key.
_OF_CONTENT: tuple[type[FeatureGroup], ...] = (CommonGround, KeyPointFeatures, WordDirections)
# New models do without these, but older model files have them.
_RETIRED: tuple[type[FeatureGroup], ...] = (Meaning, Measures)
# All that a model file may name.
BY_NAME = {group.name: group for group in NEURAL_METHOD + _OF_CONTENT + _RETIRED}
