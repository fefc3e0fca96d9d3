"""The bundled samples, each with settings under which the toggles make a visible difference."""

import json
from dataclasses import dataclass, replace
from typing import Any

from explorer.bundled import RESOURCES
from explorer.corpus.corpus import Corpus
from explorer.experiment.settings import Settings

NAMES = ("reviews", "topics", "genres", "languages", "tiny")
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
        lines = (_FOLDER / f"{self.name}.tsv").read_text(encoding="utf-8").splitlines()[1:]
        rows = [line.split("\t") for line in lines]
        corpus = Corpus.of([row[0] for row in rows], [(row[1],) for row in rows], name=self.title)
        return replace(corpus, description=self.description), Settings().changed(**self.settings)
