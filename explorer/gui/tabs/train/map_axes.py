"""The controls beside the Two features map: its axes, and whether the model sees only them."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy

from explorer.features.tokens import typed_term
from explorer.features.vectors import Vocabulary
from explorer.gui.state.state import State
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import ENTER_KEYS, column, explain, fill_room, holder, label
from explorer.gui.widgets.bound import SceneSwitch, SwitchControl
from explorer.gui.widgets.inputs import Dropdown
from explorer.gui.widgets.view import View
from explorer.wording import one_line

_PLANES = {"features": "Word lists", "pca": "Principal components", "centroids": "Class centroids"}
_SETTINGS = {"x_feature": "Horizontal axis", "y_feature": "Vertical axis"}


def train_on_axes_control(state: State) -> SwitchControl:
    return SwitchControl(state, "train_on_axes", "Train on these two axes")


class WordsBox(QPlainTextEdit):
    """A list of words that is chosen by Enter, or by leaving the box."""

    chosen = Signal(str)

    def __init__(self, setting: str, name: str) -> None:
        super().__init__(tabChangesFocus=True)
        self.setObjectName(setting)
        self.setAccessibleName(name)
        self.setFont(theme().font("small"))
        fill_room(self)
        self.setMinimumHeight(theme().px(28))
        explain(
            self,
            "The axis counts these words in each text. Edit them and press Enter. "
            "If you empty the box, the app chooses words using the training labels.",
        )

    def show_words(self, words: str) -> None:
        if words != self.toPlainText() and not self.document().isModified():
            self.setPlainText(words)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS:
            self.clearFocus()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if self.document().isModified():
            self.document().setModified(False)
            self.chosen.emit(self.toPlainText())


class AxesPanel(View):
    def __init__(self, state: State) -> None:
        super().__init__(state, state.settings_changed, state.player.dataset_changed)
        self.plane = Dropdown("Axes", _PLANES, then=lambda plane: state.change(plane=plane))
        self.plane.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.boxes = [WordsBox(setting, name) for setting, name in _SETTINGS.items()]
        lists = column(spacing=3)
        for box in self.boxes:
            box.chosen.connect(self._choose_words)
            lists.addWidget(label(box.accessibleName(), "muted"))
            lists.addWidget(box, 1)
        self._lists = holder(lists)
        self.on_axes = train_on_axes_control(state)
        self.centroids = SceneSwitch(
            state,
            "map_centroids",
            "Show class centres",
            "The centre of a class, or its centroid, is the mean of its training texts. "
            "With two classes, the line halfway between the centroids is drawn too.",
        )
        layout = column(
            self.plane, self.on_axes, self.centroids, (self._lists, 100), None, spacing=4
        )
        self.setLayout(layout)
        self.setFixedWidth(self.on_axes.sizeHint().width() + theme().px(4))

    def refresh(self) -> None:
        chosen, dataset = self.state.settings.plane, self.state.dataset
        plane = dataset and dataset.map_layout and dataset.map_layout.plane
        self.plane.show_value(chosen if chosen in _PLANES else "centroids")
        self._lists.setVisible(chosen == "features")
        for box, words in zip(self.boxes, plane.features if plane else (), strict=False):
            box.show_words(", ".join(words))

    def _choose_words(self, typed: str) -> None:
        if (dataset := self.state.dataset) is None:
            return
        known, unknown = _features_in(typed, dataset.vocabulary)
        if known or not unknown:
            self.state.change(**{self.sender().objectName(): ", ".join(known) or None})
        if unknown:
            self.state.complain(
                "These words were left out, because they are not in the vocabulary of the "
                f"training texts: {one_line(', '.join(unknown), 200)}."
            )
        self.invalidate()


def _features_in(typed: str, vocabulary: Vocabulary) -> tuple[list[str], list[str]]:
    """The features that are named, and the words that name none. Commas are optional."""

    def named(text: str) -> str | None:
        text = text.strip()
        spellings = [text, f"[{text}]"]
        if len(text.split()) == 1:
            spellings += typed_term(text, vocabulary.settings).split()[:1]
        return next((word for word in spellings if word in vocabulary.column_of), None)

    whole = typed.strip()
    if "," in whole and whole in vocabulary.column_of:
        return [whole], []
    known, unknown = [], []
    for part in typed.replace("\n", ",").split(","):
        for word in [part] if named(part) else part.split():
            if feature := named(word):
                known.append(feature)
            else:
                unknown.append(word)
    return list(dict.fromkeys(known)), unknown
