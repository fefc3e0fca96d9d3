"""The choice of the texts to evaluate on, the seal on the test set, and the model's exports."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from explorer.corpus.corpus import Part
from explorer.experiment.model import Model
from explorer.experiment.training import Trained
from explorer.gui.phrasing import as_tooltip, naming_controls
from explorer.gui.state.state import State
from explorer.gui.tabs.evaluate.source import EvaluationSource
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, column, label, row
from explorer.gui.widgets.dialogs import Inputs, ask_where, ask_which
from explorer.gui.widgets.inputs import Choices
from explorer.gui.widgets.model_words import model_title
from explorer.gui.widgets.painted import Readout
from explorer.gui.widgets.view import View
from explorer.reading.options import NO_COLUMN, AmbiguousFile, ReadOptions, or_doubt
from explorer.wording import counted
from explorer.work import in_one_go

if TYPE_CHECKING:
    from explorer.reading.reading import Reading


_NO_TEST = (
    "There is no test set. To make one, set Test share under More on the Train tab. You can "
    "also open a test file together with your texts from the File menu."
)
_UNSEAL_TIP = (
    "The test set is sealed (hidden) so that it cannot influence your choices. Unseal it only "
    "once, after you have chosen all your settings. Training must be paused."
)


class PartBar(View):
    def __init__(self, state: State) -> None:
        super().__init__(state, state.player.changed)
        self.source = EvaluationSource.shown_in(self)
        self.setProperty("role", "card")
        self.name = label("", "title")
        shown = (Part.TRAINING, Part.VALIDATION, Part.TEST)
        self.parts = Choices(
            {part: part.name.capitalize() for part in shown}, self.source.choose_part
        )
        self.unseal = button("Unseal the test set", self._unseal, "link")
        self.times_unsealed = label(role="muted")
        self.times_unsealed.setToolTip("The number of times that you have unsealed the test set")
        self.about = Readout()
        self.exports = (
            button(
                "Predict a file…",
                self._predict,
                tip="Predict the class of each text in a file, and save the results as CSV.",
            ),
            button(
                "Save the model…",
                self._save_model,
                tip=("Save the model as a file that the command “sgd-explorer predict” can use."),
            ),
        )
        controls = row(self.name, self.parts, self.unseal, self.times_unsealed, None, *self.exports)
        self.setLayout(column(controls, self.about, spacing=2, margin=(10, 6, 10, 5)))

    def refresh(self) -> None:
        trained = self.source.trained
        self.name.setText(model_title(self.state))
        times = self.state.document.project.times_unsealed
        self.times_unsealed.setText(
            f"Unsealed {counted(times, 'time')}" if times else "Never unsealed"
        )
        # A lesson's page has other texts than the project, and unsealing those is not counted.
        has_test = bool(times or (trained and len(trained.problem.test)))
        self.times_unsealed.setVisible(has_test and not self.state.document.page)
        for control in (self.parts, self.unseal, *self.exports):
            control.setEnabled(trained is not None)
        if trained is None:
            self.parts.buttons[Part.TEST].hide()
            self.about.show_text("")
            return
        problem, part = trained.problem, self.source.part(trained)
        tests, sealed = len(problem.test), not self.state.unsealed
        self.parts.show_value(part)
        self.parts.buttons[Part.VALIDATION].setEnabled(len(problem.validation) > 0)
        self.parts.buttons[Part.TEST].setVisible(not sealed)
        self.unseal.setVisible(sealed)
        self.unseal.setEnabled(not (tests and self.state.player.playing))
        self.unseal.setText(f"Unseal {counted(tests, 'test text')}" if tests else "No test set?")
        self.unseal.setToolTip(as_tooltip(_UNSEAL_TIP if tests else _NO_TEST))
        self.about.show_text(*_about(trained, part))

    def _unseal(self) -> None:
        trained = self.source.trained
        if trained and len(trained.problem.test):
            self.state.unseal()
        else:
            self.state.tell(_NO_TEST)

    def _save_model(self) -> None:
        if not (chosen := self._model()):
            return
        model, when = chosen
        name = f"{self.state.corpus.name} model"
        if path := ask_where(self, "Save the model", name, {".json": "Model"}):
            saving = in_one_go(partial(model.save, path), "Saving the model")
            self.state.write(saving, f"Saved {when} as {path.name}.")

    def _predict(self) -> None:
        from explorer.export.predictions import read_texts

        if not (chosen := self._model()):
            return
        model, when = chosen
        if paths := ask_which(self, "Predict the texts of a file"):
            Inputs.of(self).add(paths)
            was_read = partial(self._was_read, model, when, paths)
            reading = or_doubt(read_texts(paths, ReadOptions()))
            self.state.worker.submit("read to predict", reading, was_read)

    def _model(self) -> tuple[Model, str] | None:
        """The model in use, and words that say which it is. None if it has no boundary."""
        self.state.player.pause()
        if trained := self.source.trained:
            with self.state.complaining():
                step = trained.solution.step
                which = f"“{trained.title}”" + ("" if step is None else f" at step {step:,}")
                return trained.standalone(), f"the model {which}"
        return None

    def _was_read(
        self, model: Model, when: str, paths: Sequence[Path], reading: "Reading | AmbiguousFile"
    ) -> None:
        from explorer.export.predictions import notes_on, write_predictions
        from explorer.gui.files.preview import PreviewDialog

        if isinstance(reading, AmbiguousFile):
            options = ReadOptions(label_column=NO_COLUMN)
            dialog = PreviewDialog(self, self.state, paths, options, (), str(reading))
            dialog.ask(partial(self._was_read, model, when, paths))
            return
        name = f"{paths[0].stem} predictions"
        path = ask_where(self, "Export the predictions", name, {".csv": "CSV"})
        if not path:
            return
        assert reading.rows is not None
        texts, notes = reading.rows.texts, tuple(map(naming_controls, notes_on(reading)))
        news = f"Wrote {counted(len(texts), 'prediction')} to {path.name}, using {when}."
        work = write_predictions(model, reading, path)
        self.state.write(work, news, notes)


def _about(trained: Trained, part: Part) -> tuple[str, str]:
    t = theme()
    if part == Part.TRAINING and not len(trained.problem.validation):
        return (
            "There is no validation set, so these scores are for the training set. "
            "Expect lower scores on new texts."
        ), t.danger
    if part == Part.TRAINING:
        return "The model learned from these texts, so expect lower scores on new texts.", t.danger
    if part == Part.TEST:
        return "Report these test scores, but do not use them to choose your settings.", t.accent
    if trained.learner.has_steps and trained.model.untrained:
        return "The model is not trained yet. Press Play, or go to the end of the run.", t.accent
    return "These scores are for the validation set, which the model never learns from.", t.muted
