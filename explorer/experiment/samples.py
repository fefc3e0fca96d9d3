"""The bundled samples, each with settings under which the toggles make a visible difference."""

import json
from dataclasses import dataclass, replace
from typing import Any

from explorer.bundled import RESOURCES
from explorer.corpus.corpus import Corpus
from explorer.experiment.settings import Settings

NAMES = (
    *("reviews", "topics", "genres", "languages", "authors", "aspects", "senses"),
    *("tagging", "six-features", "rambling", "negation", "urgent", "next-word"),
    *("tiny", "two-words"),
)
DEFAULT = NAMES[0]
_FOLDER = RESOURCES / "samples"


@dataclass(frozen=True)
class Sample:
    name: str
    title: str
    description: str
    settings: dict[str, Any]

    @classmethod
    def named(cls, name: str) -> "Sample":
        return cls(name, **json.loads((_FOLDER / f"{name}.json").read_bytes()))

    def load(self) -> tuple[Corpus, Settings]:
        # The format is known, so the app starts without loading the reader that has to find it.
        lines = (_FOLDER / f"{self.name}.tsv").read_text(encoding="utf-8").splitlines()
        rows = (line.split("\t") for line in lines)
        columns = {cells[0]: cells[1:] for cells in zip(*rows, strict=True)}
        texts, labels = (
            columns.pop("text"),
            [tuple(cell.split(",")) for cell in columns.pop("label")],
        )
        corpus = Corpus.of(texts, labels, name=self.title, columns=columns)
        return replace(corpus, description=self.description), Settings().changed(**self.settings)
