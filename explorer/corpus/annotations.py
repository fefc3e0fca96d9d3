"""What the user notes about texts: tags, which labels are the model's, and a partner's labels.

They are kept as columns of the corpus, so they are saved, exported and deleted with their texts.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from explorer.corpus.corpus import Corpus, Labels

TAGS = "error tags"
BY_MODEL = "labelled by model"
YOUR_LABEL = "your label before merging"
PARTNERS_LABEL = "partner's label"
UNSETTLED = "open disagreement"
OF_A_MERGE = (YOUR_LABEL, PARTNERS_LABEL, UNSETTLED)
ANNOTATIONS = (TAGS, BY_MODEL, *OF_A_MERGE)
YES = "yes"


def with_cells(corpus: Corpus, column: str, cells: Mapping[int, str]) -> Corpus:
    """Set some cells, by row. A column exists only while one of its cells is filled."""
    before = corpus.columns.get(column)
    if all(cell == (before[row] if before else "") for row, cell in cells.items()):
        return corpus
    after = list(before or ("",) * len(corpus))
    for row, cell in cells.items():
        after[row] = cell
    columns = {**corpus.columns, column: tuple(after)}
    if not any(after):
        del columns[column]
    return replace(corpus, columns=columns)


def without_columns(corpus: Corpus, names: Sequence[str]) -> Corpus:
    return replace(corpus, columns={n: c for n, c in corpus.columns.items() if n not in names})


def is_by_model(corpus: Corpus, row: int) -> bool:
    marks = corpus.columns.get(BY_MODEL)
    return marks is not None and marks[row] == YES and corpus.labels[row] is not None


def rows_by_model(corpus: Corpus) -> list[int]:
    """The texts whose label is a guess that the user accepted."""
    marked = enumerate(corpus.columns.get(BY_MODEL, ()))
    return [row for row, cell in marked if cell == YES and corpus.labels[row] is not None]


def unsettled_rows(corpus: Corpus) -> list[int]:
    return [row for row, cell in enumerate(corpus.columns.get(UNSETTLED, ())) if cell == YES]


def disagreeing_rows(corpus: Corpus) -> list[int]:
    """Those of the latest merge, whether settled or not."""
    columns = (corpus.columns.get(name, ()) for name in (YOUR_LABEL, PARTNERS_LABEL))
    pairs = enumerate(zip(*columns, strict=False))
    return [row for row, (yours, theirs) in pairs if yours and theirs and yours != theirs]


def decided_by_user(corpus: Corpus, rows: Sequence[int]) -> Corpus:
    """A label that the user gives is no longer the model's, and settles any disagreement."""
    for column in (BY_MODEL, UNSETTLED):
        if column in corpus.columns:
            corpus = with_cells(corpus, column, dict.fromkeys(rows, ""))
    return corpus


def cell_of(labels: Labels) -> str:
    """One label is written as it is, and any other number of them as a JSON list."""
    if labels is None:
        return ""
    if len(labels) == 1 and not labels[0].startswith("["):
        return labels[0]
    return json.dumps(labels, ensure_ascii=False)


def labels_in(cell: str) -> Labels:
    if cell.startswith("["):
        try:
            return tuple(map(str, json.loads(cell)))
        except (ValueError, RecursionError):
            pass
    return (cell,) if cell else None


def noted_labels(corpus: Corpus, column: str, row: int) -> Labels:
    return labels_in(corpus.columns[column][row]) if column in corpus.columns else None


def tags_in(cell: str) -> tuple[str, ...]:
    """Commas separate tags. They are in lower case, so that two spellings count as one tag."""
    tags = (" ".join(tag.lower().split()) for tag in cell.split(","))
    return tuple(dict.fromkeys(filter(None, tags)))


def tags_of(corpus: Corpus, row: int) -> tuple[str, ...]:
    return tags_in(corpus.columns[TAGS][row]) if TAGS in corpus.columns else ()


def set_tags(corpus: Corpus, row: int, tags: Iterable[str]) -> Corpus:
    return with_cells(corpus, TAGS, {row: ", ".join(tags_in(",".join(tags)))})
