"""The objective over two weights of the user's choice."""

from functools import partial

from explorer.arrays import Floats
from explorer.gui.closer.surface_plot import MOST_ARROWS, SurfacePlot, legend_of
from explorer.gui.phrasing import counted, number, one_line
from explorer.gui.state import State
from explorer.gui.theme import theme
from explorer.gui.widgets.asking import AskingView
from explorer.gui.widgets.basics import column, holder, label, row
from explorer.gui.widgets.inputs import Dropdown
from explorer.gui.widgets.legend import Legend
from explorer.gui.widgets.painted import Readout
from explorer.gui.widgets.word_box import WordBox
from explorer.insight.landscape import EVERY_STEP_UNTIL, Landscape, Surveyor, Wish
from explorer.insight.one_weight import BIAS

_SIDES = ("across", "up")


class SurfaceLook(AskingView):
    def __init__(self, state: State) -> None:
        super().__init__(state, "surface")
        self._surveyor = Surveyor()
        self._named: list[list[str | None]] = []
        self.plot, self.legend = SurfacePlot(), Legend()
        self.figures, self.held, self.fan = Readout(), Readout(size="small"), Readout(size="small")
        self.words = [WordBox(state, f"Weight {side}") for side in _SIDES]
        self.classes = [Dropdown(f"Class of the weight {side}") for side in _SIDES]
        pickers = row(spacing=6)
        for place, (box, classes) in enumerate(zip(self.words, self.classes, strict=True)):
            box.named.connect(partial(self._choose, place, 0))
            classes.chosen.connect(partial(self._choose, place, 1))
            classes.setMaximumWidth(theme().px(120))
            pickers.addLayout(row(label(_SIDES[place].title()), (box, 1), classes, spacing=4), 1)
        self._above = holder(pickers)
        self._below = holder(column(self.legend, self.figures, self.held, self.fan, spacing=3))
        self.setLayout(column(self._above, (self.plot, 1), self._below, spacing=6))
        self.plot.view.sigResized.connect(self._resized)

    def refresh(self) -> None:
        scene, snapshot = self.state.scene, self.state.snapshot
        self._above.setVisible(snapshot is not None)
        self._below.setVisible(snapshot is not None)
        if snapshot is None:
            self.plot.land = None
            self.plot.show_message(self.state.player.trouble)
            self.forget()
            return
        across, up = (
            Wish(scene.get(f"surface.{side}"), scene.get(f"surface.{side} class"))
            for side in _SIDES
        )
        box = self.plot.lens.box
        aspect = min(10.0, max(0.1, round(box.width() / box.height(), 2)))
        self.ask(
            (snapshot, across, up, aspect, self.state.notation),
            self._surveyor.survey(snapshot, (across, up), aspect),
        )
        self.plot.show_message(self.stopped and f"{self.stopped} Take a step to try again.")

    def take(self, answer: Landscape) -> None:
        land, problem = answer, answer.snapshot.problem
        self.plot.land, titles = land, []
        names = _names(land)
        self._named = [[*each] for each in names]
        for (name, scored), box, classes in zip(names, self.words, self.classes, strict=True):
            box.show_value(name)
            classes.offer({each: each for each in problem.columns})
            classes.show_value(scored)
            classes.setVisible(len(problem.columns) > 1)
            title = "bias" if name == BIAS else f"weight of “{one_line(name, 24)}”"
            titles.append(f"{title} for {scored}" if len(problem.columns) > 1 else title)
        self.plot.name_axes(*titles)
        self.plot.show_bounds(land.bounds)
        self.plot.redraw()
        self.legend.show_entries(legend_of(land))
        times = self.state.notation.scale
        height = number(times * land.snapshot.measures.objective, 4)
        name = "Summed objective" if times > 1 else "Objective"
        now = f"{name} {height} at {_at(land.path[:, -1])}"
        if land.minimum is None:
            self.figures.show_text(f"{now} · no minimum nearby")
        else:
            least = number(times * land.lowest, 4)
            self.figures.show_text(f"{now} · least {least} at {_at(land.minimum)}")
        self.held.show_text(_held(land), theme().muted)
        self.fan.show_text(_fan(land), theme().muted)
        self.plot.setAccessibleDescription(
            f"{' and '.join(titles)}. {self.figures.text}. {self.held.text} {self.fan.text}"
        )

    def _resized(self) -> None:
        self.invalidate()

    def _choose(self, place: int, part: int, value: str | None) -> None:
        """Change an axis's feature (part 0) or class (part 1), and keep the rest as it is shown."""
        if not (shown := self._named):
            return
        wanted = self._named = [[*each] for each in shown]
        wanted[place][part] = value
        if wanted[0] == wanted[1]:
            wanted[1 - place] = [*shown[place]]
        for side, (feature, scored) in zip(_SIDES, wanted, strict=True):
            self.state.scene.set(f"surface.{side}", feature)
            self.state.scene.set(f"surface.{side} class", scored)
        self.forget()
        self.invalidate()


def _names(land: Landscape) -> list[tuple[str, str]]:
    problem = land.snapshot.problem
    return [
        (BIAS if feature is None else problem.features[feature], problem.columns[scored])
        for feature, scored in land.axes
    ]


def _at(point: Floats) -> str:
    return f"({number(point[0], 2)}, {number(point[1], 2)})"


def _held(land: Landscape) -> str:
    snapshot = land.snapshot
    others = snapshot.weights.size + snapshot.bias.size - 2
    held = (
        f"A slice, with {counted(others, 'other weight')} held as now. More colour is higher."
        if others
        else "The whole surface: there is no other weight. More colour is higher."
    )
    return held + (" The path skips some steps." if snapshot.step > EVERY_STEP_UNTIL else "")


def _fan(land: Landscape) -> str:
    pulling = land.batch_gradients.shape[1]
    drawn = f"; {MOST_ARROWS} are drawn" if pulling > MOST_ARROWS else ""
    batches = counted(land.batches, "batch", "batches")
    return f"Arrows point downhill, to one scale. Pulling here: {pulling:,} of {batches}{drawn}."
