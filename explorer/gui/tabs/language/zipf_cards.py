"""Zipf's law: a few words are very common, and most are rare."""

from explorer.charts import Tooltip
from explorer.explain.language.zipf import zipf_chart, zipf_tooltip
from explorer.gui.plots.chart_plot import ChartPlot
from explorer.gui.state.state import State
from explorer.gui.tabs.language.card import LanguageCard
from explorer.gui.widgets.basics import label
from explorer.gui.widgets.legend import Legend
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.table import RuledTable
from explorer.wording import whole

_LISTED = 200


class ZipfCard(LanguageCard):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, style)
        legend = Legend()
        self.summary = label(wrap=True)
        self.plot = ChartPlot("Count against rank", self._tooltip_at, legend)
        title = label("A few words are common, and most are rare", "title")
        self.fill("zipf", "Zipf's law", title, self.summary, legend, (self.plot, 1))

    def show_answer(self) -> None:
        study = self.source.study
        if study and self.is_new(study.material):
            chart = zipf_chart(study.material)
            self.summary.setText(chart.caption)
            self.plot.show_chart(chart)

    def _tooltip_at(self, x: float, y: float) -> Tooltip | None:
        study = self.source.study
        return zipf_tooltip(study.material, x) if study else None


class CommonestCard(LanguageCard):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, style)
        name = "Commonest words"
        self.table = RuledTable(name, scrolls=True)
        self.fill("commonest", name, label(name, "title"), (self.table, 1))

    def show_answer(self) -> None:
        study = self.source.study
        if study and self.is_new(study.material):
            words, counts = study.material.ranked, study.material.frequencies
            rows = [
                (f"{rank}  {words[rank - 1]}", whole(count), whole(rank * count))
                for rank, count in enumerate(counts[:_LISTED].tolist(), 1)
            ]
            self.table.show_rows([("Rank and word", "Count", "Count × rank"), *rows])
