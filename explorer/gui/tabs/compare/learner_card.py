"""One row's own map, beside the details of how its model was found."""

from explorer.corpus.corpus import Part
from explorer.engine.settings import METRIC_NAMES
from explorer.explain.comparison.landmarks import ModelMap
from explorer.explain.comparison.pins import Outcome
from explorer.explain.scores import score_text
from explorer.gui.state import pinning
from explorer.gui.state.state import State
from explorer.gui.tabs.compare.learner_details import LearnerDetails
from explorer.gui.tabs.compare.learner_map import LearnerMap, landmark_entries
from explorer.gui.tabs.compare.source import ComparisonSource
from explorer.gui.theme.marks import Mark
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, column, holder, row
from explorer.gui.widgets.legend import Entry, Legend
from explorer.gui.widgets.painted import Readout
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.view import Card
from explorer.wording import number


class LearnerCard(Card):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, style)
        self.source = ComparisonSource.shown_in(self)
        self.map, self.legend = LearnerMap(), Legend()
        self.details = LearnerDetails(state, style)
        self.map.row_clicked.connect(state.select_row)
        self.headline, self.scores = Readout(bold=True), Readout()
        self.axes = button(
            "Train all models on only two features",
            self._switch_axes,
            "link",
            tip="When every model is trained on the same two numbers per text, all their "
            "decision boundaries can be drawn on one map.",
        )
        close = button(
            "", lambda: state.scene.set(compare_details=None), "quiet", tip="Close", icon="close"
        )
        self._map_side = holder(column((self.map, 1), self.legend, spacing=4))
        body = row((self._map_side, 1), (self.details, 1), spacing=14)
        slide = style.slide
        self.fill(
            "learner",
            "Map and details",
            [None if slide else (self.headline, 1), self.axes, close],
            *([self.headline, self.scores] if slide else []),
            (body, 1),
            on_slide="nothing",
        )
        self._on_axes = False

    def figure_name(self) -> str:
        return f"Map and details of {self.headline.text}"

    def refresh(self) -> None:
        source, slide = self.source, self.panel_style.slide
        chosen, drawn = source.chosen_row, source.maps.get(source.chosen)
        plane = drawn and drawn.trained.dataset.input_plane
        candidate = chosen and chosen.candidate
        self._on_axes = bool(candidate and candidate.experiment.settings.train_on_axes)
        self.axes.setText(
            "Train all models on the words"
            if self._on_axes
            else "Train all models on only two features"
        )
        boundaries = []
        if plane and not slide:
            for one in source.rows:
                other = None if one is chosen else source.maps.get(one.key)
                if other and other.shares_axes(plane) and other.drawn.picture.field:
                    boundaries.append((one.key, theme().colour(one.colour), other))
        key_entries = self.map.show_model(drawn, boundaries, chosen.refusal if chosen else "")
        self.map.select(self.state.selected_row)
        styles = drawn.trained.dataset.styles if drawn else ()
        classes = [Entry(Mark(style), style.name) for style in styles]
        if drawn and len(drawn.trained.dataset.rows_of(Part.VALIDATION)):
            classes.insert(0, Entry(Mark(None, hollow=True), "validation text"))
        self.legend.show_entries([*key_entries, *landmark_entries(drawn), *classes])
        if slide and chosen and chosen.outcome:
            self.headline.show_text(chosen.outcome.trained.title)
            self.scores.show_text(self._scores(chosen.outcome, drawn))
        else:
            self.headline.show_text(chosen.title if chosen else "")
            self.scores.show_text("")
        self.details.show_row(chosen, drawn, source.logistic)
        if slide and chosen and chosen.candidate:
            # A slide has room for naive Bayes's product, or for another learner's map.
            self._map_side.setVisible(not chosen.candidate.learner.generative)
            self.details.setVisible(chosen.candidate.learner.generative)

    def _scores(self, outcome: Outcome, drawn: ModelMap | None) -> str:
        """A slide has no table of results, so it gives these under the model's name."""
        found = outcome.validation or outcome.training
        metric = outcome.trained.problem.metric(self.state.settings.metric)
        part = "validation" if outcome.validation else "training"
        score = f"The {part} {METRIC_NAMES[metric]} is {score_text(found.by(metric), metric)}."
        has_map = not outcome.trained.learner.generative
        if has_map and drawn and drawn.margin is not None and drawn.margin > 0:
            return f"{score} The margin is {number(drawn.margin)}."
        return score

    def _switch_axes(self) -> None:
        pinning.change_every_row(self.state, train_on_axes=not self._on_axes)
