"""One learner's details: how it finds its line, its own control, and its weights or its product."""

from collections.abc import Mapping

from PySide6.QtWidgets import QWidget

from explorer.explain.comparison.learners import Result
from explorer.explain.notation import Notation
from explorer.explain.prediction.naive_bayes import account_for
from explorer.gui.phrasing import brief, counted, from_log, number, one_line, percent, term
from explorer.gui.plots.map.plot import MOST_RINGS
from explorer.gui.state.state import State
from explorer.gui.theme.marks import Mark, sign_colours
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, column, label, off_slide, row
from explorer.gui.widgets.bound import SliderControl
from explorer.gui.widgets.inputs import Dropdown, round_stops
from explorer.gui.widgets.model_words import learner_title
from explorer.gui.widgets.painted import Readout
from explorer.gui.widgets.scaled_control import ScaledControl
from explorer.gui.widgets.table import Line, Tally
from explorer.learners.bayes import Bayes
from explorer.learners.catalogue import LEARNERS
from explorer.learners.groups import group_names
from explorer.learners.settings import LearnerName

_IDEAS: dict[LearnerName, str] = {
    "sgd": "The run as it stands at this step. The margin is the distance from the boundary to the "
    "nearest training text, or minus that to the furthest one on the wrong side.",
    "centroid": "A text goes to the class whose mean text μ is nearest, so the boundary is "
    "equidistant from the centroids.\nFor two classes, w = μ₂ − μ₁ and b = (‖μ₁‖² − ‖μ₂‖²)/2.",
    "naive-bayes": "P(c, d) = P(c) · Π P(w | c) over the words of d that are in the vocabulary, "
    "with P(w | c) = (count + k) / (N + kV).",
    "bernoulli-bayes": "As naive Bayes, but it asks of every word in the vocabulary whether d has "
    "it, with P(w | c) = (texts with w + k) / (texts + 2k).",
    "perceptron": "Takes a text at a time, and moves by the whole text when it is wrong or tied "
    "(η = 1, no penalty). It stops at the first line that separates, however narrowly.",
    "least-squares": "The scores nearest to y = ±1: the least mean ½(z − y)² + λ·ΣW², solved "
    "exactly. A text far on the right side costs as much as a wrong one.",
    "logistic": "The lowest point of mean cross-entropy + λ·ΣW², which SGD only nears. It models "
    "P(c | d) directly, and every text pulls on the line.",
    "max-margin": "The lowest point of mean hinge loss + λ·ΣW². Only the support vectors, on or "
    "inside a lead of 1, hold the line.",
}
TITLES: dict[LearnerName, str] = {name: learner_title(name) for name in _IDEAS}


def learner_shown(state: State) -> LearnerName:
    """The one that was last clicked, or else the one in use."""
    return state.scene.choices.learners_shown or state.settings.learner


class Details(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.which = Dropdown(
            "Learner", TITLES, then=lambda name: state.scene.set(learners_shown=name)
        )
        tip = "Make it the model that Evaluate judges and saves, and that predicts"
        self.use = button("Use this model", self._use, tip=tip)
        self.controls: dict[str, SliderControl | ScaledControl] = {
            "add_k": SliderControl(state, "add_k", "Add k", [0, *round_stops(0.001, 100)]),
            "strength": ScaledControl(state, "strength", "Strength λ", (1e-6, 1)),
        }
        for control in self.controls.values():
            control.rows.removeWidget(control.slider)
            line = control.rows.itemAt(0).layout()  # type: ignore[union-attr]
            line.insertWidget(1, control.slider, 100)  # type: ignore[union-attr]
        self.idea, self.finding = label("", "muted", wrap=True), label(wrap=True)
        self.text, self.tally = Readout(bold=True), Tally("The learner's working")
        self.row: int | None = None
        """The text whose product is shown."""
        self._shown: object = None
        top = column(off_slide(row(self.which, None, self.use)), *self.controls.values(), spacing=4)
        self.setLayout(
            column(top, off_slide(self.idea), self.finding, self.text, (self.tally, 1), spacing=4)
        )

    def _use(self) -> None:
        self.state.change(learner=learner_shown(self.state))

    def show_results(self, results: Mapping[LearnerName, Result | str]) -> None:
        name = learner_shown(self.state)
        in_use = name == self.state.settings.learner
        self.use.setText("In use" if in_use else "Use this model")
        self.use.setEnabled(not in_use)
        result, logistic = results.get(name), results.get("logistic")
        used = LEARNERS[name].settings if name in LEARNERS else ()
        self.controls["add_k"].setVisible("add_k" in used)
        # These learners always have an L2 penalty, so λ needs a control even if the run has none.
        no_penalty = self.state.settings_now.penalty == "none"
        self.controls["strength"].setVisible("strength" in used and no_penalty)
        shown = name, result, logistic, self.state.selected_row, self.state.notation
        if shown == self._shown:
            return
        self._shown = shown
        self.which.show_value(name)
        self.idea.setText(_idea(name, self.state.notation))
        self.text.setVisible(isinstance(result, Result) and name.endswith("bayes"))
        if not isinstance(result, Result):
            self.finding.setText(result or "Not fitted yet.")
            self.tally.show_sum(Line(""), [])
        elif isinstance(result.fitted, Bayes):
            self._show_product(result, result.fitted, logistic)
        else:
            self.finding.setText(" ".join(filter(None, _findings(result))))
            lines = _weight_lines(result) or [Line("Every weight is 0.")]
            self.tally.show_sum(Line("Largest weights", ("weight",)), lines)

    def _show_product(self, result: Result, bayes: Bayes, logistic: Result | str | None) -> None:
        t, drawn = theme(), result.drawn
        rival = logistic.fitted if isinstance(logistic, Result) else None
        account = account_for(drawn, bayes, self.state.selected_row, rival)
        groups, names, self.row = account.groups, group_names(drawn.problem), account.row
        self.text.show_text(f"d = “{one_line(drawn.dataset.corpus.texts[account.row])}”")

        priors = (f"{bayes.sizes[g]:.0f}/{len(drawn.problem.training)}" for g in groups)
        terms, unseen = [Line("Prior P(c)", tuple(priors))], []
        for feature, value in zip(account.features, account.values, strict=True):
            word, counts = drawn.problem.features[feature], bayes.counts[feature]
            cells = tuple(
                f"{brief(counts[g] + bayes.add_k, 5)}/{brief(bayes.totals[g], 6)}" for g in groups
            )
            lacking = [(word, names[g]) for g in groups if counts[g] == 0]
            power = "" if value == 1 else f" ^ {brief(value, 3)}"
            terms.append(Line(f"× P({word} | c){power}", cells, float(bool(lacking)), t.danger))
            unseen += lacking
        if account.log_absent is not None:
            missing = counted(len(bayes.counts) - len(account.features), "missing word")
            terms.append(Line(f"× Π (1 − P), {missing}", tuple(map(from_log, account.log_absent))))
        posterior, direct = account.posterior, account.discriminative
        totals = [
            Line("Generative P(c, d)", tuple(map(from_log, account.log_joint)), strong=True),
            Line(
                "÷ sum = P(c | d)",
                ("0/0",) * len(groups) if posterior is None else tuple(map(number, posterior)),
            ),
        ]
        if direct is not None:
            totals.append(Line("Logistic P(c | d)", tuple(map(number, direct))))
        classes = len(drawn.problem.classes)
        some = len(groups) < classes and not drawn.problem.multi_label
        heading = f"{len(groups)} likeliest of {classes}" if some else "Class c"
        self.tally.show_sum(Line(heading, tuple(names[g] for g in groups)), terms, totals)
        self.finding.setText(_zero_count(result, bayes, unseen))


def _idea(name: LearnerName, notation: Notation) -> str:
    idea = _IDEAS[name]
    if name in ("least-squares", "logistic", "max-margin") and notation.summed:
        idea = idea.replace(" mean ", " summed ")
    # To naive Bayes, w is a word.
    return idea if name.endswith("bayes") else notation.plain(idea)


def _zero_count(result: Result, bayes: Bayes, unseen: list[tuple[str, str]]) -> str:
    told = "No word of this text has a count of 0 here."
    if unseen:
        word, name = (one_line(text, 24) for text in unseen[0])
        then = "at k = 0 that would rule it out" if bayes.add_k else "that one 0 rules it out"
        told = f"“{word}” was never seen in “{name}”: {then}."
    if result.impossible:
        told += f" Every class gets 0 for {counted(result.impossible, 'validation text')}."
    return told


def _findings(result: Result) -> list[str]:
    found = [f"Training accuracy: {percent(result.training.accuracy)}.", result.fitted.remark]
    if result.support is not None:
        texts, many = len(result.drawn.problem.training), len(result.support) > MOST_RINGS
        found.append(
            f"Support vectors: {len(result.support):,} of {texts:,} texts"
            f"{', too many to ring' if many else ''}."
        )
        if result.other_lines is not None:
            found.append("The thin lines separate the training texts too.")
        elif result.training.accuracy < 1:
            found.append("The margin is soft: at this strength it gives up on some texts.")
    if result.centroids is not None and result.drawn.picture.shape == "axis":
        found.append("The axes differ in scale: overlay on two axes to see the right angle.")
    return found


def _weight_lines(result: Result) -> list[Line]:
    drawn, lines = result.drawn, []
    weights = [float(result.fitted.weights[place]) for place in result.strongest]
    top = max(map(abs, weights), default=0.0)
    for (feature, scored), weight in zip(result.strongest, weights, strict=True):
        name, styles = drawn.problem.features[feature], drawn.dataset.styles
        owner = styles[scored] if len(drawn.bias) == len(styles) else styles[weight > 0]
        colour = sign_colours(drawn, scored)[weight > 0]
        # Anything smaller is what the search left of a weight of 0.
        if abs(weight) > 1e-5 * top:
            title = f"{name} · {owner.name}"
            lines.append(Line(title, (term(weight),), abs(weight) / top, colour, Mark(owner)))
    return lines
