"""What the lecturer marks against: the key, the starter's texts, and the test texts."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from explorer.corpus import edits
from explorer.corpus.corpus import Corpus, Part
from explorer.errors import Refusal, message
from explorer.experiment.checks import check_held_out, held_out_notes
from explorer.experiment.experiment import Experiment
from explorer.experiment.held_out import with_held_out, with_present_parts
from explorer.experiment.preparing import Preparer
from explorer.lessons import library
from explorer.lessons.schema import Lesson
from explorer.marking.copies import CopyFinder
from explorer.project import storing
from explorer.project.loading import LoadRequest, load
from explorer.reading import clues
from explorer.reading.options import ReadOptions
from explorer.reading.reading import read
from explorer.work import Work


@dataclass(frozen=True, eq=False)
class Starter:
    """The texts that were handed out."""

    experiment: Experiment
    parts: tuple[Part | None, ...]
    """What the split makes of each text."""

    @property
    def corpus(self) -> Corpus:
        return self.experiment.corpus

    def texts_of(self, part: Part) -> Corpus:
        labels = self.corpus.labels
        others = (at for at, found in enumerate(self.parts) if found != part or labels[at] is None)
        return edits.delete_texts(self.corpus, others)

    @cached_property
    def validation(self) -> Corpus:
        return self.texts_of(Part.VALIDATION)

    @cached_property
    def validation_copies(self) -> CopyFinder:
        return CopyFinder(self.validation.texts)


@dataclass(eq=False)
class Scheme:
    key: Lesson | None = None
    starter: Starter | None = None
    test: Corpus | None = None
    """The test file or, without one, the starter's test texts."""
    files: Sequence[Path] = ()
    notes: list[str] = field(default_factory=list)
    """What to tell the lecturer once, and to hold against no student."""
    flaws: list[str] = field(default_factory=list)
    """What `held_out_notes` says of the texts as they were handed out."""

    @cached_property
    def test_copies(self) -> CopyFinder:
        return CopyFinder(self.test.texts if self.test else ())

    def add_flaws(self, flaws: Sequence[str]) -> None:
        new = [flaw for flaw in flaws if flaw not in self.flaws]
        self.flaws += new
        self.notes += (f"In the texts that you handed out: {flaw}" for flaw in new)


def load_scheme(
    starters: Sequence[Path], test: Sequence[Path], options: ReadOptions
) -> Work[Scheme]:
    """`options` say how to read the files of texts among them."""
    lessons = [path for path in starters if library.is_lesson(path)]
    scheme = Scheme(_load_key(lessons), files=[*starters, *test])
    if test:
        reading = yield from read(test, options)
        if not reading.corpus.labelled_count:
            raise Refusal(
                message("The test texts have no labels. Name their column with {--label-column}.")
            )
        scheme.test = reading.corpus
        scheme.notes += reading.notes
    if paths := [file for path in starters if path not in lessons for file in _tables_in(path)]:
        yield from _add_starter(scheme, paths, options)
    return scheme


def has_texts_to_read(starters: Sequence[Path], test: Sequence[Path]) -> bool:
    return bool(test) or not all(
        library.is_lesson(path) or storing.is_project(path) for path in starters
    )


def _tables_in(path: Path) -> list[Path]:
    """A folder's tables, such as train.csv and dev.csv. Any other path is read as it is."""
    tables = [
        file
        for file in sorted(path.glob("[!.]*"))
        if file.suffix.lower() in clues.TABLE_SUFFIXES and not clues.is_about_the_data(file.name)
    ]
    return tables or [path]


def _load_key(paths: Sequence[Path]) -> Lesson | None:
    if not paths:
        return None
    if len(paths) > 1:
        raise Refusal("Only one lesson can be the key. Mark one assignment at a time.")
    lesson = library.load(paths[0])
    if lesson.assignment:
        raise Refusal(
            f"{paths[0].name} is the students' copy, which has no key. Give your own copy of the "
            "lesson."
        )
    if not lesson.questions:
        raise Refusal(f"No page of {paths[0].name} takes an answer, so it cannot be a key.")
    lesson.check_keys()
    return lesson


def _add_starter(scheme: Scheme, paths: Sequence[Path], options: ReadOptions) -> Work[None]:
    loaded = yield from load(LoadRequest(paths, options=options))
    corpus, settings = loaded.experiment.corpus, loaded.experiment.settings
    scheme.notes += loaded.reading_notes
    parts = (yield from with_present_parts(corpus, settings)).parts
    scheme.starter = starter = Starter(loaded.experiment, parts)
    if not len(starter.validation):
        scheme.notes.append(
            "The starter has no validation texts, so each project is scored on its own."
        )
    if scheme.test is not None:
        corpus = yield from with_held_out(corpus, settings, scheme.test, Part.TEST)
        check_held_out(corpus, settings)
    elif len(test := starter.texts_of(Part.TEST)):
        scheme.test = replace(test, parts=(None,) * len(test))
    if corpus.model_classes:
        dataset = yield from Preparer().prepare(corpus, settings, with_map=False)
        scheme.add_flaws(held_out_notes(dataset))
