"""Accuracy or macro F1 beside its baseline, then precision, recall and F1."""

from collections.abc import Iterable
from itertools import compress

from PySide6.QtWidgets import QWidget

from explorer.explain.evaluation import Evaluation
from explorer.explain.scores import score_text
from explorer.gui.phrasing import as_tooltip
from explorer.gui.state.state import State
from explorer.gui.tabs.evaluate.card import EvaluationCard
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import column, label, row
from explorer.gui.widgets.model_words import INTERVAL_TIPS, interval_text
from explorer.gui.widgets.painted import RIGHT, Readout
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.table import RuledTable
from explorer.wording import brief, counted, one_line, percent, proportion, whole

_FORMULAS = (
    "Precision is the share of the texts predicted as a class that really have that class.\n"
    "Recall is the share of the texts of a class that are predicted as that class.\n"
    "F1 is 2 × precision × recall / (precision + recall).\n"
    "The macro average is the mean over all classes that occur as a label or as a prediction.\n"
    "The micro average is computed from the counts of all classes added together.\n"
    "A dash means 0/0, which is undefined. The macro average counts it as 0."
)
_BASELINE_TIP = (
    "The baseline ignores the text, and always predicts the most frequent label of the training "
    "set. A useful model must do better than this."
)


class Headline(QWidget):
    """A large figure, with its name above and sentences about it below."""

    def __init__(self) -> None:
        super().__init__()
        self.name, self.details = label("", "muted"), label("", "note", wrap=True)
        self.figure = Readout(size="huge", bold=True)
        self.setLayout(column(self.name, self.figure, self.details, None, spacing=0))

    def show_figure(self, name: str, figure: str, colour: str, *details: str) -> None:
        self.name.setText(name)
        self.figure.show_text(figure, colour)
        self.details.setText("\n".join(details))


class ScoresCard(EvaluationCard):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, style)
        self.headline, self.micro, self.baseline = (Headline() for _ in range(3))
        self.about = Readout(size="small", align=RIGHT)
        self.table = RuledTable("Scores by class", scrolls=True, sorts_from=2)
        self.table.setToolTip(as_tooltip(_FORMULAS))
        self.baseline.setToolTip(as_tooltip(_BASELINE_TIP))
        headlines = row((self.headline, 1), (self.micro, 1), (self.baseline, 1))
        self.fill_body("scores", "Scores", [(self.about, 1)], headlines, (self.table, 1))

    def present(self, evaluation: Evaluation) -> None:
        t, found, metric = theme(), evaluation.assessment, evaluation.metric
        report, problem = found.report, evaluation.trained.problem
        self.title.setText(f"Scores on the {evaluation.part.name.lower()} set")
        threshold = problem.task.threshold
        self.about.show_text(
            f"Threshold: {brief(threshold, 10)}" if threshold != 0.5 else "", t.accent
        )
        self._show_headline(evaluation)
        self.micro.setVisible(problem.multi_label)
        self.micro.show_figure(
            "Micro F1", proportion(report.micro.f1), t.accent, "It counts all labels together."
        )
        usual = one_line(", ".join(compress(problem.classes, problem.baseline)), 40)
        details = [f"It always predicts “{usual}”." if usual else "It never predicts a label."]
        if metric != "accuracy":
            details.append(_accuracy_sentence(found.baseline.accuracy, problem.multi_label))
        baseline = score_text(found.baseline.by(metric), metric)
        self.baseline.show_figure("Baseline", baseline, t.ink, *details)
        rows = [
            ("", "precision", "recall", "F1", "texts"),
            _line("Macro average", report.macro, ""),
            _line("Micro average", report.micro, ""),
        ]
        by_class = zip(problem.classes, report.by_class.tolist(), report.support, strict=True)
        rows += [_line(one_line(name, 60), rates, whole(size)) for name, rates, size in by_class]
        self.table.show_rows(rows, (1, 2))

    def _show_headline(self, evaluation: Evaluation) -> None:
        found, metric = evaluation.assessment, evaluation.metric
        multi_label = evaluation.trained.problem.multi_label
        if metric == "accuracy":
            name = "All labels correct" if multi_label else "Accuracy"
            details = [f"It gets {found.right.sum():,} of {counted(len(found), 'text')} right."]
        else:
            name, details = "Macro F1", [_accuracy_sentence(found.accuracy, multi_label)]
        if evaluation.interval:
            details.append(f"95% interval: {interval_text(evaluation.interval, metric)}")
        figure = score_text(found.by(metric), metric)
        self.headline.show_figure(name, figure, theme().accent, *details)
        tip = INTERVAL_TIPS[metric] if evaluation.interval else ""
        self.headline.details.setToolTip(as_tooltip(tip))


def _accuracy_sentence(accuracy: float, multi_label: bool) -> str:
    if multi_label:
        return f"{percent(accuracy)} of the texts get all their labels right."
    return f"Its accuracy is {percent(accuracy)}."


def _line(name: str, rates: Iterable[float], texts: str) -> tuple[str, str, str, str, str]:
    precision, recall, f1 = map(proportion, rates)
    return name, precision, recall, f1, texts
