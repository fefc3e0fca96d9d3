"""Which class's colour and shape stand for what."""

from collections.abc import Sequence

from explorer.corpus.corpus import LabelClass
from explorer.experiment.map_data import MapData

WITHOUT_LABEL = LabelClass("without that label", 3, "#737d92")
"""With several labels per text, the look of a labelled text that lacks the one in focus."""


def rival_styles(data: MapData) -> Sequence[LabelClass]:
    """The classes that the map sets against each other."""
    styles = data.dataset.styles
    if data.problem.multi_label:
        return WITHOUT_LABEL, styles[data.map_layout.focus or 0]
    return styles


def sign_styles(data: MapData, scored: int) -> tuple[LabelClass | None, LabelClass]:
    """For what lowers, and for what raises, the score of a column. None is grey."""
    styles = data.dataset.styles
    return (styles[0], styles[1]) if data.problem.shares_a_column else (None, styles[scored])
