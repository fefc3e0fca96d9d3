"""Every setting in one flat group. The commands, the window and the API use these names."""

from explorer.engine.settings import TrainSettings
from explorer.features.settings import FeatureSettings, SplitSettings, TamperSettings
from explorer.maps.settings import MapSettings


class Settings(TamperSettings, MapSettings, FeatureSettings, SplitSettings, TrainSettings):
    pass
