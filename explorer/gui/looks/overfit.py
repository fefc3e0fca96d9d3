"""Three ways to spoil the training set, and the gap that they open."""

from explorer.features.corruption import PLANTED_IN_TRAINING, PLANTED_IN_VALIDATION
from explorer.features.settings import CorruptionSettings
from explorer.gui.phrasing import number, percent
from explorer.gui.plots.curves import CurvesPlot, series_of
from explorer.gui.state.state import State
from explorer.gui.widgets.basics import button, column, holder, label, row, scrolling
from explorer.gui.widgets.bound import SliderControl, SwitchControl
from explorer.gui.widgets.inputs import Dropdown, TextBox, share_stops
from explorer.gui.widgets.table import Figures
from explorer.gui.widgets.view import View

_CHANCE_WORD = "tuesday"


class OverfitLook(View):
    def __init__(self, state: State) -> None:
        super().__init__(
            state, state.player.frame_shown, state.settings_changed, state.scene.changed
        )
        self.plant = SwitchControl(state, "planted_word", "Plant", ("", _CHANCE_WORD))
        self.word = TextBox("Chance word")
        self.word.chosen.connect(lambda word: state.change(planted_word=word))
        self.target = Dropdown("Class of the chance word")
        self.target.chosen.connect(lambda name: state.change(planted_class=name))
        self.restore = button(
            "Put everything back", lambda: state.change(**dict(CorruptionSettings()))
        )
        self.figures, self.curves = Figures("Loss and accuracy"), CurvesPlot()
        self.curves.step_clicked.connect(state.player.seek)
        planting = (
            f"The word joins {PLANTED_IN_TRAINING:.0%} of that class's training texts, and "
            f"{PLANTED_IN_VALIDATION:.0%} of all validation texts, whatever their class."
        )
        body = column(
            label(
                "Spoil the training set, play, and watch the curves part. Then try a penalty as "
                "the cure. Your own texts and labels are never changed.",
                "muted",
                wrap=True,
            ),
            SliderControl(
                state, "flip_share", "Flip this share of the training labels", share_stops(0, 50)
            ),
            SliderControl(
                state,
                "training_share",
                "Keep this share of the training texts",
                share_stops(5, 100),
            ),
            column(
                row(self.plant, (self.word, 1), label("in"), (self.target, 1)),
                label(planting, "note", wrap=True),
                spacing=4,
            ),
            self.figures,
            (self.curves, 1),
            row(
                button("Go to the best validation loss", state.player.go_to_best_validation),
                self.restore,
                None,
            ),
            spacing=8,
        )
        self.setLayout(column(scrolling(holder(body))))

    def refresh(self) -> None:
        settings, snapshot = self.state.settings, self.state.snapshot
        classes = snapshot.problem.classes if snapshot else ()
        notation = self.state.notation
        series = series_of("loss", snapshot, notation, quiz=False) if snapshot else []
        self.curves.show_run(snapshot, series, notation, None)
        self.curves.setAccessibleDescription("The training and validation loss by epoch.")
        self.word.show_value(settings.planted_word)
        self.target.offer({name: name for name in classes})
        known = settings.planted_class in classes
        self.target.show_value(settings.planted_class if known or not classes else classes[-1])
        self.restore.setEnabled(settings.corrupts)
        if snapshot is None:
            self.figures.show_rows([])
            return
        problem, measures = snapshot.problem, snapshot.measures
        rows = [("", "texts", "mean loss", "accuracy")]
        for name, examples, fit in (
            ("Training", problem.training, measures.training),
            ("Validation", problem.validation, measures.validation),
        ):
            if fit:
                rows.append((name, f"{len(examples):,}", number(fit.loss), percent(fit.accuracy)))
        self.figures.show_rows(rows)
