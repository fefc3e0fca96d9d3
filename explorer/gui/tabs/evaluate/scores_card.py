"""Accuracy beside its baseline, then precision, recall and F1."""

from collections.abc import Iterable

from PySide6.QtWidgets import QWidget

from explorer.corpus.corpus import Part
from explorer.explain.evaluation import Evaluation
from explorer.gui.phrasing import as_tooltip, brief, number, one_line, percent
from explorer.gui.state.state import State
from explorer.gui.tabs.evaluate.card import EvaluationCard, has_long_names
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import column, label, row
from explorer.gui.widgets.model_words import INTERVAL_TIP, interval
from explorer.gui.widgets.painted import RIGHT, Readout
from explorer.gui.widgets.table import Figures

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
        self.setLayout(column(self.name, self.figure, self.working, self.interval, spacing=0))

    def show_interval(self, accuracy: float, evaluation: Evaluation) -> None:
        """Training texts say nothing of new ones, so they get none."""
        told = f"95% interval {interval(accuracy, len(evaluation.rows))}"
        held_out = evaluation.part != Part.TRAINING
        self.interval.show_text(told if held_out else "", theme().muted, INTERVAL_TIP)

    def show_figure(self, name: str, figure: str, working: str, colour: str) -> None:
        self.name.setText(name)
        self.figure.show_text(figure, colour)
        self.working.show_text(working, theme().muted)
        self.setToolTip(as_tooltip(f"{name}: {working}"))


class ScoresCard(EvaluationCard):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.accuracy, self.micro, self.baseline = (Headline() for _ in range(3))
        self.about = Readout(size="small", align=RIGHT)
        self.table = Figures("Scores by class", scrolls=True, sorts_from=2)
        self.table.setToolTip(as_tooltip(_FORMULAS))
        headlines = row((self.accuracy, 1), (self.micro, 1), (self.baseline, 1))
        self.fill("scores", "Scores", [(self.about, 1)], headlines, (self.table, 1))

    def present(self, evaluation: Evaluation) -> None:
        t, report, problem = theme(), evaluation.report, evaluation.snapshot.problem
        texts, moved = len(evaluation.rows), evaluation.threshold != 0.5
        self.title.setText(f"On the {evaluation.part.name.lower()} texts")
        threshold = f"threshold {brief(evaluation.threshold, 10)}" if moved else ""
        self.about.show_text(threshold, t.accent)
        self.accuracy.show_figure(
            "Every label right" if problem.multi_label else "Accuracy",
            percent(evaluation.accuracy),
            f"{evaluation.right.sum():,} of {texts:,}",
            t.accent,
        )
        self.accuracy.show_interval(evaluation.accuracy, evaluation)
        self.baseline.show_interval(evaluation.baseline, evaluation)
        self.micro.setVisible(problem.multi_label)
        self.micro.show_figure("Micro F1", _rate(report.micro.f1), "all labels pooled", t.accent)
        majority = one_line(", ".join(evaluation.majority), 80)
        working = f"always “{majority}”" if majority else "always no label"
        self.baseline.show_figure("Majority baseline", percent(evaluation.baseline), working, t.ink)
        self.baseline.setToolTip(as_tooltip(f"The training texts' commonest answer: {working}."))
        precision = "prec." if has_long_names(problem.classes) else "precision"
        rows = [
            ("", precision, "recall", "F1", "texts"),
            _line("Macro average", report.macro, ""),
            _line("Micro average", report.micro, ""),
        ]
        by_class = zip(problem.classes, report.by_class.tolist(), report.support, strict=True)
        rows += [_line(one_line(name, 60), rates, f"{size:,}") for name, rates, size in by_class]
        self.table.show_rows(rows, (1, 2))


def _line(name: str, rates: Iterable[float], texts: str) -> tuple[str, str, str, str, str]:
    precision, recall, f1 = map(_rate, rates)
    return name, precision, recall, f1, texts


def _rate(value: float) -> str:
    return number(value) if value else "0.000"
