"""k-means, a step at a time. It needs no labels, and can supply some."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPointF, Qt

from explorer.arrays import Flags
from explorer.corpus.corpus import LabelClass
from explorer.explain.clustering import Clustering, ClusteringStep, adopt, cluster, squares_chart
from explorer.gui.phrasing import undo_hint
from explorer.gui.plots.chart_plot import ChartPlot
from explorer.gui.plots.points import MOST_MARKS
from explorer.gui.state.state import Notice, State
from explorer.gui.state.worker import CANCELLED
from explorer.gui.tabs.texts.cluster_map import ClusterMap, cluster_style
from explorer.gui.theme.marks import Mark
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, column, holder, label, row
from explorer.gui.widgets.bound import Control, NumberControl
from explorer.gui.widgets.painted import Readout
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.source import Source
from explorer.gui.widgets.table import TableLine, Tally
from explorer.gui.widgets.view import View, make_panel
from explorer.wording import counted, one_line, whole


def offer_labels(state: State, found: Clustering, step: ClusteringStep) -> None:
    corpus = state.corpus
    changed = corpus.texts != found.dataset.source.texts
    taken = 0 if changed else sum(corpus.labels[row] is not None for row in found.rows.tolist())
    if not taken:
        _adopt(state, found, step, replacing=False)
        return
    offers = [("Replace the labels", partial(_adopt, state, found, step, replacing=True))]
    if taken < len(found.rows):
        keep = partial(_adopt, state, found, step, replacing=False)
        offers.insert(0, ("Label only the unlabelled texts", keep))
    question = f"Adopting the clusters would replace the labels of {counted(taken, 'text')}."
    if len(found.rows) < len(corpus):
        question += " The sealed test texts would keep their labels."
    state.noticed.emit(Notice(question, "question", offers=tuple(offers)))


def _adopt(state: State, found: Clustering, step: ClusteringStep, *, replacing: bool) -> None:
    before = state.corpus.labels
    if state.edit(partial(adopt, found=found, step=step, replacing=replacing)):
        count = sum(old != new for old, new in zip(before, state.corpus.labels, strict=True))
        state.tell(f"Used the clusters to label {counted(count, 'text')}. {undo_hint()}")


_MOST_CLASSES = 3
_NEXT = ("Next: assign the texts", "Next: move the centres")
CONTROLS: dict[str, Callable[[State], Control]] = {
    "clusters": lambda state: NumberControl(state, "clusters", "Clusters"),
    "cluster_seed": lambda state: NumberControl(state, "cluster_seed", "Random start number"),
}


class ClusteringSource(Source):
    def __init__(self, state: State) -> None:
        super().__init__(state, state.settings_changed, state.player.dataset_changed)
        self.found: Clustering | None = None
        self.trouble = ""

    def update(self) -> None:
        dataset, settings = self.state.dataset, self.state.settings
        if not dataset or not len(dataset.corpus):
            self.found, self.trouble = None, dataset.trouble if dataset else ""
            return
        count, seed = settings.clusters, settings.cluster_seed
        key = dataset.vectors, count, seed
        self.found = self.jobs.get(key, partial(cluster, dataset, count, seed))
        self.trouble = self.jobs.stopped if self.jobs.is_stopped else self.jobs.refusal(key)


class ClustersCard(View):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, state.scene.changed)
        self.source = ClusteringSource.shown_in(self)
        self.found: Clustering | None = None
        self.step = 0
        self.map, self.table = ClusterMap(), Tally("Clusters")
        self.squares = ChartPlot("Sum of squares")
        self.squares.setCursor(Qt.CursorShape.PointingHandCursor)
        self.by_label = Tally("Clusters by label")
        self.map.clicked.connect(self._select)
        self.squares.picked.connect(lambda x, y: self._go(max(0, round(x))))
        self.headline, self.total = label("", "title", wrap=True), Readout(bold=True)
        self.trust = label("", "note", wrap=True)
        self.restart = button("To the start", lambda: self._go(0))
        self.previous = button("Previous", lambda: self._go(self.step - 1))
        self.next = button(_NEXT[1], lambda: self._go(self.step + 1), "primary")
        self.next.setMinimumWidth(self.next.sizeHint().width())  # So that no button moves.
        self.end = button("To the end", lambda: state.scene.set(clusters_step="end"))
        tip = f"Turn each cluster into a class, named after its most typical words. {undo_hint()}"
        self.adopt = button("Adopt as labels", self._adopt, tip=tip)
        tip = (
            "With counts, the distance between two texts depends mostly on their lengths and on "
            "very common words. TF-IDF reduces both effects."
        )
        self.tfidf = button("Try TF-IDF", partial(state.change, values="tfidf"), "link", tip=tip)
        self.retry = button("Try again", self.source.jobs.resume, "link")
        self._side = holder(
            column(
                (self.table, 3),
                (self.by_label, 2),
                style.off_slide(self.total),
                (style.off_slide(self.squares), 2),
                spacing=4,
            )
        )
        bar = row(
            row(self.restart, self.previous, self.next, self.end, spacing=4),
            self.retry,
            None,
            self.tfidf,
            *(make(state) for make in CONTROLS.values()),
            self.adopt,
            spacing=14,
        )
        picture = column((self.map, 1), self.trust, spacing=4)
        body = row((picture, 3), (self._side, 3 if style.slide else 2), spacing=16)
        top = style.off_slide(column(bar, self.headline))
        self.setLayout(column(top, (body, 1), margin=style.card_margins))
        make_panel(self, "clusters", "k-means")

    def refresh(self) -> None:
        found = self.found = self.source.found
        self.map.show_message("" if found else self.source.trouble or "Running k-means…")
        self.tfidf.setVisible(self.state.settings.values != "tfidf")
        self.retry.setVisible(self.source.trouble == CANCELLED)
        for part in (self.headline, self.trust, self._side):
            part.setVisible(found is not None)
        last, chosen = len(found.steps) - 1 if found else 0, self.state.scene.choices.clusters_step
        self.step = last if chosen == "end" else max(0, min(chosen, last))
        for control in (self.restart, self.previous, self.adopt):
            control.setEnabled(self.step > 0)
        for control in (self.next, self.end):
            control.setEnabled(self.step < last)
        self.next.setText(_NEXT[self.step % 2])
        if found:
            self._show(found)
        else:
            self.map.found = None

    def _show(self, found: Clustering) -> None:
        t, step = theme(), found.steps[self.step]
        self.headline.setText(_headline(found, self.step))
        self.trust.setText(_trust(found, self.step))
        self.map.show_step(found, self.step)
        self.map.setAccessibleDescription(f"{self.headline.text()} {self.trust.text()}")
        self.squares.show_chart(squares_chart(found, self.step))
        total = f"{step.sum_of_squares:,.2f}" if self.step else "–"
        self.total.show_text(f"Sum of squared distances to the centres: {total}")
        lines = [
            TableLine(
                f"{number + 1}:  {', '.join(step.words[number]) or '(no typical words)'}",
                (whole(size),),
                size / len(found.rows),
                t.class_colour(cluster_style(number)),
                Mark(cluster_style(number)),
            )
            for number, size in enumerate(step.sizes.tolist())
        ]
        self.table.show_sum(TableLine("Typical words", ("Texts (bar)",)), lines)
        if dataset := self.state.dataset:
            self._show_labels(dataset.members[found.rows], dataset.styles, step)

    def _show_labels(
        self, members: Flags, styles: Sequence[LabelClass], step: ClusteringStep
    ) -> None:
        """How many texts of each class every cluster holds."""
        fits = self.step > 0 and members.any() and len(styles) <= _MOST_CLASSES
        self.by_label.setVisible(bool(fits))
        if fits:
            lines = [
                TableLine(
                    cluster_style(number).name,
                    tuple(whole(count) for count in members[step.clusters == number].sum(axis=0)),
                    mark=Mark(cluster_style(number)),
                )
                for number in range(len(step.sizes))
            ]
            names = tuple(one_line(style.name) for style in styles)
            self.by_label.show_sum(TableLine("Texts in", names), lines)

    def _go(self, step: int) -> None:
        self.state.scene.set(clusters_step=step)

    def _select(self, pixel: QPointF) -> None:
        if self.found and self.found.dataset.source.texts == self.state.corpus.texts:
            self.state.select_row(self.map.row_at(pixel))

    def _adopt(self) -> None:
        if self.found:
            offer_labels(self.state, self.found, self.found.steps[self.step])


def _headline(found: Clustering, at: int) -> str:
    step, last = found.steps[at], len(found.steps) - 1
    if step.kind == "start":
        told = f"{len(step.words)} texts are chosen at random to be the first centres."
    elif step.kind == "move":
        told = "Move each centre to the mean of the texts in its cluster."
    elif at == 1:
        told = f"Assign each of the {len(found.rows):,} texts to its nearest centre."
    elif not step.changed:
        told = (
            "Assign each text to its nearest centre. No text changes cluster, so k-means is done."
        )
    else:
        changed = counted(step.changed, "text")
        told = f"Assign each text to its nearest centre. {changed} changed cluster."
        told += (
            " k-means stops here, because it has reached its limit of steps." if at == last else ""
        )
    return f"Step {at} of {last}: {told}"


def _trust(found: Clustering, at: int) -> str:
    misplaced, features = found.steps[at].misplaced, found.dataset.vectors.matrix.shape[1]
    sentences = [
        f"The vectors have {counted(features, 'dimension')} and the map shows at most two, so "
        "distances can look shorter than they are."
    ]
    if misplaced:
        texts = counted(misplaced, "text")
        sentences.append(f"For {texts}, the centre that looks nearest is not really the nearest.")
    else:
        sentences.append("Every text is drawn in the region of its nearest centre.")
    if len(found.rows) > MOST_MARKS:
        sentences.append("Where texts overlap, their colours are mixed.")
    if sealed := len(found.dataset.corpus) - len(found.rows):
        sentences.append(f"k-means does not use the {counted(sealed, 'sealed test text')}.")
    return " ".join(sentences)
