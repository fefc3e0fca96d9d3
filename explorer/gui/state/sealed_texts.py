"""Which texts the window must hide, because they are in the sealed test set."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

from explorer.corpus.corpus import Corpus, Part
from explorer.experiment.dataset import Dataset
from explorer.explain.hints import hint
from explorer.gui.state.state import State

HOW_TO_UNSEAL = hint("To read it, press Unseal in the Evaluate tab.")
SEALED_TEXT = f"This test text is sealed. {HOW_TO_UNSEAL}"
_NOT_SPLIT_YET = "This text is hidden until the test texts have been chosen."


class SealedTexts(NamedTuple):
    rows: frozenset[int] = frozenset()
    """A text without a label is never among them: it is not scored, and has yet to be labelled."""
    provisional: bool = False
    """The split is not ready, so `rows` also has the texts that may turn out to be test texts."""

    @property
    def hint(self) -> str:
        """What to show in place of a hidden text."""
        return _NOT_SPLIT_YET if self.provisional else SEALED_TEXT


_latest: WeakKeyDictionary[State, tuple[object, SealedTexts]] = WeakKeyDictionary()


def sealed_texts(state: State) -> SealedTexts:
    """A view that asks must watch `corpus_changed`, `seal_changed` and `dataset_changed`."""
    if state.unsealed:
        return SealedTexts()
    key = state.corpus, state.dataset, state.settings.test_share
    if state not in _latest or _latest[state][0] != key:
        _latest[state] = key, _find(*key)
    return _latest[state][1]


def _find(corpus: Corpus, dataset: Dataset | None, test_share: float) -> SealedTexts:
    labelled = (row for row, labels in enumerate(corpus.labels) if labels is not None)
    if Part.TEST in corpus.parts:
        return SealedTexts(frozenset(row for row in labelled if corpus.parts[row] == Part.TEST))
    if not test_share:
        return SealedTexts()
    if dataset is None:
        return SealedTexts(frozenset(labelled), provisional=True)
    if dataset.source.texts is corpus.texts:
        rows = dataset.rows_of(Part.TEST).tolist()
        return SealedTexts(frozenset(row for row in rows if corpus.labels[row] is not None))
    # The dataset follows an edit a moment later. Until then, show only what it already showed.
    shown = {dataset.source.texts[row] for row in dataset.unsealed.tolist()}
    hidden = frozenset(row for row in labelled if corpus.texts[row] not in shown)
    return SealedTexts(hidden, provisional=True)
