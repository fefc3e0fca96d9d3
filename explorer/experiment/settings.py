"""Every setting in one flat group. The commands, the window and the API use these names."""

from explorer.engine.settings import MetricSettings, TrainSettings
from explorer.features.settings import CorruptionSettings, FeatureSettings, SplitSettings
from explorer.language.settings import LanguageSettings
from explorer.learners.settings import ClusterSettings, LearnerSettings
from explorer.maps.settings import MapSettings
from explorer.options import Options


class Settings(
    LanguageSettings,
    MetricSettings,
    ClusterSettings,
    LearnerSettings,
    CorruptionSettings,
    MapSettings,
    FeatureSettings,
    SplitSettings,
    TrainSettings,
):
    pass


def _names(*groups: type[Options]) -> frozenset[str]:
    return frozenset(name for group in groups for name in group.model_fields)


SHAPE_THE_DATASET = _names(CorruptionSettings, MapSettings, FeatureSettings, SplitSettings) | {
    "output",
    "positive",
    "threshold",
    "class_weight",
}
SHAPE_THE_RUN = _names(CorruptionSettings, FeatureSettings, SplitSettings, TrainSettings) | {
    "train_on_axes"
}
FIXED_BY_A_TRACE = (SHAPE_THE_RUN | {"learner"}) - {"threshold"}
