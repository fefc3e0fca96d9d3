"""A lesson that a teacher is making or editing, from captured states of the app, with undo."""

from collections.abc import Callable
from copy import copy
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from pydantic import ValidationError

from explorer.corpus.corpus import Corpus
from explorer.errors import Refusal
from explorer.experiment.class_changes import ClassChange
from explorer.experiment.samples import Sample
from explorer.experiment.settings import Settings
from explorer.lessons.loading import in_full, sample_name
from explorer.lessons.scene import Panel, SceneChoices, choice_after
from explorer.lessons.schema import Lesson, Moment, Page, Setup
from explorer.project.storing import corpus_from, digest_of, stored_corpus
from explorer.work import finish

if TYPE_CHECKING:
    from explorer.gui.state.state import State

WORDS = ("title", "note", "question", "answer")
AnyMoment = TypeVar("AnyMoment", bound=Moment)


class _Version(NamedTuple):
    title: str
    pages: tuple[Page, ...]


class Draft:
    def __init__(self, changed: Callable[[], object]) -> None:
        self._changed = changed
        self.clear()

    def clear(self) -> None:
        self.path: Path | None = None
        self._now = self._saved = _Version("My lesson", ())
        self._summary = ""
        self._digest: bytes | None = None
        self._texts: dict[str, Corpus] = {}
        self._past: list[_Version] = []
        self._undone: list[_Version] = []
        self._typing: object = None
        """The box that the last change was typed in. A run of typing is undone as one."""

    @property
    def title(self) -> str:
        return self._now.title

    @property
    def pages(self) -> tuple[Page, ...]:
        return self._now.pages

    @property
    def unsaved(self) -> bool:
        return bool(self.pages) and self._now != self._saved

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    @property
    def changed_elsewhere(self) -> bool:
        return self.path is not None and _digest(self.path) != self._digest

    def take(self, lesson: Lesson, path: Path | None) -> None:
        """In place of all that was here."""
        self.clear()
        self._summary = lesson.summary
        self._now = _Version(lesson.title, self._pages_of(lesson))
        self.mark_saved(path)

    def mark_saved(self, path: Path | None) -> None:
        self.path, self._saved, self._typing = path and path.absolute(), self._now, None
        self._digest = _digest(path) if path else None
        self._changed()

    def add_page(self, state: "State", number: int | None = None) -> None:
        """At that place, or else last."""
        number = len(self.pages) if number is None else number
        self._replace(number, 0, Page(setup=self._capture(state)))

    def capture_setup(self, number: int, state: "State") -> None:
        page = self.pages[number]
        slide = page.setup.scene.slide
        self._set_moments(number, self._capture(state, slide), page.reveal and page.revealed)

    def capture_reveal(self, number: int, state: "State") -> None:
        page = self.pages[number]
        self._set_moments(number, page.setup, self._capture(state, page.setup.scene.slide))

    def set_slide(self, number: int, panels: tuple[Panel, ...]) -> None:
        def chosen(setup: Setup) -> Setup:
            return setup.changed(scene=setup.scene.then(SceneChoices(slide=panels)))

        self._replace(number, 1, _with_setups(self.pages[number], chosen))

    def revise(self, number: int, **changes: Any) -> None:
        typing = (number, *changes) if changes.keys() <= set(WORDS) else None
        self._replace(number, 1, self.pages[number].changed(**changes), typing=typing)

    def duplicate(self, number: int) -> None:
        self._replace(number, 0, self.pages[number])

    def swap(self, number: int) -> None:
        """With the page after it."""
        self._replace(number, 2, self.pages[number + 1], self.pages[number])

    def remove(self, number: int) -> None:
        self._replace(number, 1)

    def set_title(self, title: str) -> None:
        self._become(self._now._replace(title=title), typing="title")

    def undo(self) -> None:
        self._travel(self._past, self._undone)

    def redo(self) -> None:
        self._travel(self._undone, self._past)

    def copy(self) -> "Draft":
        """One that the worker can read while this one changes."""
        twin = copy(self)
        twin._texts = {**self._texts}
        return twin

    def recover(self, content: dict[str, Any]) -> None:
        """Add the pages of a recovered draft to any that are here."""
        try:
            lesson = Lesson.model_validate(content)
        except ValidationError:
            raise Refusal("The lesson that was being made is damaged, and is left out.") from None
        if not self.unsaved:
            self.clear()
        title = self.title if self.pages else lesson.title
        self._become(_Version(title, (*self.pages, *self._pages_of(lesson))))

    def follow(self, texts: str, change: ClassChange, back: Corpus | None) -> None:
        """Carry a change of class through the pages that show the `texts` of that name."""

        def setup_after(change: ClassChange, setup: Setup) -> Setup:
            own = self._texts
            corpus = own[setup.texts] if setup.texts in own else Sample.named(setup.texts).load()[0]
            if corpus.name != texts or change.old not in corpus.class_named:
                return setup
            change = ClassChange(corpus, change.old, change.new)
            try:
                edited = change.corpus(corpus)
            except Refusal:  # The page has a class of its own by nearly that name.
                return setup
            given = setup.scene.model_dump(exclude_unset=True)
            return _moment_after(change, setup).changed(
                texts=self._name_of(edited),
                scene=dict(choice_after(change, own) for own in given.items()),
                feature=change.feature(setup.feature),
                pins=[_moment_after(change, pin) for pin in setup.pins],
            )

        pages = (
            _with_setups(page, lambda setup: change.carry(setup, setup_after, back))
            for page in self.pages
        )
        self._become(self._now._replace(pages=tuple(pages)))

    def lesson(self) -> Lesson:
        if not self.pages:
            raise Refusal("The lesson has no pages yet. Set the app up, then capture a page.")
        used = {setup.texts for page in self.pages for setup in (page.setup, page.revealed)}
        texts = {name: stored_corpus(own) for name, own in self._texts.items() if name in used}
        title = self.title or "My lesson"
        return Lesson(title=title, summary=self._summary, pages=self.pages, texts=texts)

    def _pages_of(self, lesson: Lesson) -> tuple[Page, ...]:
        """Each set-up and each reveal then stands by itself, as a captured one does."""
        names = {name: self._name_of(corpus_from(own)) for name, own in lesson.texts.items()}

        def alone(setup: Setup) -> Setup:
            return in_full(setup, lesson).changed(texts=names.get(setup.texts, setup.texts))

        whole = (page.changed(reveal=page.reveal and page.revealed) for page in lesson.pages)
        return tuple(_with_setups(page, alone) for page in whole)

    def _set_moments(self, number: int, setup: Setup, reveal: Setup | None) -> None:
        """If only the step differs from the page's set-up, the reveal plays its way there."""
        play = False
        if reveal:
            named = setup.scene.model_fields_set | reveal.scene.model_fields_set
            reveal = reveal.changed(scene=reveal.scene.model_dump(include=named))
            same_run = (setup.texts, setup.settings) == (reveal.texts, reveal.settings)
            play = same_run and (reveal.step or reveal.epochs_done) != (
                setup.step or setup.epochs_done
            )
        self.revise(number, setup=setup, reveal=reveal, play=play)

    def _replace(self, number: int, count: int, *pages: Page, typing: object = None) -> None:
        pages = (*self.pages[:number], *pages, *self.pages[number + count :])
        self._become(self._now._replace(pages=pages), typing)

    def _become(self, version: _Version, typing: object = None) -> None:
        if version != self._now:
            if typing is None or typing != self._typing:
                self._past.append(self._now)
            self._now, self._undone, self._typing = version, [], typing
            self._changed()

    def _travel(self, source: list[_Version], left: list[_Version]) -> None:
        if source:
            left.append(self._now)
            self._now, self._typing = source.pop(), None
            self._changed()

    def _capture(self, state: "State", slide: tuple[Panel, ...] = ()) -> Setup:
        scene = state.scene.choices.changed(slide=slide)
        pins = [
            Moment(
                settings=pin.settings.model_dump(),
                interventions=pin.interventions,
                epochs_done=float(pin.point),
            )
            for pin in state.scene.pins.values()
        ]
        return Setup(
            texts=self._name_of(state.corpus),
            settings=state.settings.model_dump(),
            interventions=state.experiment.interventions,
            step=state.player.step,
            scene=SceneChoices(**scene.model_dump(exclude_defaults=True)),
            row=state.selected_row,
            feature=state.selected_feature,
            pins=tuple(pins),
        )

    def _name_of(self, corpus: Corpus) -> str:
        known = (name for name, own in self._texts.items() if _same(own, corpus))
        if not (name := next(known, None) or sample_name(corpus)):
            name = f"texts {len(self._texts) + 1}"
            self._texts[name] = corpus
        return name


def _digest(path: Path) -> bytes | None:
    """None if it cannot be read."""
    try:
        return finish(digest_of(path))
    except OSError:
        return None


def _same(one: Corpus, other: Corpus) -> bool:
    return all(getattr(one, own.name) == getattr(other, own.name) for own in fields(Corpus))


def _with_setups(page: Page, change: Callable[[Setup], Setup]) -> Page:
    return page.changed(setup=change(page.setup), reveal=page.reveal and change(page.reveal))


def _moment_after(change: ClassChange, moment: AnyMoment) -> AnyMoment:
    settings = change.settings(Settings().changed(**moment.settings))
    interventions = change.interventions(moment.interventions, settings)
    return moment.changed(settings=settings.model_dump(), interventions=interventions)
