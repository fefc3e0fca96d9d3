"""The column of training settings, with the rarer ones folded away in groups."""

from PySide6.QtCore import Qt

from explorer.engine.optimisers import OPTIMISERS
from explorer.experiment.settings import Settings
from explorer.gui.state.state import State
from explorer.gui.tabs.train.panels import CONTROLS
from explorer.gui.widgets.basics import button, explain, label, row
from explorer.gui.widgets.bound import Control, SceneSwitch
from explorer.gui.widgets.model_words import model_title
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.settings_panel import Fold, SettingsPanel
from explorer.gui.widgets.view import View
from explorer.wording import counted


def _controls(state: State, *settings: str) -> list[Control]:
    return [CONTROLS[setting](state) for setting in settings]


class ModelName(View):
    """The name of the model. Its height is fixed, so that the controls below it never move."""

    def __init__(self, state: State) -> None:
        super().__init__(state, state.settings_changed, state.player.dataset_changed)
        self.name = label("", "title", wrap=True)
        self.name.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self.name.ensurePolished()
        self.name.setFixedHeight(2 * self.name.fontMetrics().lineSpacing() + 3)
        explain(
            self,
            "The output and the loss decide which model this is. The optimiser finds its weights.",
        )
        self.setLayout(row(self.name))

    def refresh(self) -> None:
        self.name.setText(model_title(self.state, "sgd"))


class MoreSettings(Fold):
    def __init__(self, state: State) -> None:
        self.from_here = SceneSwitch(
            state,
            "from_here",
            "Apply changes from here on",
            "Keep the steps so far. A new loss, penalty, learning rate, optimiser or batch size "
            "then applies only from the current step.",
        )
        self._optimiser = Fold(
            "Optimiser",
            "Choose momentum, AdaGrad or Adam, a decreasing learning rate, or averaged weights.",
            *_controls(state, "optimiser", "momentum", "schedule", "average"),
        )
        self._model = Fold(
            "Model",
            "Add a hidden layer, turn off the bias, or choose the positive class or another loss.",
            *_controls(state, "hidden", "activation", "bias", "positive", "more_losses"),
        )
        self._balance = Fold(
            "Unbalanced classes",
            "Set the class weights, the threshold, and the metric that is used to rank models.",
            *_controls(state, "class_weight", "threshold", "metric"),
        )
        run = Fold(
            "Epochs and stopping",
            "Set the number of epochs, the order of the texts, and when training stops early.",
            *_controls(state, "epochs", "shuffle", "seed", "stop_loss", "patience"),
        )
        split = Fold(
            "Held-out texts",
            "Choose how the texts are split into training, validation and test sets.",
            *_controls(state, "validation_share", "test_share", "split", "split_seed"),
        )
        spoiling = Fold(
            "Spoil the training set",
            "See what happens with wrong labels, fewer texts, or a misleading word.",
            *_controls(state, "flip_share", "training_share", "planted_word", "planted_class"),
        )
        tip = "Show more settings, such as the optimiser, a hidden layer and the number of epochs."
        groups = self._optimiser, self._model, self._balance, run, split, spoiling
        super().__init__("More", tip, *groups, self.from_here)

    def show_settings(self, settings: Settings) -> None:
        """Name each setting that is not at its default under the title of its fold."""
        optimiser, model, balance = [], [], []
        if settings.optimiser != "sgd":
            optimiser.append(OPTIMISERS[settings.optimiser].title)
        if settings.schedule != "constant":
            optimiser.append("decreasing learning rate")
        if settings.average:
            optimiser.append("averaged weights")
        if settings.hidden:
            model.append(counted(settings.hidden, "hidden unit"))
        if not settings.bias:
            model.append("no bias")
        if settings.class_weight != "none":
            balance.append("class weights")
        if settings.threshold != 0.5:
            balance.append(f"threshold {settings.threshold:g}")
        self._optimiser.summarise(optimiser)
        self._model.summarise(model)
        self._balance.summarise(balance)
        self.summarise(optimiser + model + balance)


class TrainControls(SettingsPanel):
    def __init__(self, state: State, style: PanelStyle) -> None:
        hint = (
            "Change any setting to see its effect. "
            "The model is trained again, up to the same point in the run."
        )
        super().__init__(state, style, hint, state.settings_changed, state.player.dataset_changed)
        self.more = MoreSettings(state)
        self.clear = button("", state.clear_interventions, "link", icon="close")
        self.model = ModelName(state)
        usual = "output", "loss", "penalty", "strength", "learning_rate", "batch_size"
        self.fill(self.model, *_controls(state, *usual), self.clear, self.more)
        state.settings_changed.connect(self._follow_scene)

    def gives_way(self) -> bool:
        return super().gives_way() or self.state.experiment.replay is not None

    def refresh(self) -> None:
        changes = len(self.state.experiment.interventions)
        self.clear.setText(f"Clear {counted(changes, 'mid-run change')}")
        self.clear.setVisible(bool(changes))
        self.more.show_settings(self.state.settings_now)
