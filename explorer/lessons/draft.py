"""A lesson that a teacher is making. It never changes: each edit gives a new draft."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, NamedTuple, TypeVar

from explorer.corpus.corpus import Corpus
from explorer.errors import Refusal
from explorer.experiment.class_changes import ClassChange
from explorer.experiment.samples import Sample
from explorer.experiment.settings import Settings
from explorer.lessons.loading import in_full, sample_name
from explorer.lessons.scene import Panel, SceneChoices, choice_after
from explorer.lessons.schema import Lesson, Moment, Page, Setup
from explorer.project.project import Project
from explorer.project.storing import corpus_from, stored_corpus

AnyMoment = TypeVar("AnyMoment", bound=Moment)


class Capture(NamedTuple):
    """The app as it is at one moment."""

    project: Project
    step: int
    choices: SceneChoices
    row: int | None
    feature: str | None


@dataclass(frozen=True)
class Draft:
    title: str = "My lesson"
    summary: str = ""
    pages: tuple[Page, ...] = ()
    texts: Mapping[str, Corpus] = field(default_factory=dict, compare=False)
    """The texts that are not samples, by the names that the pages use for them."""
    identity: object = field(default=None, compare=False)
    """All versions of one lesson share it. It tells an edit from the opening of another lesson."""

    @classmethod
    def of(cls, lesson: Lesson) -> "Draft":
        """Each set-up and each reveal then stands by itself, as a captured one does."""
        whole = (page.changed(reveal=page.reveal and page.revealed) for page in lesson.pages)
        pages = (_with_setups(page, lambda setup: in_full(setup, lesson)) for page in whole)
        texts = {name: corpus_from(stored) for name, stored in lesson.texts.items()}
        return cls(lesson.title, lesson.summary, tuple(pages), texts, object())

    @property
    def work_titles(self) -> list[str]:
        """For each page, that of its set-up and that of its reveal."""
        return [work_title(setup) for page in self.pages for setup in (page.setup, page.revealed)]

    def check_pages(self) -> None:
        if not self.pages:
            raise Refusal(
                "The lesson has no pages yet. Set up the view that you want to show, then "
                "capture it as a page."
            )

    def lesson(self) -> Lesson:
        self.check_pages()
        used = {setup.texts for page in self.pages for setup in (page.setup, page.revealed)}
        texts = {name: stored_corpus(texts) for name, texts in self.texts.items() if name in used}
        title = self.title or Draft.title
        return Lesson(title=title, summary=self.summary, pages=self.pages, texts=texts)

    def with_new_page(self, number: int, capture: Capture) -> "Draft":
        draft, setup = self._captured(capture)
        return draft._spliced(number, 0, Page(setup=setup))

    def with_setup(self, number: int, capture: Capture) -> "Draft":
        page = self.pages[number]
        draft, setup = self._captured(capture, page.setup.scene.slide)
        return draft._with_moments(number, setup, page.reveal and page.revealed)

    def with_reveal(self, number: int, capture: Capture) -> "Draft":
        page = self.pages[number]
        draft, reveal = self._captured(capture, page.setup.scene.slide)
        return draft._with_moments(number, page.setup, reveal)

    def with_slide(self, number: int, panels: tuple[Panel, ...]) -> "Draft":
        def chosen(setup: Setup) -> Setup:
            return setup.changed(scene=setup.scene.then(SceneChoices(slide=panels)))

        return self._spliced(number, 1, _with_setups(self.pages[number], chosen))

    def revised(self, number: int, **changes: Any) -> "Draft":
        return self._spliced(number, 1, self.pages[number].changed(**changes))

    def duplicated(self, number: int) -> "Draft":
        return self._spliced(number, 0, self.pages[number])

    def swapped(self, number: int) -> "Draft":
        """That page with the one after it."""
        return self._spliced(number, 2, self.pages[number + 1], self.pages[number])

    def without(self, number: int) -> "Draft":
        return self._spliced(number, 1)

    def following(self, corpus_name: str, change: ClassChange) -> "Draft":
        """With a change of class carried through the pages that show the texts of that name."""
        texts = dict(self.texts)

        def setup_after(setup: Setup) -> Setup:
            name = setup.texts
            corpus = texts[name] if name in texts else Sample.named(name).load()[0]
            if corpus.name != corpus_name or change.old not in corpus.class_named:
                return setup
            on_page = ClassChange(corpus, change.old, change.new)
            try:
                edited = on_page.corpus(corpus)
            except Refusal:  # The page has a class of its own by nearly that name.
                return setup
            given = setup.scene.model_dump(exclude_unset=True)
            return _moment_after(on_page, setup).changed(
                texts=_name_among(texts, edited),
                scene=dict(choice_after(on_page, choice) for choice in given.items()),
                feature=on_page.feature(setup.feature),
                pins=[_moment_after(on_page, pin) for pin in setup.pins],
            )

        pages = tuple(_with_setups(page, setup_after) for page in self.pages)
        return replace(self, pages=pages, texts=texts)

    def _with_moments(self, number: int, setup: Setup, reveal: Setup | None) -> "Draft":
        """If only the step differs from the page's set-up, the reveal plays its way there."""
        play = False
        if reveal:
            named = setup.scene.model_fields_set | reveal.scene.model_fields_set
            reveal = reveal.changed(scene=reveal.scene.model_dump(include=named))
            same_run = (setup.texts, setup.settings) == (reveal.texts, reveal.settings)
            places = {moment.step or moment.epochs_done for moment in (setup, reveal)}
            play = same_run and len(places) > 1
        return self.revised(number, setup=setup, reveal=reveal, play=play)

    def _spliced(self, number: int, count: int, *pages: Page) -> "Draft":
        return replace(self, pages=(*self.pages[:number], *pages, *self.pages[number + count :]))

    def _captured(self, capture: Capture, slide: tuple[Panel, ...] = ()) -> tuple["Draft", Setup]:
        """The set-up, and this draft with the texts that it needs."""
        texts, run = dict(self.texts), capture.project.experiment
        scene = capture.choices.changed(slide=slide)
        pins = (
            Moment(
                settings=pin.settings.model_dump(),
                interventions=pin.interventions,
                epochs_done=float(pin.point),
            )
            for pin in capture.project.pins.values()
        )
        setup = Setup(
            texts=_name_among(texts, run.corpus),
            settings=run.settings.model_dump(),
            interventions=run.interventions,
            step=capture.step,
            scene=SceneChoices(**scene.model_dump(exclude_defaults=True)),
            row=capture.row,
            feature=capture.feature,
            pins=tuple(pins),
        )
        return replace(self, texts=texts), setup


def work_title(setup: Setup) -> str:
    """The name under which the project keeps changes to this set-up that are not captured yet.

    It stays the same when the page is moved, or is given other words or another slide.
    """
    content = json.dumps(setup.model_dump(exclude={"scene": {"slide"}}), sort_keys=True)
    return f"A page in the lesson editor ({hashlib.sha256(content.encode()).hexdigest()[:12]})"


def _name_among(texts: dict[str, Corpus], corpus: Corpus) -> str:
    """Its name in a page. If it is neither a sample nor among `texts`, it is added to them."""
    known = (name for name, other in texts.items() if other.same_as(corpus))
    if not (name := next(known, None) or sample_name(corpus)):
        name = next(f"texts {n}" for n in count(1) if f"texts {n}" not in texts)
        texts[name] = corpus
    return name


def _with_setups(page: Page, change: Callable[[Setup], Setup]) -> Page:
    return page.changed(setup=change(page.setup), reveal=page.reveal and change(page.reveal))


def _moment_after(change: ClassChange, moment: AnyMoment) -> AnyMoment:
    settings = change.settings(Settings().changed(**moment.settings))
    interventions = change.interventions(moment.interventions, settings)
    return moment.changed(settings=settings.model_dump(), interventions=interventions)
