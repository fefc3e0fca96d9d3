"""Text in a space of fixed size. It leaves out whole sentences, and never cuts one short."""

from collections.abc import Callable, Sequence

from PySide6.QtGui import QResizeEvent

from explorer.gui.theme.theme import theme
from explorer.gui.widgets.painted import Readout, width_of


def as_many_as_fit(sentences: Sequence[str], fits: Callable[[str], bool]) -> str:
    """The first sentence, and as many of the next ones as there is room for."""
    count = len(sentences)
    while count > 1 and not fits(" ".join(sentences[:count])):
        count -= 1
    return " ".join(sentences[:count])


class SentenceLine(Readout):
    """One line of sentences. If some do not fit, its tooltip has them all."""

    def __init__(self) -> None:
        super().__init__(size="small")
        self._sentences: Sequence[str] = ()

    def show_sentences(self, sentences: Sequence[str]) -> None:
        self._sentences, whole = sentences, " ".join(sentences)
        text = as_many_as_fit(sentences, lambda text: width_of(text, self.font()) <= self.width())
        self.show_text(text, theme().muted, "" if text == whole else whole)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_sentences(self._sentences)
