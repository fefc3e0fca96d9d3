"""Edits, each of which gives a new corpus."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import compress, count

from explorer import limits
from explorer.corpus import annotations
from explorer.corpus.corpus import Corpus, LabelClass, Labels, matching_name, plain, sorted_classes
from explorer.errors import Refusal


def add_texts(corpus: Corpus, texts: Iterable[str]) -> Corpus:
    """Add unlabelled texts at the end. Blank ones are left out."""
    new = tuple(text for text in map(str.strip, texts) if text)
    if len(corpus) + len(new) > limits.TEXTS:
        raise Refusal(f"That would exceed the limit of {limits.TEXTS:,} texts. Add fewer texts.")
    _check_length(max(new, key=len, default=""))
    return replace(
        corpus,
        texts=corpus.texts + new,
        labels=corpus.labels + (None,) * len(new),
        parts=corpus.parts + (None,) * len(new),
        columns={name: cells + ("",) * len(new) for name, cells in corpus.columns.items()},
    )


def join(corpus: Corpus, more: Corpus) -> Corpus:
    """Add other texts at the end, with their labels, their parts and their other columns."""
    if len(corpus) + len(more) > limits.TEXTS:
        raise Refusal(f"That would exceed the limit of {limits.TEXTS:,} texts. Add fewer texts.")
    spelt, class_of = {plain(known.name): known.name for known in corpus.classes}, {}
    for name in more.used_classes:
        class_of[name] = name if name in corpus.class_named else spelt.get(plain(name), name)
        if class_of[name] not in corpus.class_named:
            corpus = add_class(corpus, name)
    labels = (
        kind and tuple(dict.fromkeys(class_of[name] for name in kind)) for kind in more.labels
    )
    added = {matching_name(name, corpus.columns): cells for name, cells in more.columns.items()}
    blank_before, blank_after = ("",) * len(corpus), ("",) * len(more)
    return replace(
        corpus,
        texts=corpus.texts + more.texts,
        labels=(*corpus.labels, *labels),
        parts=corpus.parts + more.parts,
        multi_label=corpus.multi_label or more.multi_label,
        columns={
            name: corpus.columns.get(name, blank_before) + added.get(name, blank_after)
            for name in {**corpus.columns, **added}
        },
    )


def add_class(corpus: Corpus, name: str) -> Corpus:
    """Add a class in the first free slot, so that every other class keeps its key and colour."""
    name = _free_name(name, corpus.classes)
    if len(corpus.classes) >= limits.CLASSES:
        raise Refusal(f"That would exceed the limit of {limits.CLASSES:,} classes.")
    taken = {other.slot for other in corpus.classes}
    new = LabelClass(name, next(slot for slot in count() if slot not in taken))
    return replace(corpus, classes=tuple(sorted((*corpus.classes, new), key=lambda c: c.slot)))


def set_labels(corpus: Corpus, rows: Sequence[int], labels: Labels) -> Corpus:
    """Give each of `rows` these labels, as the user's own. With no change, the corpus stays."""
    return _label_by_hand(corpus, rows, lambda _: labels)


def accept_guesses(corpus: Corpus, guesses: Mapping[int, Labels]) -> Corpus:
    """Label texts by row, and mark those labels as the model's. No label is replaced."""
    new = {row: labels for row, labels in guesses.items() if corpus.labels[row] is None}
    if not new:
        return corpus
    labelled = replace(corpus, labels=tuple(new.get(*each) for each in enumerate(corpus.labels)))
    marks = dict.fromkeys(new, annotations.YES)
    return annotations.with_cells(labelled, annotations.BY_MODEL, marks)


def settle(corpus: Corpus, row: int, labels: Labels) -> Corpus:
    """End a disagreement. A file may note an answer whose class no text has any more."""
    if labels is not None and len(labels) != 1:
        corpus = set_multi_label(corpus, True)
    for name in labels or ():
        if name not in corpus.class_named:
            corpus = add_class(corpus, name)
    return set_labels(corpus, [row], labels and tuple(" ".join(name.split()) for name in labels))


def add_label(corpus: Corpus, rows: Sequence[int], name: str) -> Corpus:
    """Add a label to the others of each of `rows`."""
    return _label_by_hand(corpus, rows, lambda kind: sorted_classes({*(kind or ()), name}))


def toggle_label(corpus: Corpus, rows: Sequence[int], name: str) -> Corpus:
    """Add a label to the others of each of `rows` or, if they all have it, take it away."""
    if all(name in (corpus.labels[row] or ()) for row in rows):
        return _label_by_hand(corpus, rows, lambda kind: _without(kind, name))
    return add_label(corpus, rows, name)


def set_text(corpus: Corpus, row: int, text: str) -> Corpus:
    """Change a text's words. It keeps its labels, its part and its other columns."""
    if not (text := text.strip()):
        raise Refusal("A text cannot be empty. Delete it instead.")
    _check_length(text)
    if text == corpus.texts[row]:
        return corpus
    return replace(corpus, texts=(*corpus.texts[:row], text, *corpus.texts[row + 1 :]))


def delete_texts(corpus: Corpus, rows: Iterable[int]) -> Corpus:
    kept = [True] * len(corpus)
    for row in rows:
        kept[row] = False
    return replace(
        corpus,
        texts=tuple(compress(corpus.texts, kept)),
        labels=tuple(compress(corpus.labels, kept)),
        parts=tuple(compress(corpus.parts, kept)),
        columns={name: tuple(compress(cells, kept)) for name, cells in corpus.columns.items()},
    )


def rename_class(corpus: Corpus, name: str, new_name: str) -> Corpus:
    """The class keeps its key and colour."""
    new_name = _free_name(new_name, _other_classes(corpus, name))
    if new_name == name:
        return corpus
    classes = tuple(replace(c, name=new_name) if c.name == name else c for c in corpus.classes)
    return replace(merge_classes(corpus, name, new_name), classes=classes)


def recolour_class(corpus: Corpus, name: str, colour: str | None) -> Corpus:
    """`colour` is "#rrggbb", or None for the colour of the class's slot."""
    classes = tuple(replace(c, colour=colour) if c.name == name else c for c in corpus.classes)
    return corpus if classes == corpus.classes else replace(corpus, classes=classes)


def merge_classes(corpus: Corpus, name: str, into: str) -> Corpus:
    """Move the texts of the class `name` to the class `into`, and remove the first."""
    return _dissolve(corpus, name, lambda kind: sorted_classes({*_without(kind, name), into}))


def remove_class(corpus: Corpus, name: str) -> Corpus:
    """Its texts wait for a label again or, with several labels a text, keep their others."""
    return _dissolve(
        corpus, name, lambda kind: _without(kind, name) if corpus.multi_label else None
    )


def set_multi_label(corpus: Corpus, multi_label: bool) -> Corpus:
    """Going back to one label per text is refused while that would lose an answer."""
    if not multi_label:
        sizes = Counter(min(len(kind), 2) for kind in corpus.labels if kind is not None)
        odd = {"several labels": sizes[2], "no label applies": sizes[0]}
        if found := ", ".join(f"{size:,} with “{what}”" for what, size in odd.items() if size):
            raise Refusal(
                f"Some texts do not have exactly one label: {found}. Find them with the table's "
                "filter. Then give each of them one label, or press 0 to remove their labels."
            )
    return corpus if multi_label == corpus.multi_label else replace(corpus, multi_label=multi_label)


def _label_by_hand(
    corpus: Corpus, rows: Sequence[int], change: Callable[[Labels], Labels]
) -> Corpus:
    return annotations.decided_by_user(_relabel(corpus, rows, change), rows)


def _relabel(corpus: Corpus, rows: Sequence[int], change: Callable[[Labels], Labels]) -> Corpus:
    becomes = {kind: change(kind) for kind in {corpus.labels[row] for row in rows}}
    if all(kind == new for kind, new in becomes.items()):
        return corpus
    changed = list(corpus.labels)
    for row in rows:
        changed[row] = becomes[corpus.labels[row]]
    return replace(corpus, labels=tuple(changed))


def _dissolve(corpus: Corpus, name: str, change: Callable[[Labels], Labels]) -> Corpus:
    rows = [row for row, kind in enumerate(corpus.labels) if kind and name in kind]
    corpus = replace(_relabel(corpus, rows, change), classes=_other_classes(corpus, name))
    unlabelled = {row: "" for row in rows if corpus.labels[row] is None}
    corpus = annotations.with_cells(corpus, annotations.BY_MODEL, unlabelled)
    for column in (annotations.YOUR_LABEL, annotations.PARTNERS_LABEL):
        noted = enumerate(map(annotations.labels_in, corpus.columns.get(column, ())))
        cells = {row: annotations.cell_of(change(old)) for row, old in noted if old and name in old}
        corpus = annotations.with_cells(corpus, column, cells)
    # A disagreement ends when the two answers become one class, or when one of them is removed.
    ended = {row: "" for row in annotations.unsettled_rows(corpus) if not _disputed(corpus, row)}
    return annotations.with_cells(corpus, annotations.UNSETTLED, ended)


def _disputed(corpus: Corpus, row: int) -> bool:
    yours = annotations.noted_labels(corpus, annotations.YOUR_LABEL, row)
    theirs = annotations.noted_labels(corpus, annotations.PARTNERS_LABEL, row)
    return None not in (yours, theirs) and yours != theirs


def _without(labels: Labels, name: str) -> tuple[str, ...]:
    return sorted_classes(other for other in labels or () if other != name)


def _other_classes(corpus: Corpus, name: str) -> tuple[LabelClass, ...]:
    return tuple(other for other in corpus.classes if other.name != name)


def _free_name(name: str, others: Iterable[LabelClass]) -> str:
    name = " ".join(name.split())
    if not name:
        raise Refusal("A class needs a name.")
    # Names that the reader takes for one class would merge when an export is opened again.
    for other in others:
        if plain(name) == plain(other.name):
            raise Refusal(f"There is a class “{other.name}” already. Choose another name.")
    return name


def _check_length(text: str) -> None:
    if len(text) > limits.TEXT_CHARACTERS:
        raise Refusal(
            f"A text is longer than the limit of {limits.TEXT_CHARACTERS:,} characters. Split it "
            "into several texts."
        )
