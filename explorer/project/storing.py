"""Saving and loading a project: the user's work, the settings and the place in the run."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

from explorer import documents, limits
from explorer.corpus.corpus import Corpus, LabelClass, Labels, Part
from explorer.errors import Refusal
from explorer.experiment.experiment import Experiment
from explorer.files import open_text, replacing
from explorer.project.migrations import MIGRATIONS
from explorer.project.project import LessonWork, PageWork, Project
from explorer.project.schema import (
    KIND,
    SUFFIX,
    VERSION,
    StoredCorpus,
    StoredLessonWork,
    StoredPageWork,
    StoredProject,
)
from explorer.work import Progress, Work

_SLICE = 5000
_PART_NAMES: dict[Part | None, str | None] = {part: part.name.lower() for part in Part}
_PART_NAMES[None] = None
_dump = partial(json.dumps, ensure_ascii=False)


class ProjectFile(NamedTuple):
    project: Project
    point: Fraction = Fraction(0)
    """How far the run has got, in epochs."""
    draft: dict[str, Any] | None = None
    """The lesson being made. Only a recovery copy has it: a project may go to students."""
    digest: bytes | None = None
    """Of the file that it was loaded from."""

    @property
    def experiment(self) -> Experiment:
        return self.project.experiment


class _FileChangedError(Exception):
    pass


def is_project(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX or documents.looks_like(path, KIND)


def save(content: ProjectFile, path: Path, expected: bytes | None = None) -> Work[bytes | None]:
    """Returns the new file's digest, or None if a file is there that is not the `expected` one."""
    try:
        with replacing(path) as temporary:
            yield from _write(content, temporary)
            digest = yield from digest_of(temporary)
            # Checked last, to leave another writer the least time to slip in.
            if expected and (yield from digest_of(path)) not in (expected, None):
                raise _FileChangedError
    except _FileChangedError:
        return None
    return digest


def digest_of(path: Path) -> Work[bytes | None]:
    if not path.is_file():
        return None
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while piece := file.read(2**21):
            digest.update(piece)
            yield Progress("Checking the file", 1.0)
    return digest.digest()


def _write(content: ProjectFile, path: Path) -> Work[None]:
    project, experiment, corpus = content.project, content.experiment, content.project.corpus
    head = {
        **documents.heading(KIND, VERSION),
        **_about(corpus),
        "settings": experiment.settings.model_dump(),
        "interventions": [change.model_dump() for change in experiment.interventions],
        "given": sorted(experiment.given),
        "position": content.point.as_integer_ratio(),
        "pins": {name: pin.model_dump() for name, pin in project.pins.items()},
        "new_texts": project.new_texts,
        "author": project.author,
        "notes": project.notes,
        "report": [item.model_dump(exclude_defaults=True) for item in project.report],
        "cross_validated": project.cross_validated,
        "times_unsealed": project.times_unsealed,
        "lessons": {title: _stored_lesson(work) for title, work in project.lessons.items()},
        **({"draft": content.draft} if content.draft else {}),
    }
    # Half a surrogate pair has no UTF-8, and Python's escape for it is JSON's too.
    with open_text(path) as file:
        file.write("{\n")
        file.writelines(f"{_dump(name)}: {_dump(value)},\n" for name, value in head.items())
        for name, items in _lists(corpus).items():
            yield from _write_list(file, name, items)
            file.write(",\n")
        file.write('"columns": {')
        for number, (name, cells) in enumerate(corpus.columns.items()):
            file.write(",\n" if number else "\n")
            yield from _write_list(file, name, cells)
        file.write("}\n}\n")
        if file.tell() > limits.DOCUMENT_BYTES:
            raise Refusal(
                "The project is so large that it could not be opened again. Export the texts "
                "instead."
            )


def load(path: Path) -> Work[ProjectFile]:
    yield Progress(f"Opening {path.name}", 0.0)
    digest = None
    # Reading the document says what is wrong with a file that is unreadable or too large.
    with suppress(OSError):
        if path.stat().st_size <= limits.DOCUMENT_BYTES:
            digest = yield from digest_of(path)
    stored = documents.read_document(path, KIND, StoredProject, MIGRATIONS)
    yield Progress(f"Opening {path.name}", 0.8)
    point = min(Fraction(*stored.position), Fraction(stored.settings.epochs))
    experiment = Experiment(
        corpus_from(stored), stored.settings, stored.interventions, stored.given
    )
    project = Project(
        experiment,
        pins=dict(sorted(stored.pins.items())),
        cross_validated=stored.cross_validated,
        new_texts=stored.new_texts,
        author=stored.author,
        notes=stored.notes,
        report=stored.report,
        times_unsealed=stored.times_unsealed,
        lessons={title: _lesson_from(work) for title, work in stored.lessons.items()},
    )
    return ProjectFile(project, point, stored.draft, digest)


def corpus_from(stored: StoredCorpus) -> Corpus:
    # Texts with the same labels share one tuple.
    shared: dict[Labels, Labels] = {}
    labels = (None if names is None else tuple(names) for names in stored.labels)
    part_named = {name: part for part, name in _PART_NAMES.items()}
    classes = (
        LabelClass(stored_class.name, stored_class.slot, stored_class.colour)
        for stored_class in stored.classes
    )
    return Corpus(
        name=stored.name,
        texts=tuple(stored.texts),
        labels=tuple(shared.setdefault(names, names) for names in labels),
        parts=tuple(part_named[name] for name in stored.parts),
        classes=tuple(sorted(classes, key=lambda label_class: label_class.slot)),
        multi_label=stored.multi_label,
        columns={name: tuple(cells) for name, cells in stored.columns.items()},
        description=stored.description,
    )


def stored_corpus(corpus: Corpus) -> StoredCorpus:
    """For texts that travel inside another file."""
    lists = {name: list(items) for name, items in _lists(corpus).items()}
    lists["labels"] = [None if names is None else list(names) for names in corpus.labels]
    return StoredCorpus.model_validate({**_about(corpus), **lists, "columns": corpus.columns})


def _stored_lesson(work: LessonWork) -> dict[str, Any]:
    pages = {
        key: StoredPageWork(
            texts=None if page.corpus is None else stored_corpus(page.corpus),
            settings=page.settings,
            interventions=page.interventions,
            new_texts=page.new_texts,
        )
        for key, page in work.pages.items()
    }
    return StoredLessonWork.model_validate(vars(work) | {"pages": pages}).model_dump()


def _lesson_from(stored: StoredLessonWork) -> LessonWork:
    pages = {
        key: PageWork(
            corpus_from(page.texts) if page.texts else None,
            page.settings,
            page.interventions,
            page.new_texts,
        )
        for key, page in stored.pages.items()
    }
    return LessonWork(pages, stored.pins, stored.answers, stored.seed, stored.assignment)


def _about(corpus: Corpus) -> dict[str, Any]:
    return {
        "name": corpus.name,
        "description": corpus.description,
        "multi_label": corpus.multi_label,
        "classes": [asdict(label_class) for label_class in corpus.classes],
    }


def _lists(corpus: Corpus) -> dict[str, Sequence[Any]]:
    parts = [_PART_NAMES[part] for part in corpus.parts]
    return {"texts": corpus.texts, "labels": corpus.labels, "parts": parts}


def _write_list(file: IO[str], name: str, items: Sequence[Any]) -> Work[None]:
    file.write(f"{_dump(name)}: [")
    for start in range(0, len(items), _SLICE):
        yield Progress("Saving", start / len(items))
        lines = _dump(items[start : start + _SLICE], separators=(",\n", ": "))
        file.write(f"{',' if start else ''}\n{lines[1:-1]}")
    file.write("\n]")
