"""Accuracy or macro F1 beside its baseline, then precision, recall and F1."""

from collections.abc import Iterable
from itertools import compress

from PySide6.QtWidgets import QWidget

from explorer.explain.evaluation import Evaluation
from explorer.explain.scores import rate, score_text
from explorer.gui.phrasing import as_tooltip
from explorer.gui.state.state import State
from explorer.gui.tabs.evaluate.card import EvaluationCard, has_long_names
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import column, label, row
from explorer.gui.widgets.model_words import INTERVAL_TIPS, interval_text
from explorer.gui.widgets.painted import RIGHT, Readout
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.table import RuledTable
from explorer.wording import brief, one_line, percent, whole

_FORMULAS = (
    "Precision: of the texts given a class, the share that have it.\n"
    "Recall: of the texts that have it, the share given it.\n"
    "F1: 2 × precision × recall / (precision + recall).\n"
    "Macro: the mean over the classes that a text has or is given.\n"
    "Micro: from the counts of all classes together.\n"
    "A dash is 0/0. The macro mean takes it as 0."
)


class Headline(QWidget):
    """A large figure, with its name above and its working below."""

    def __init__(self) -> None:
        super().__init__()
        self.name, self.working = label("", "muted"), Readout(size="small")
        self.figure = Readout(size="huge", bold=True)
        self.interval = Readout(size="small")
        self.setLayout(column(self.name, self.figure, self.interval, self.working, spacing=0))

    def add_line(self, text: str, tip: str = "") -> None:
        """A line directly under the figure."""
        self.interval.show_text(text, theme().muted, tip)
        self.interval.show()

    def show_figure(self, name: str, figure: str, working: str, colour: str) -> None:
        self.name.setText(name)
        self.figure.show_text(figure, colour)
        self.working.show_text(working, theme().muted)
        self.interval.hide()
        self.setToolTip(as_tooltip(f"{name}: {working}"))


class ScoresCard(EvaluationCard):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, style)
        self.headline, self.micro, self.baseline = (Headline() for _ in range(3))
        self.about = Readout(size="small", align=RIGHT)
        self.table = RuledTable("Scores by class", scrolls=True, sorts_from=2)
        self.table.setToolTip(as_tooltip(_FORMULAS))
        headlines = row((self.headline, 1), (self.micro, 1), (self.baseline, 1))
        self.fill_body("scores", "Scores", [(self.about, 1)], headlines, (self.table, 1))

    def present(self, evaluation: Evaluation) -> None:
        t, found, metric = theme(), evaluation.assessment, evaluation.metric
        report, problem = found.report, evaluation.trained.problem
        self.title.setText(f"On the {evaluation.part.name.lower()} texts")
        threshold = problem.task.threshold
        self.about.show_text(
            f"threshold {brief(threshold, 10)}" if threshold != 0.5 else "", t.accent
        )
        accuracy = "Every label right" if problem.multi_label else "Accuracy"
        right = f"{found.right.sum():,} of {len(found):,}"
        if metric == "accuracy":
            self.headline.show_figure(accuracy, percent(found.accuracy), right, t.accent)
        else:
            working = f"{accuracy.lower()} {percent(found.accuracy)}"
            self.headline.show_figure("Macro F1", rate(found.macro_f1), working, t.accent)
        if evaluation.interval:
            text = f"95% interval {interval_text(evaluation.interval, metric)}"
            self.headline.add_line(text, INTERVAL_TIPS[metric])
        self.micro.setVisible(problem.multi_label)
        self.micro.show_figure("Micro F1", rate(report.micro.f1), "all labels pooled", t.accent)
        commonest = one_line(", ".join(compress(problem.classes, problem.baseline)), 80)
        working = f"always “{commonest}”" if commonest else "always no label"
        baseline = score_text(found.baseline.by(metric), metric)
        self.baseline.show_figure("Baseline", baseline, working, t.ink)
        if metric != "accuracy":
            text = f"{accuracy.lower()} {percent(found.baseline.accuracy)}"
            self.baseline.add_line(working)
            self.baseline.working.show_text(text, t.muted)
        self.baseline.setToolTip(
            as_tooltip(f"The baseline predicts the training texts' commonest label: {working}.")
        )
        precision = "prec." if has_long_names(problem.classes) else "precision"
        rows = [
            ("", precision, "recall", "F1", "texts"),
            _line("Macro average", report.macro, ""),
            _line("Micro average", report.micro, ""),
        ]
        by_class = zip(problem.classes, report.by_class.tolist(), report.support, strict=True)
        rows += [_line(one_line(name, 60), rates, whole(size)) for name, rates, size in by_class]
        self.table.show_rows(rows, (1, 2))


def _line(name: str, rates: Iterable[float], texts: str) -> tuple[str, str, str, str, str]:
    precision, recall, f1 = map(rate, rates)
    return name, precision, recall, f1, texts
