"""The Train tab's panels and setting controls, by name."""

from collections.abc import Callable

from explorer.gui.looks.host import LookHost
from explorer.gui.state.state import State
from explorer.gui.tabs.train import setting_controls
from explorer.gui.tabs.train.curves_card import CurvesCard
from explorer.gui.tabs.train.map_axes import train_on_axes_control
from explorer.gui.tabs.train.map_card import MapCard
from explorer.gui.tabs.train.step_strip import StepStrip
from explorer.gui.tabs.train.weights_card import WeightsCard
from explorer.gui.widgets.bound import (
    ChoiceControl,
    Control,
    ListControl,
    NumberControl,
    SliderControl,
    SwitchControl,
)
from explorer.gui.widgets.inputs import share_stops, whole_stops
from explorer.gui.widgets.registry import PanelEntry
from explorer.gui.widgets.scaled_control import ScaledControl
from explorer.lessons.scene import Panel

PANELS: dict[Panel, PanelEntry] = {
    "map": PanelEntry(MapCard),
    "curves": PanelEntry(CurvesCard),
    "weights": PanelEntry(WeightsCard, lambda choices: choices.look is None),
    "step": PanelEntry(StepStrip, lambda choices: choices.look is None),
    "look": PanelEntry(LookHost, lambda choices: choices.look is not None),
}

_PENALTIES = {"none": "None", "l1": "L1", "l2": "L2"}
_SCHEDULES = {
    "constant": "Constant η",
    "inverse": "η / (1 + finished epochs)",
    "inverse-step": "η / t, at step t",
    "inverse-root": "η / √t, at step t",
}
_METRICS = {None: "Choose automatically", "accuracy": "Accuracy", "macro-f1": "Macro F1"}
_HIDDEN_UNITS = [0, 1, 2, 3, 4, 6, 8, 16, 32, 64]


def _plain(
    kind: Callable[..., Control], setting: str, *arguments: object
) -> dict[str, Callable[[State], Control]]:
    """The entry of a control that needs no class of its own."""
    return {setting: lambda state: kind(state, setting, *arguments)}


CONTROLS: dict[str, Callable[[State], Control]] = {
    "output": setting_controls.OutputControl,
    "loss": setting_controls.LossControl,
    "more_losses": setting_controls.MoreLosses,
    "strength": setting_controls.PenaltyStrengthControl,
    "batch_size": setting_controls.BatchSizeControl,
    "optimiser": setting_controls.OptimiserControl,
    "momentum": setting_controls.MomentumControl,
    "activation": setting_controls.ActivationControl,
    "positive": setting_controls.PositiveClass,
    "threshold": setting_controls.ThresholdControl,
    "planted_word": setting_controls.PlantedWord,
    "planted_class": setting_controls.PlantedClass,
    "train_on_axes": train_on_axes_control,
    **_plain(ChoiceControl, "penalty", "Penalty", _PENALTIES),
    **_plain(ScaledControl, "learning_rate", "Learning rate η", (1e-4, 100)),
    **_plain(ListControl, "schedule", "Learning rate schedule", _SCHEDULES),
    **_plain(SwitchControl, "average", "Average the weights"),
    **_plain(SliderControl, "hidden", "Hidden units", _HIDDEN_UNITS),
    **_plain(SwitchControl, "bias", "Learn a bias"),
    **_plain(SwitchControl, "class_weight", "Balance the classes", ("none", "balanced")),
    **_plain(ListControl, "metric", "Rank models by", _METRICS),
    **_plain(SliderControl, "epochs", "Epochs", whole_stops(10_000)),
    **_plain(SwitchControl, "shuffle", "Shuffle each epoch"),
    **_plain(NumberControl, "seed", "Random seed"),
    **_plain(ScaledControl, "stop_loss", "Stop when the loss is below"),
    **_plain(NumberControl, "patience", "Patience, in epochs"),
    **_plain(SliderControl, "validation_share", "Validation share", share_stops(0, 90)),
    **_plain(SliderControl, "test_share", "Test share", share_stops(0, 90)),
    **_plain(SwitchControl, "split", "Stratify the split", ("random", "stratified")),
    **_plain(NumberControl, "split_seed", "Seed for the split"),
    **_plain(SliderControl, "flip_share", "Share of labels flipped", share_stops(0, 50)),
    **_plain(SliderControl, "training_share", "Share of texts kept", share_stops(5, 100)),
}
