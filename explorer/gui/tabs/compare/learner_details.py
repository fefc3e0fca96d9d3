"""One learner's details: how it finds its line, its own control, and its weights or its product."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtWidgets import QWidget

from explorer.engine.network import Classifier
from explorer.explain.comparison.landmarks import ModelMap
from explorer.explain.comparison.pins import Outcome
from explorer.explain.comparison.rows import ComparedRow
from explorer.explain.notation import Notation
from explorer.explain.prediction.naive_bayes import bayes_product
from explorer.gui.plots.map.plot import MOST_RINGS
from explorer.gui.state import pinning
from explorer.gui.state.state import State
from explorer.gui.theme.marks import Mark, sign_colours
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import column, label
from explorer.gui.widgets.bound import Control, SliderControl
from explorer.gui.widgets.inputs import round_stops
from explorer.gui.widgets.painted import Readout
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.table import TableLine, Tally
from explorer.learners.bayes import Bayes
from explorer.learners.groups import group_names
from explorer.learners.learner import Learner
from explorer.wording import brief, counted, fraction, from_log, number, one_line, percent, term


class RowSlider(SliderControl):
    """It sets the value of the row whose details are open."""

    def __init__(self, state: State, setting: str, title: str, stops: Sequence[float]) -> None:
        super().__init__(state, setting, title, stops)
        # The slider goes between the title and the box, to save a line.
        self.rows.removeWidget(self.slider)
        line = self.rows.itemAt(0).layout()  # type: ignore[union-attr]
        line.insertWidget(1, self.slider, 100)  # type: ignore[union-attr]
        state.pins_changed.connect(self.invalidate)
        state.scene.changed.connect(self.invalidate)

    @property
    def value(self) -> Any:
        pin = self.state.pins.get(self.state.scene.choices.compare_details or "")
        return getattr(pin.settings, self.setting) if pin else super().value

    def choose(self, value: Any) -> None:
        key = self.state.scene.choices.compare_details or ""
        if key not in self.state.pins:
            return super().choose(value)
        with self.state.complaining():
            settings = self.state.pins[key].settings.changed(**{self.setting: value})
            pinning.revise(self.state, key, settings=settings, accuracy=None)
        return self.invalidate()


ROW_CONTROLS: dict[str, Callable[[State], Control]] = {
    "add_k": lambda state: RowSlider(
        state, "add_k", "Add-k smoothing", [0, *round_stops(0.001, 100)]
    ),
    "strength": lambda state: RowSlider(
        state, "strength", "Penalty strength λ", round_stops(1e-6, 1)
    ),
}


class LearnerDetails(QWidget):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__()
        self.state = state
        self.controls = {name: make(state) for name, make in ROW_CONTROLS.items()}
        self.idea, self.finding = label("", "muted", wrap=True), label(wrap=True)
        self.text, self.tally = Readout(bold=True), Tally("The learner's calculation")
        self.row: int | None = None
        """The text whose product is shown."""
        self._shown: object = None
        top = *self.controls.values(), style.off_slide(self.idea)
        self.setLayout(column(*top, self.finding, self.text, (self.tally, 1), spacing=4))

    def show_row(
        self,
        chosen: ComparedRow | None,
        result: ModelMap | None,
        logistic: Outcome | None,
    ) -> None:
        if chosen is None or chosen.candidate is None:
            return
        learner, settings = chosen.candidate.learner, chosen.candidate.experiment.settings
        for name, control in self.controls.items():
            control.setVisible(name in learner.settings_used(settings) and not learner.has_steps)
        shown = learner, result, logistic, self.state.selected_row, self.state.notation
        if shown == self._shown:
            return
        self._shown = shown
        self.idea.setText(_idea(learner, self.state.notation))
        self.text.setVisible(result is not None and learner.generative)
        if result is None or chosen.outcome is None:
            self.finding.setText("")
            self.tally.show_sum(TableLine(""), [])
        elif isinstance(bayes := result.trained.model, Bayes):
            self._show_product(result, bayes, logistic.trained.model if logistic else None)
        else:
            self.finding.setText(" ".join(filter(None, _findings(result, chosen.outcome))))
            none = "Every weight is 0."
            if result.drawn.network:
                none = "In a network, each word has one weight per hidden unit."
            self.tally.show_sum(
                TableLine("Largest weights", ("weight",)),
                _weight_lines(result) or [TableLine(none)],
            )

    def _show_product(self, result: ModelMap, bayes: Bayes, rival: Classifier | None) -> None:
        t, drawn = theme(), result.drawn
        account = bayes_product(drawn, bayes, self.state.selected_row, rival)
        groups, names, self.row = account.groups, group_names(drawn.problem), account.row
        self.text.show_text(f"Text d = “{one_line(drawn.dataset.corpus.texts[account.row])}”")

        priors = (fraction(bayes.sizes[g], len(drawn.problem.training)) for g in groups)
        terms, unseen = [TableLine("Prior P(c)", tuple(priors))], []
        for feature, value in zip(account.features, account.values, strict=True):
            word, counts = drawn.problem.features[feature], bayes.counts[feature]
            cells = tuple(fraction(counts[g] + bayes.add_k, bayes.totals[g]) for g in groups)
            lacking = [(word, names[g]) for g in groups if counts[g] == 0]
            power = "" if value == 1 else f" ^ {brief(value, 3)}"
            terms.append(
                TableLine(f"× P({word} | c){power}", cells, float(bool(lacking)), t.danger)
            )
            unseen += lacking
        if account.log_absent is not None:
            missing = counted(len(bayes.counts) - len(account.features), "absent word")
            terms.append(
                TableLine(f"× Π (1 − P), {missing}", tuple(map(from_log, account.log_absent)))
            )
        posterior, direct = account.posterior, account.discriminative
        totals = [
            TableLine("Product: P(c, d)", tuple(map(from_log, account.log_joint)), strong=True),
            TableLine(
                "Normalised: P(c | d)",
                ("0/0",) * len(groups) if posterior is None else tuple(map(number, posterior)),
            ),
        ]
        if direct is not None:
            totals.append(TableLine("Logistic regression: P(c | d)", tuple(map(number, direct))))
        classes = len(drawn.problem.classes)
        some = len(groups) < classes and not drawn.problem.multi_label
        heading = f"Top {len(groups)} of {classes} classes" if some else "Class c"
        self.tally.show_sum(TableLine(heading, tuple(names[g] for g in groups)), terms, totals)
        self.finding.setText(_zero_count(result, bayes, unseen))


def _idea(learner: Learner, notation: Notation) -> str:
    if learner.generative:
        return learner.idea  # To naive Bayes, w is a word.
    idea = learner.idea
    return notation.plain(
        re.sub(r"\bmean(?= ½| cross| hinge)", "summed", idea) if notation.summed else idea
    )


def _zero_count(result: ModelMap, bayes: Bayes, unseen: list[tuple[str, str]]) -> str:
    text = "Each word below was seen in every class shown. Unknown words are skipped."
    if unseen:
        word, name = (one_line(text, 24) for text in unseen[0])
        if bayes.add_k:
            text = (
                f"“{word}” was never seen in “{name}”. Without smoothing (k = 0), that "
                "class would get probability 0."
            )
        else:
            text = f"“{word}” was never seen in “{name}”, so that class gets probability 0."
    if result.impossible:
        texts = counted(result.impossible, "validation text")
        return f"{text} For {texts}, every class gets probability 0."
    return text


def _findings(result: ModelMap, outcome: Outcome) -> list[str]:
    found = [f"The training accuracy is {percent(outcome.training.accuracy)}."]
    if result.margin is not None and result.margin > 0:
        found.append(f"The nearest training text is {number(result.margin)} from the boundary.")
    found.append(result.trained.solution.remark)
    if result.support is not None:
        texts, many = len(result.drawn.problem.training), len(result.support) > MOST_RINGS
        found.append(f"The support vectors are {len(result.support):,} of the {texts:,} texts.")
        if many:
            found.append("There are too many to mark on the map.")
        if result.other_lines is not None:
            found.append("The thin lines are other boundaries that separate the training set.")
        elif outcome.training.accuracy < 1:
            found.append(
                "The margin is soft: at this penalty strength, some training texts are "
                "allowed to be on the wrong side."
            )
    if result.centroids is not None and result.drawn.picture.shape == "axis":
        found.append(
            "The boundary is at a right angle to the line between the centroids. It "
            "may not look so here, because the two axes have different scales."
        )
    return found


def _weight_lines(result: ModelMap) -> list[TableLine]:
    drawn, lines = result.drawn, []
    weights = [float(drawn.weights[place]) for place in result.strongest]
    top = max(map(abs, weights), default=0.0)
    for (feature, scored), weight in zip(result.strongest, weights, strict=True):
        name, styles = drawn.problem.features[feature], drawn.dataset.styles
        owner = styles[scored] if len(drawn.bias) == len(styles) else styles[weight > 0]
        colour = sign_colours(drawn, scored)[weight > 0]
        # Anything smaller is what the search left of a weight of 0.
        if abs(weight) > 1e-5 * top:
            title = f"{name} (favours “{owner.name}”)"
            lines.append(TableLine(title, (term(weight),), abs(weight) / top, colour, Mark(owner)))
    return lines
