"""The caption under the map: how to read the picture, and how far it can be trusted."""

from typing import NamedTuple

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter

from explorer.experiment.map_layout import features_named, map_trouble
from explorer.experiment.snapshot import Snapshot
from explorer.explain.hints import hint, shown
from explorer.gui.plots.map.boundary_drag import can_drag
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.painted import Readout

_LINES = 2
_WRAPPED = int(Qt.AlignmentFlag.AlignTop) | int(Qt.TextFlag.TextWordWrap)
_MOVING = {
    "axis": "Each mark is one text. A text with a higher score is drawn further to the right.",
    "triangle": "Each mark is one text. A higher score for a class moves it towards that class.",
    "wheel": "Each text is drawn in the sector of its predicted class.",
}
_HEIGHT = (
    "The height of a text does not change during training. It comes from the first principal "
    "component of the training texts, so similar texts have similar heights."
)
_CHOSEN_WORDS = {
    1: "The words on one axis were chosen using the training labels.",
    2: "The words on both axes were chosen using the training labels.",
}


class Caption(NamedTuple):
    sentences: tuple[str, ...] = ()
    """The most important comes first, because a narrow map has no room for them all."""
    colour: str | None = None
    detail: str = ""
    """What only the tooltip says."""


class CaptionLines(Readout):
    """As many whole sentences as fit. The height is fixed, so that the map never shifts."""

    def __init__(self) -> None:
        super().__init__(size="small")
        self._caption = Caption()

    def show_caption(self, caption: Caption) -> None:
        self._caption = caption
        text = " ".join(caption.sentences)
        self.show_text(text, caption.colour, f"{text} {caption.detail}".strip())

    def sizeHint(self) -> QSize:
        return QSize(0, _LINES * (QFontMetrics(theme().font("small")).height() + 1))

    def paint(self, painter: QPainter) -> None:
        painter.setFont(theme().font("small"))
        painter.setPen(QColor(self._caption.colour or theme().muted))
        sentences, room = list(self._caption.sentences), QRect(0, 0, self.width(), 0)
        text = shown(self.text)
        while sentences[1:] and painter.boundingRect(room, _WRAPPED, text).height() > self.height():
            sentences.pop()
            text = shown(" ".join(sentences))
        painter.drawText(self.rect(), _WRAPPED, text)


def needs_caption(snapshot: Snapshot) -> bool:
    """Whether the picture would mislead without it, so that even a small map shows it."""
    layout = snapshot.map_layout
    return snapshot.picture.misplaced is not None or bool(layout.whole or layout.still)


def caption_of(snapshot: Snapshot) -> Caption:
    t, picture = theme(), snapshot.picture
    if whole := snapshot.map_layout.whole:
        drawn, texts = picture.points.shape[1], len(whole.rows)
        sample = f"The map shows a fixed sample of {drawn:,} of the {texts:,} texts."
        return Caption((sample, hint("Pause to see all of them.")), t.accent)
    if trouble := map_trouble(snapshot.experiment.settings):
        return Caption((trouble, "The “Texts move” map is shown instead."), t.danger)
    if snapshot.map_layout.shows_units(snapshot.model):
        return Caption(
            (
                "Each text is drawn at the values of the two hidden units.",
                "The line is the exact decision boundary of the output layer.",
            )
        )
    if picture.texts_move:
        return _texts_move(snapshot)
    return _line_moves(snapshot) if snapshot.map_layout.still else _two_features(snapshot)


def _texts_move(snapshot: Snapshot) -> Caption:
    picture = snapshot.picture
    sentences = [_MOVING[picture.shape]]
    if picture.shape == "wheel":
        sentences.append("It is further out when that class wins by more.")
        sentences.append("The numbered rings show the gap between its two highest scores.")
    elif picture.shape == "triangle":
        sentences.append("On ring 2, its highest and lowest scores differ by about 2.")
    if snapshot.network and not snapshot.step:
        sentences.append("The hidden layer starts with random weights, so these scores are random.")
    if picture.shaded:
        sentences.append("Darker shading means a more confident prediction.")
    across = picture.points if picture.is_round else picture.points[0]
    if max(across.max(), -across.min()) > picture.bounds.right:
        sentences.append("Arrowheads mark texts that are off the map.")
    return Caption(tuple(sentences), detail="" if picture.is_round else _HEIGHT)


def _line_moves(snapshot: Snapshot) -> Caption:
    picture = snapshot.picture
    places = "The texts are drawn where they will end up after training."
    if snapshot.untrained:
        return Caption((places, "The decision boundary appears when the weights change."))
    if picture.misplaced is None:
        return Caption((places, "The line is the model's exact decision boundary."))
    return Caption(
        (
            places,
            "Two axes cannot show this step's boundary exactly, so the dashed line is a sketch.",
            "The crosses show the real mistakes.",
        ),
        detail="The dashed line and the model "
        f"disagree about {picture.misplaced:,} of the {picture.points.shape[1]:,} texts. "
        "That number is about the drawing, and is not the model's accuracy.",
    )


def _two_features(snapshot: Snapshot) -> Caption:
    picture, chosen = snapshot.picture, _CHOSEN_WORDS.get(_axes_chosen_by_labels(snapshot))
    if picture.misplaced is not None:
        sentences = [
            f"The boundary is approximate: it disagrees with the model about "
            f"{picture.misplaced:,} of the {picture.points.shape[1]:,} texts.",
            *([chosen] if chosen else []),
        ]
        detail = "The model uses more features than two axes can show."
        return Caption(tuple(sentences), theme().danger if picture.misplaced else None, detail)
    sentences = (
        [chosen, "The classes are therefore partly separated before any training."]
        if chosen
        else []
    )
    if snapshot.untrained:
        sentences.append("Every weight is 0, so there is no decision boundary yet.")
    elif not chosen:
        sentences.append("The model uses only these two features.")
    if picture.piles:
        sentences.append("Texts at the same place are drawn as one pie chart.")
    if can_drag(snapshot):
        sentences.append(hint("Drag a handle to move the line."))
    return Caption(tuple(sentences))


def _axes_chosen_by_labels(snapshot: Snapshot) -> int:
    """How many axes count words that the app picked, because the user named none."""
    settings, vocabulary = snapshot.experiment.settings, snapshot.dataset.vocabulary
    if settings.plane != "features":
        return 0
    return sum(
        not any(name in vocabulary.column_of for name in features_named(axis, vocabulary))
        for axis in (settings.x_feature, settings.y_feature)
    )
