"""The objective, or the loss and the penalty apart, over two weights of the user's choice."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics, QShowEvent
from shiboken6 import isValid

from explorer.arrays import Floats
from explorer.explain.hints import hint
from explorer.explain.surface.figure import EVERY_STEP_UNTIL, AxisChoice, Figure, FigureCache
from explorer.explain.weights.choosing import BIAS
from explorer.gui.looks.opening import linear_run
from explorer.gui.looks.source import LookSource
from explorer.gui.looks.surface.plot import MOST_ARROWS, SHAPES, SurfacePlot, legend_of
from explorer.gui.phrasing import as_tooltip
from explorer.gui.state.state import State
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import column, holder, label, row
from explorer.gui.widgets.inputs import Choices, Dropdown
from explorer.gui.widgets.legend import Legend
from explorer.gui.widgets.painted import Readout
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.view import View
from explorer.gui.widgets.word_box import WordBox
from explorer.wording import brief, number, one_line

_SIDES = ("horizontal", "vertical")
_FIGURES = {
    "descent": "Gradient descent",
    "lasso": "Loss and penalty",
    "race": "Compare optimisers",
}


class SurfaceSource(LookSource):
    """Both axes have the same scale, so each shape of plot needs a figure of its own."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.plots: list[SurfacePlot] = []
        self.figures: dict[float, Figure | None] = {}
        """By the plot's aspect ratio."""
        self._cache = FigureCache()

    def update(self) -> None:
        self.clear()
        snapshot, _ = linear_run(self.state)
        if snapshot is None:
            return
        choices = self.state.scene.choices
        across = AxisChoice(choices.surface_across, choices.surface_across_class)
        up = AxisChoice(choices.surface_up, choices.surface_up_class)
        self.plots = [*filter(isValid, self.plots)]
        for aspect in {plot.aspect for plot in self.plots if plot.isVisible()}:
            key = snapshot, (across, up), aspect, choices.surface_figure
            self.figures[aspect] = self.newest(str(aspect), key, partial(self._cache.figure, *key))

    def clear(self) -> None:
        self.figures = {}


class SurfaceLook(View):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state)
        self.source = SurfaceSource.shown_in(self)
        self._notation = state.notation
        self._named: list[list[str | None]] = []
        self.plot, self.legend = SurfacePlot(), Legend()
        self.values, self.lowest = Readout(), Readout()
        self.meaning = label("", "note", wrap=True)
        # A caption that took another line in mid-run would resize the picture.
        self.meaning.setFixedHeight(4 * QFontMetrics(theme().font("small")).lineSpacing() + 2)
        self.meaning.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.which = Choices(_FIGURES, lambda value: state.scene.set(surface_figure=value))
        self.words = [WordBox(state, f"Word on the {side} axis") for side in _SIDES]
        self.classes = [Dropdown(f"Class on the {side} axis") for side in _SIDES]
        pickers = row(spacing=6)
        for place, (box, classes) in enumerate(zip(self.words, self.classes, strict=True)):
            box.named.connect(partial(self._choose, place, 0))
            classes.chosen.connect(partial(self._choose, place, 1))
            classes.setMaximumWidth(theme().px(120))
            pickers.addLayout(row(label(_SIDES[place].title()), (box, 1), classes, spacing=4), 1)
        self._above = holder(column(row(self.which, None), pickers, spacing=6))
        self._below = holder(
            column(self.legend, self.values, self.lowest, style.off_slide(self.meaning), spacing=3)
        )
        self.setLayout(column(style.off_slide(self._above), (self.plot, 1), self._below, spacing=6))
        self.source.plots.append(self.plot)
        self.plot.view.sigResized.connect(self.source.invalidate)

    def showEvent(self, event: QShowEvent) -> None:
        """A source that is already at work for another plot may lack this one's shape."""
        super().showEvent(event)
        self.source.invalidate()

    def refresh(self) -> None:
        state, stopped = self.state, self.source.stopped
        snapshot, why_not = linear_run(state)
        self._above.setVisible(snapshot is not None)
        self._below.setVisible(snapshot is not None)
        if snapshot is None:
            self.plot.figure = None
            self.plot.show_message(why_not)
            return
        self.which.show_value(state.scene.choices.surface_figure)
        self.plot.show_message(f"{stopped} Take a step to try again." if stopped else "")
        figure = self.source.figures.get(self.plot.aspect)
        if figure and (figure is not self.plot.figure or state.notation != self._notation):
            self._notation = state.notation
            self._show(figure)

    def _show(self, figure: Figure) -> None:
        self.plot.figure = figure
        problem, titles = figure.snapshot.problem, []
        names = _names(figure)
        self._named = [[*each] for each in names]
        for (name, scored), box, classes in zip(names, self.words, self.classes, strict=True):
            box.show_value(name)
            classes.offer({each: each for each in problem.columns})
            classes.show_value(scored)
            classes.setVisible(len(problem.columns) > 1)
            title = "bias" if name == BIAS else f"weight of “{one_line(name, 24)}”"
            titles.append(f"{title} for {scored}" if len(problem.columns) > 1 else title)
        self.plot.name_axes(*titles)
        self.plot.show_bounds(figure.levels.bounds)
        self.plot.redraw()
        self.legend.show_entries(legend_of(figure))
        scale = self.state.notation.scale
        for readout, sentence in ((self.values, _current_value), (self.lowest, _lowest_value)):
            readout.show_text(sentence(figure, scale, 4))
            readout.setToolTip(as_tooltip(sentence(figure, scale, 10)))
        if figure.lasso:
            caption = _lasso_caption(figure)
        elif figure.race:
            caption = _race_caption(figure)
        else:
            caption = _descent_caption(figure)
        self.meaning.setText(f"{_surface_caption(figure)} {caption}")
        self.plot.setAccessibleDescription(
            f"{' and '.join(titles)}. {self.values.text} {self.lowest.text} {self.meaning.text()}"
        )

    def _choose(self, place: int, part: int, value: str | None) -> None:
        """Change an axis's feature (part 0) or class (part 1), and keep the rest as it is shown."""
        if not (shown := self._named):
            return
        wanted = self._named = [[*each] for each in shown]
        wanted[place][part] = value
        if wanted[0] == wanted[1]:
            wanted[1 - place] = [*shown[place]]
        self.source.jobs.clear()
        self.state.scene.set(
            surface_across=wanted[0][0],
            surface_across_class=wanted[0][1],
            surface_up=wanted[1][0],
            surface_up_class=wanted[1][1],
        )
        self.source.invalidate()


def _names(figure: Figure) -> list[tuple[str, str]]:
    problem = figure.snapshot.problem
    return [
        (BIAS if feature is None else problem.features[feature], problem.columns[scored])
        for feature, scored in figure.axes
    ]


def _at(point: Floats) -> str:
    return f"({number(point[0], 2)}, {number(point[1], 2)})"


def _height_name(figure: Figure, scale: int) -> str:
    name = "loss" if figure.lasso else "objective"
    return f"summed {name}" if scale > 1 else name


def _current_value(figure: Figure, scale: int, digits: int) -> str:
    measures, name = figure.snapshot.measures, _height_name(figure, scale)
    height = brief(scale * (measures.training.loss if figure.lasso else measures.objective), digits)
    return f"The {name} is now {height}, at {_at(figure.path[:, -1])}."


def _lowest_value(figure: Figure, scale: int, digits: int) -> str:
    levels = figure.levels
    if levels.minimum is None:
        return "There is no minimum nearby."
    if not figure.lasso:
        return f"Its minimum is {brief(scale * levels.lowest, digits)}, at {_at(levels.minimum)}."
    if not levels.touch:
        return ""
    return (
        f"It is {brief(scale * levels.touch.loss, digits)} at the optimum, {_at(levels.minimum)}."
    )


def _surface_caption(figure: Figure) -> str:
    snapshot = figure.snapshot
    if figure.lasso:
        height = "Stronger colour means a higher loss, not counting the penalty."
    else:
        height = "Stronger colour means a higher objective (the loss plus any penalty)."
    biases = snapshot.bias.size if snapshot.settings.bias else 0
    others = snapshot.weights.size + biases - 2
    if figure.whole and snapshot.settings.bias:
        return f"{height} This is the whole surface, with the best bias at each point."
    if others > 0:
        return f"{height} Everything else in the model is kept fixed."
    return f"{height} This is the whole surface, because the model has no other weights."


def _lasso_caption(figure: Figure) -> str:
    levels, settings = figure.levels, figure.snapshot.settings
    if any(axis.feature is None for axis in figure.axes):
        return "The bias has no penalty. " + hint("Choose two words to see the penalty's shape.")
    if settings.penalty == "none" or not settings.strength:
        return hint("Choose L1 or L2, with a strength above 0, to see the penalty's shape.")
    if levels.minimum is None:
        return "The penalty is too weak to give a minimum near these weights."
    shape, zeros = SHAPES[settings.penalty], int((levels.minimum == 0).sum())
    if zeros == 2:
        return f"The {shape} has shrunk to a point, because the best value of both weights is 0."
    if settings.penalty == "l2":
        return f"The {shape} has no corners, so it shrinks weights but rarely makes them exactly 0."
    if zeros:
        return f"The {shape} touches a line of equal loss at a corner, where one weight is 0."
    return (
        f"The {shape} touches a line of equal loss on a side, so neither weight is 0. A stronger "
        "penalty makes it smaller."
    )


def _race_caption(figure: Figure) -> str:
    rate = brief(figure.snapshot.settings.learning_rate)
    said = f"All four optimisers use the learning rate {rate} and the same batches."
    return said if figure.whole else f"{said} The fixed weights are those of the current model."


def _descent_caption(figure: Figure) -> str:
    said, settings = [], figure.snapshot.settings
    if settings.average:
        said.append("The path shows the averaged weights.")
    if figure.whole and settings.bias:
        said.append("The path and the arrows use the model's actual bias.")
    if figure.batches > 1:
        moving = figure.batch_gradients.shape[1]
        said.append(
            f"Of the {figure.batches:,} batches in an epoch, {moving:,} change at least one of "
            "these two weights."
        )
        if moving > MOST_ARROWS:
            said.append(f"Only {MOST_ARROWS} of these batches are drawn.")
    else:
        said.append("The arrow is a plain SGD step: the learning rate times −gradient.")
    if figure.snapshot.step > EVERY_STEP_UNTIL:
        said.append("The path skips some steps.")
    return " ".join(said)
