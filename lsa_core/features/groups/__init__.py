"""Every group of features, and those of the full method."""

from lsa_core.features.group import FeatureGroup
from lsa_core.features.groups.index import Index
from lsa_core.features.groups.index_curve import IndexCurve
from lsa_core.features.groups.meaning import Meaning
from lsa_core.features.groups.meaning_curves import MeaningCurves
from lsa_core.features.groups.measure_curves import MeasureCurves
from lsa_core.features.groups.measures import Measures
from lsa_core.features.groups.wording import Wording

FULL_METHOD: tuple[type[FeatureGroup], ...] = (
    Index,
    IndexCurve,
    MeasureCurves,
    Meaning,
    MeaningCurves,
    Wording,
)
# New models do without these, but older model files have them.
_RETIRED: tuple[type[FeatureGroup], ...] = (Measures,)
# All that a model file may name.
BY_NAME = {group.name: group for group in FULL_METHOD + _RETIRED}
