"""Play, step and rewind, the timeline and the speed; and where in the run the window is."""

import math
from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from explorer.corpus.corpus import Part
from explorer.engine.trainer import Stop
from explorer.experiment.assessment import assess
from explorer.experiment.snapshot import Snapshot
from explorer.experiment.uncertainty import interval, wilson
from explorer.explain.scores import headline, place_in_run, score_text
from explorer.gui.phrasing import key_name
from explorer.gui.state.job_cache import JobCache
from explorer.gui.state.state import State
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, column, holder, label, row
from explorer.gui.widgets.icons import icon
from explorer.gui.widgets.inputs import Slider, StopSlider, Value, ValueBox, whole_stops
from explorer.gui.widgets.model_words import INTERVAL_TIPS, interval_text, model_title
from explorer.gui.widgets.painted import RIGHT, Readout
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.view import View
from explorer.wording import counted
from explorer.work import Work


class Position(View):
    """Where the run is, for when the timeline is out of sight."""

    def __init__(self, state: State) -> None:
        super().__init__(state, state.player.frame_shown)
        self.words, self.accuracy = (
            Readout(),
            Readout("Validation accuracy 100.0%", bold=True, align=RIGHT),
        )
        self.baseline = Readout("baseline 100.0%", align=RIGHT)
        self.setLayout(row(self.words, self.accuracy, self.baseline, margin=(4, 2, 4, 0)))

    def refresh(self) -> None:
        snapshot = self.state.snapshot
        self.words.show_text(place_in_run(snapshot) if snapshot else "", theme().muted)
        self.baseline.show_text(_baseline(snapshot) if snapshot else "", theme().muted)
        self.accuracy.show_text(*_accuracy(snapshot) if snapshot else ("",))


def _accuracy(snapshot: Snapshot, whose: str = "Validation") -> tuple[str, str]:
    """The headline figure, with its colour."""
    return headline(
        snapshot, whose
    ), theme().accent if snapshot.measures.validation else theme().ink


def _with_interval(snapshot: Snapshot) -> Work[tuple[float, float] | None]:
    found = assess(snapshot.trained, Part.VALIDATION)
    return (yield from interval(found, snapshot.metric)) if found else None


def _baseline(snapshot: Snapshot) -> str:
    figures = snapshot.problem.baseline_figures
    return f"baseline {score_text(figures[snapshot.metric], snapshot.metric)}"


_BASELINE_TIP = "The baseline always predicts the most common label in the training set."
_LONG_PLACE = "step 00,000 of 000,000 (epoch 000)"
_GAP = 8
_FINEST = 1_000_000
"""The most places on the timeline: a slider counts in 32 bits, and a run may have more steps."""


class Timeline(Slider):
    def __init__(self) -> None:
        super().__init__("Timeline")
        self.mark: float | None = None
        """Where a trace's first wrong step is, as a share of the run."""

    def show_wrong_step(self, step: int | None, last_step: int) -> None:
        mark = min(1.0, step / last_step) if step else None
        if mark != self.mark:
            self.mark = mark
            self.setToolTip(f"The red mark is the first wrong step, {step:,}." if step else "")
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.mark is not None:
            t = theme()
            x = t.px(8) + self.mark * (self.width() - 2 * t.px(8))
            with QPainter(self) as painter:
                line = QRectF(x - t.px(3) / 2, 0, t.px(3), self.height())
                painter.fillRect(line, QColor(t.danger))


class Transport(View):
    turn = 3

    def __init__(self, state: State, style: PanelStyle) -> None:
        player = state.player
        super().__init__(state, player.frame_shown, player.changed, state.settings_changed)
        self.setProperty("role", "card")
        self.play = button(
            "Play", player.toggle, "primary", tip="Play or pause (Space)", icon="play"
        )
        self.play.setFixedWidth(theme().px(84 if style.compact else 92))
        self.moves = [
            button(
                "",
                action,
                "quiet",
                tip=tip,
                icon=name,
            )
            for name, action, tip in (
                ("rewind", player.rewind, f"Rewind to the start ({key_name('Home')})"),
                ("back", player.step_back, "Go back one step (←)"),
                ("forward", player.step_forward, "Take one step (→)"),
                (
                    "epoch",
                    player.step_epoch,
                    f"Go to the end of this epoch ({key_name('Shift+Right')})",
                ),
                ("end", player.go_to_end, f"Go to the end of the run ({key_name('End')})"),
            )
        ]
        jump = button(
            "Next mistake",
            player.go_to_next_mistake,
            "quiet",
            tip="Go to the next step in which the model gets its text wrong (M)",
            icon="flag",
        )
        self.moves.append(jump)
        self._jump = jump
        self._stop_told: Stop | None = None
        self.timeline = Timeline()
        self.timeline.moved.connect(self._scrub)
        place_sample = "step 00,000 of 00,000 (epoch 00)" if style.compact else _LONG_PLACE
        self.position = Readout(place_sample)
        self.speed = StopSlider("Speed", ["auto", *whole_stops(20_000), "max"])
        self.speed.setFixedWidth(theme().px(96))
        self.speed_box = ValueBox("Steps per second", 54)
        for control in (self.speed, self.speed_box):
            control.setToolTip(
                "The speed is in steps per second. “auto” shows the first steps slowly, "
                "and then speeds up."
            )
            control.chosen.connect(self._choose_speed)
        self.accuracy = Readout("Validation accuracy 100.0%", align=RIGHT, bold=True)
        self.interval = Readout("95% interval 0.000–0.000, baseline 0.000", "small", RIGHT)
        self.figures = holder(column(row(None, self.accuracy), row(None, self.interval), spacing=0))
        self.figures.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._jobs = JobCache(state.worker, f"interval {id(self)}", self.invalidate, quiet=True)
        self.in_use = Readout()
        back = button("Use this run", lambda: state.change(learner="sgd"), "link")
        self._other_model = holder(row((self.in_use, 1), back, margin=(10, 2, 4, 2)), "alert")
        self._other_model.hide()
        self._buttons = row(*self.moves[:2], self.play, *self.moves[2:], spacing=2)
        speed = holder(row(label("Speed", "muted"), self.speed, self.speed_box))
        self._optional = (
            (self.position, self.position.sizeHint().width()),
            (speed, speed.sizeHint().width() - self.speed.width() - theme().px(8)),
            (self.speed, self.speed.width()),
        )
        parts = self._buttons, (self.timeline, 1), self.position, speed, self.figures
        bar = row(*parts, spacing=_GAP)
        self.setLayout(column(self._other_model, bar, spacing=4, margin=(10, 6, 14, 6)))
        player.changed.connect(self._show_playing)
        self._show_playing()

    def refresh(self) -> None:
        snapshot = self.state.snapshot
        learner = self.state.settings.learner
        self._other_model.setVisible(learner != "sgd")
        self.in_use.show_text(
            f"The current model is “{model_title(self.state)}”, not this run of SGD. "
            "The Evaluate tab uses the current model."
        )
        for control in (self.timeline, *self.moves):
            control.setEnabled(snapshot is not None)
        if snapshot is None:
            self.timeline.show_position(0, 1)
            self.timeline.show_wrong_step(None, 1)
            self.position.show_text("")
            self.accuracy.show_text("")
            self.interval.show_text("")
            return
        plan, step = snapshot.plan, snapshot.step
        stop = snapshot.stop if snapshot.stop and snapshot.stop.step == step else None
        if stop and stop != self._stop_told and stop.diverged:
            self.state.complain(stop.reason)
        elif stop and stop != self._stop_told:
            self.state.tell(f"Training stopped at step {step:,}. {stop.reason}")
        self._stop_told = stop
        places = min(plan.last_step, _FINEST)
        self.timeline.show_position(self.state.player.step * places // plan.last_step, places)
        replay = snapshot.experiment.replay
        wrong_step = replay.result.first_wrong_step if replay else None
        self.timeline.show_wrong_step(wrong_step, plan.last_step)
        self.timeline.setPageStep(max(1, places // plan.settings.epochs))
        self.position.show_text(place_in_run(snapshot))
        self.accuracy.show_text(
            *_accuracy(snapshot, "Validation" if learner == "sgd" else "This run's")
        )
        if not self.figures.isHidden():
            self._show_interval(snapshot)

    def _show_interval(self, snapshot: Snapshot) -> None:
        metric, texts, ends = snapshot.metric, len(snapshot.problem.validation), None
        with self._jobs.asking():
            if metric == "accuracy" and (validation := snapshot.measures.validation):
                ends = wilson(validation.accuracy, texts)
            elif texts and not self.state.player.playing:
                ends = self._jobs.get(snapshot, partial(_with_interval, snapshot))
        if not texts:
            told, tip = f"no validation set, {_baseline(snapshot)}", _BASELINE_TIP
        else:
            within = f"95% interval {interval_text(ends, metric)}, " if ends else ""
            told = f"{within}{_baseline(snapshot)}"
            tip = (
                f"This is measured on {counted(texts, 'validation text')}. "
                f"{_BASELINE_TIP} {INTERVAL_TIPS[metric]}"
            )
        self.interval.show_text(told, theme().muted, tip)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A narrow bar leaves out the speed's slider, then the speed, then the position."""
        t, gap = theme(), theme().px(_GAP)
        for move, words in ((self.moves[3], "Epoch"), (self._jump, "Next mistake")):
            move.setText(words if self.width() > max(1200, t.px(1200)) else "")
        self._buttons.invalidate()
        figures = 0 if self.figures.isHidden() else self.figures.sizeHint().width() + gap
        room = self.width() - 24 - self._buttons.sizeHint().width() - gap - t.px(80) - figures
        for part, width in self._optional:
            room -= width + gap
            part.setVisible(room >= 0)

    def _show_playing(self) -> None:
        player = self.state.player
        self.play.setText("Pause" if player.playing else "Play")
        self.play.setIcon(icon("pause" if player.playing else "play", theme().on_accent))
        self.speed.show_value(player.speed)
        self.speed_box.show_value(player.speed)

    def _scrub(self, place: int) -> None:
        if snapshot := self.state.snapshot:
            self.state.player.seek(place * snapshot.plan.last_step // self.timeline.maximum())

    def _choose_speed(self, speed: Value) -> None:
        if speed == "auto" or speed == "max":
            self.state.player.set_speed("auto" if speed == "auto" else "max")
        elif not isinstance(speed, str) and 1 <= speed < math.inf:
            self.state.player.set_speed(speed)
        else:
            self.state.complain("The speed must be “auto”, “max”, or at least 1 step per second.")
            self._show_playing()
