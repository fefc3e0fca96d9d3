"""What the check found in the open trace. It takes the place of the training settings."""

from PySide6.QtWidgets import QDialog, QTextBrowser

from explorer.experiment.replay import TraceReplay
from explorer.gui.state.state import State
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, column, holder, label, row, scrolling
from explorer.gui.widgets.view import View
from explorer.tracing.sentences import CONVENTIONS
from explorer.wording import brief, counted, one_line

_LEAVE_TIP = (
    "Keep the texts, the features and the stated settings, and let the app train on them. "
    "You can then change the settings and save a project."
)


class TracePanel(View):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.setProperty("role", "card")
        self.setFixedWidth(theme().px(244))
        self.verdict = label("", "title", wrap=True)
        self.findings = label("", wrap=True)
        self.stated = label("", "note", wrap=True)
        self.go = button("Go to the first wrong step", self._go_to_wrong_step, "primary")
        self._dialog: QDialog | None = None
        self.report = QTextBrowser(self, openLinks=False)
        self.report.setAccessibleName("The report on your training loop")
        self.report.hide()
        body = column(
            label("Your training loop", "heading"),
            self.verdict,
            self.findings,
            self.go,
            button("Show the whole report", self._show_report),
            self.stated,
            None,
            button("Leave the trace", state.leave_trace, "link", tip=_LEAVE_TIP),
            spacing=10,
            margin=(9, 11, 9, 11),
        )
        self.setLayout(column(scrolling(holder(body)), margin=1))
        # The report follows a reload even while another tab is open.
        state.settings_changed.connect(self._show_trace)
        self._show_trace()

    def _show_trace(self) -> None:
        replay = self.state.experiment.replay
        if replay is None:
            if self._dialog:
                self._dialog.hide()
            return
        result = replay.result
        if result.first_wrong_step is None:
            self.verdict.setText("The check found no mistake.")
        else:
            self.verdict.setText(f"Step {result.first_wrong_step:,} is the first wrong step.")
        found = {
            "Mistakes": result.mistakes,
            "Differences that are correct": [CONVENTIONS[name] for name in result.conventions],
        }
        lists = ("\n• ".join([f"{kind}:", *names]) for kind, names in found.items() if names)
        self.findings.setText("\n\n".join(lists))
        self.findings.setVisible(any(found.values()))
        self.go.setVisible(0 < (result.first_wrong_step or 0) <= len(replay.batches))
        self.stated.setText(_about(replay))
        self.report.setHtml(result._repr_html_())

    def _go_to_wrong_step(self) -> None:
        replay = self.state.experiment.replay
        if replay and replay.result.first_wrong_step:
            self.state.player.seek(replay.result.first_wrong_step)
            self.state.scene.set(look="step", step_phase="update", step_table=None)

    def _show_report(self) -> None:
        if self._dialog is None:
            dialog = self._dialog = QDialog(self)
            dialog.setWindowTitle("The report on your training loop")
            close = row(None, button("Close", dialog.accept))
            dialog.setLayout(column((self.report, 1), close, margin=16))
            dialog.resize(theme().px(720), theme().px(460))
            self.report.show()
        self._dialog.show()
        self._dialog.activateWindow()


def _about(replay: TraceReplay) -> str:
    recording = replay.recording
    penalty = "no penalty"
    if recording.penalty != "none":
        penalty = f"an {recording.penalty.upper()} penalty of strength {brief(recording.strength)}"
    paragraphs = [
        f"The trace has {counted(len(recording.batches), 'step')}. It states the {recording.loss} "
        f"loss and {penalty}. The first learning rate is {brief(float(recording.rates[0]))}.",
        f"The map, the curves and the weights are yours, from {one_line(replay.path.name, 40)}. "
        "To change them, edit your code and save the trace again.",
    ]
    if len(recording.steps) < len(recording.batches):
        paragraphs.append(
            f"This long trace kept {len(recording.steps):,} of its steps. Between them, the "
            "window shows the last weights that were kept."
        )
    if len(replay.batches) < len(recording.batches):
        paragraphs.append(f"The window plays only the first {len(replay.batches):,} steps.")
    return "\n\n".join(paragraphs)
