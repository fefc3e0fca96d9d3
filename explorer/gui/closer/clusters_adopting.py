"""Turning clusters into labels, asking first if a label would be lost."""

from functools import partial

from explorer.gui.phrasing import counted
from explorer.gui.state import Notice, State
from explorer.insight.clustering import Clustering, Step, adopt


def offer_labels(state: State, found: Clustering, step: Step) -> None:
    corpus = state.corpus
    changed = corpus.texts != found.dataset.source.texts
    taken = 0 if changed else sum(corpus.labels[row] is not None for row in found.rows.tolist())
    if not taken:
        _adopt(state, found, step, replacing=False)
        return
    offers = [("Replace the labels", partial(_adopt, state, found, step, replacing=True))]
    if taken < len(found.rows):
        keep = partial(_adopt, state, found, step, replacing=False)
        offers.insert(0, ("Label only the others", keep))
    question = f"Adopting the clusters would replace the labels of {counted(taken, 'text')}."
    if len(found.rows) < len(corpus):
        question += " The sealed test texts keep theirs."
    state.noticed.emit(Notice(question, "question", offers=tuple(offers)))


def _adopt(state: State, found: Clustering, step: Step, *, replacing: bool) -> None:
    before = state.corpus.labels
    if state.edit(partial(adopt, found=found, step=step, replacing=replacing)):
        count = sum(old != new for old, new in zip(before, state.corpus.labels, strict=True))
        state.tell(f"Labelled {counted(count, 'text')} by cluster. Ctrl+Z undoes it.")
