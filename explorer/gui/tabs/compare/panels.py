"""The panels and controls of the Compare tab."""

from collections.abc import Callable

from explorer.gui.state.state import State
from explorer.gui.tabs.compare.figures import ComparedCurvesCard, DifferenceCard, IntervalsCard
from explorer.gui.tabs.compare.learner_card import LearnerCard
from explorer.gui.tabs.compare.learner_details import ROW_CONTROLS
from explorer.gui.tabs.compare.results_card import ResultsCard
from explorer.gui.tabs.compare.sweep_card import SweepCard
from explorer.gui.widgets.bound import Control
from explorer.gui.widgets.metric_control import MetricControl
from explorer.gui.widgets.registry import PanelEntry
from explorer.lessons.scene import Panel, SceneChoices


def _shows_models(choices: SceneChoices) -> bool:
    return choices.compare_view == "models"


def _shows_figures(choices: SceneChoices) -> bool:
    return _shows_models(choices) and not choices.compare_details


def _shows_details(choices: SceneChoices) -> bool:
    return _shows_models(choices) and bool(choices.compare_details)


PANELS: dict[Panel, PanelEntry] = {
    "results": PanelEntry(ResultsCard, _shows_models),
    "intervals": PanelEntry(IntervalsCard, _shows_figures),
    "compared_curves": PanelEntry(ComparedCurvesCard, _shows_figures),
    "difference": PanelEntry(DifferenceCard, _shows_figures),
    "learner": PanelEntry(LearnerCard, _shows_details),
    "sweep": PanelEntry(SweepCard, lambda choices: not _shows_models(choices)),
}
CONTROLS: dict[str, Callable[[State], Control]] = {"metric": MetricControl, **ROW_CONTROLS}
