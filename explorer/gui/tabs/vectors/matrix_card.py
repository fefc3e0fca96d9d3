"""The heat map with its zoom buttons, its legend and a line that reads a cell."""

from functools import partial

import numpy as np

from explorer.explain.hints import hint
from explorer.explain.vectors.term_matrix import TermMatrix
from explorer.gui.state.state import State
from explorer.gui.tabs.vectors.heat_map import HeatMap
from explorer.gui.tabs.vectors.source import MatrixSource
from explorer.gui.theme.marks import Mark
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, row
from explorer.gui.widgets.legend import Entry, Legend
from explorer.gui.widgets.painted import Readout
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.view import Card
from explorer.wording import brief, one_line


class TermMatrixCard(Card):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, style, state.selection_changed)
        self.map = HeatMap(MatrixSource.shown_in(self))
        self.map.pointed.connect(self._read)
        self.map.cell_clicked.connect(self._select)
        self.legend = Legend()
        self.reading = Readout(size="small")
        self._buttons = [
            button("−", partial(self.map.zoom, 0.5), "quiet", tip="Zoom out"),
            button("+", partial(self.map.zoom, 2), "quiet", tip="Zoom in"),
            button(
                "Zoom to cells",
                self.map.show_cells,
                "quiet",
                tip="Zoom in on the selected text or word until you can read each cell",
            ),
            button("Show all", self.map.show_all, "quiet", tip="Show the whole matrix"),
        ]
        zooms = row(*self._buttons, spacing=2)
        self.fill(
            "matrix", "Document-term matrix", [(self.legend, 1), zooms], (self.map, 1), self.reading
        )

    def _show_legend(self, terms: TermMatrix | None) -> None:
        entries = []
        if terms:
            groups = np.unique(terms.groups).tolist()
            entries = [Entry(Mark(terms.style_of(at)), terms.name_of(at)) for at in groups]
        self.legend.show_entries(entries)

    def refresh(self) -> None:
        before = self.map.terms
        self.map.follow_source()
        terms = self.map.terms
        if terms is not before:
            self._show_legend(terms)
        for each in self._buttons:
            each.setEnabled(terms is not None)
        if terms:
            column = terms.dataset.vocabulary.column_of.get(self.state.selected_feature or "")
            self.map.show_selected(terms.line_of(self.state.selected_row), column)
        self._read()

    def _read(self) -> None:
        terms, cell = self.map.terms, self.map.hovered
        if terms and cell:
            text_row = int(terms.rows[cell[0]])
            word, value = one_line(terms.features[cell[1]], 40), float(terms.matrix[cell])
            name = one_line(terms.name_of(terms.groups[cell[0]]), 30)
            # The isolates keep right-to-left words from carrying the numbers off with them.
            self.reading.show_text(
                f"“\u2068{word}\u2069” (column {cell[1]}) has the value {brief(value, 6)} "
                f"in text {text_row + 1:,} (\u2068{name}\u2069): "
                f"\u2068{one_line(terms.dataset.corpus.texts[text_row])}\u2069"
            )
        elif terms:
            note = "Each row is a text. Dots show the values that are not zero. " + hint(
                "Scroll to zoom."
            )
            self.reading.show_text(note, theme().muted)
        else:
            self.reading.show_text("")

    def _select(self, line: int, column: int) -> None:
        if terms := self.map.terms:
            self.state.select_row(int(terms.rows[line]))
            self.state.select_feature(terms.features[column])
