"""A lesson that a teacher is making, from captured states of the app."""

from collections.abc import Callable
from dataclasses import fields
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import ValidationError

from explorer.corpus.corpus import Corpus
from explorer.errors import Refusal
from explorer.experiment.class_changes import ClassChange
from explorer.experiment.samples import Sample
from explorer.experiment.settings import Settings
from explorer.lessons.loading import sample_name
from explorer.lessons.scene import SceneChoices, choice_after
from explorer.lessons.schema import Lesson, Moment, Page, Setup
from explorer.project.storing import corpus_from, stored_corpus

if TYPE_CHECKING:
    from explorer.gui.state.state import State

AnyMoment = TypeVar("AnyMoment", bound=Moment)


class Draft:
    def __init__(self, changed: Callable[[], object]) -> None:
        self._changed = changed
        self.title = "My lesson"
        self.pages: list[Page] = []
        self.unsaved = False
        self._texts: dict[str, Corpus] = {}

    def add_page(self, state: "State") -> None:
        self.pages.append(Page(setup=self._capture(state)))
        self.mark(unsaved=True)

    def add_reveal(self, number: int, state: "State") -> None:
        """If only the step differs from the page's set-up, the reveal plays its way there."""
        setup, reveal = self.pages[number].setup, self._capture(state)
        named = setup.scene.model_fields_set | reveal.scene.model_fields_set
        reveal = reveal.changed(scene=reveal.scene.model_dump(include=named))
        same_run = (setup.texts, setup.settings) == (reveal.texts, reveal.settings)
        self.revise(number, reveal=reveal, play=same_run and (reveal.step or 0) > (setup.step or 0))

    def revise(self, number: int, **changes: Any) -> None:
        self.pages[number] = self.pages[number].changed(**changes)
        self.mark(unsaved=True)

    def remove(self, number: int) -> None:
        del self.pages[number]
        self.mark(unsaved=True)

    def set_title(self, title: str) -> None:
        self.title = title
        self.mark(unsaved=True)

    def mark(self, *, unsaved: bool) -> None:
        self.unsaved = unsaved and bool(self.pages)
        self._changed()

    def copy(self) -> "Draft":
        """One that the worker can read while this one changes."""
        copy = Draft(lambda: None)
        copy.title, copy.pages, copy._texts = self.title, [*self.pages], {**self._texts}
        return copy

    def recover(self, content: dict[str, Any]) -> None:
        """Add the pages of a recovered draft to any that are here."""
        try:
            lesson = Lesson.model_validate(content)
        except ValidationError:
            raise Refusal("The lesson that was being made is damaged, and is left out.") from None
        names = {name: self._name_of(corpus_from(own)) for name, own in lesson.texts.items()}
        self.title = self.title if self.pages else lesson.title
        self.pages += [
            _with_setups(page, lambda own: own.changed(texts=names.get(own.texts, own.texts)))
            for page in lesson.pages
        ]
        self.mark(unsaved=True)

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

        pages = [
            _with_setups(page, lambda setup: change.carry(setup, setup_after, back))
            for page in self.pages
        ]
        if pages != self.pages:
            self.pages = pages
            self.mark(unsaved=True)

    def lesson(self) -> Lesson:
        if not self.pages:
            raise Refusal("The lesson has no pages yet. Set the app up, then capture a page.")
        used = {setup.texts for page in self.pages for setup in (page.setup, page.revealed)}
        texts = {name: stored_corpus(own) for name, own in self._texts.items() if name in used}
        return Lesson(title=self.title or "My lesson", pages=tuple(self.pages), texts=texts)

    def _capture(self, state: "State") -> Setup:
        pins = [
            Moment(
                settings=pin.settings.model_dump(),
                interventions=pin.interventions,
                step=int(pin.samples["step"][-1]),
            )
            for pin in state.scene.pins.values()
        ]
        return Setup(
            texts=self._name_of(state.corpus),
            settings=state.settings.model_dump(),
            interventions=state.experiment.interventions,
            step=state.player.step,
            scene=SceneChoices(**state.scene.choices.model_dump(exclude_defaults=True)),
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


def _same(one: Corpus, other: Corpus) -> bool:
    return all(getattr(one, own.name) == getattr(other, own.name) for own in fields(Corpus))


def _with_setups(page: Page, change: Callable[[Setup], Setup]) -> Page:
    return page.changed(setup=change(page.setup), reveal=page.reveal and change(page.reveal))


def _moment_after(change: ClassChange, moment: AnyMoment) -> AnyMoment:
    settings = change.settings(Settings().changed(**moment.settings))
    interventions = change.interventions(moment.interventions, settings)
    return moment.changed(settings=settings.model_dump(), interventions=interventions)
