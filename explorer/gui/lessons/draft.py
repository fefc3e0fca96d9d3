"""A lesson that a teacher is making, from captured states of the app."""

from typing import Any

from explorer.corpus.corpus import Corpus
from explorer.errors import Refusal
from explorer.gui.state import State
from explorer.lessons.schema import Lesson, Moment, Page, Stage
from explorer.lessons.staging import sample_name
from explorer.project.storing import stored_corpus

_NOT_CAPTURED = ("lessons", "hidden")


class Draft:
    def __init__(self) -> None:
        self.title = "My lesson"
        self.pages: list[Page] = []
        self.unsaved = False
        self._texts: dict[str, Corpus] = {}

    def add_page(self, state: State) -> None:
        self.pages.append(Page(setup=self._capture(state)))
        self.unsaved = True

    def add_reveal(self, number: int, state: State) -> None:
        """If only the step differs from the page's set-up, the reveal plays its way there."""
        setup, reveal = self.pages[number].setup, self._capture(state)
        reveal = reveal.changed(scene=dict.fromkeys(setup.scene) | reveal.scene)
        same_run = (setup.texts, setup.settings) == (reveal.texts, reveal.settings)
        self.revise(number, reveal=reveal, play=same_run and (reveal.step or 0) > (setup.step or 0))

    def revise(self, number: int, **changes: Any) -> None:
        self.pages[number] = self.pages[number].changed(**changes)
        self.unsaved = True

    def remove(self, number: int) -> None:
        del self.pages[number]
        self.unsaved = bool(self.pages)

    def lesson(self) -> Lesson:
        if not self.pages:
            raise Refusal("The lesson has no pages yet. Set the app up, then capture a page.")
        used = {stage.texts for page in self.pages for stage in (page.setup, page.revealed)}
        texts = {name: stored_corpus(own) for name, own in self._texts.items() if name in used}
        return Lesson(title=self.title or "My lesson", pages=tuple(self.pages), texts=texts)

    def _capture(self, state: State) -> Stage:
        scene = {
            name: value for name, value in state.scene.choices.items() if name not in _NOT_CAPTURED
        }
        pins = [
            Moment(
                settings=pin.settings.model_dump(),
                interventions=pin.interventions,
                step=int(pin.samples["step"][-1]),
            )
            for pin in state.scene.pins.values()
        ]
        return Stage(
            texts=self._name_of(state.corpus),
            settings=state.settings.model_dump(),
            interventions=state.experiment.interventions,
            step=state.player.step,
            scene=scene,
            row=state.selected_row,
            feature=state.selected_feature,
            pins=tuple(pins),
        )

    def _name_of(self, corpus: Corpus) -> str:
        known = (name for name, own in self._texts.items() if own is corpus)
        if not (name := next(known, None) or sample_name(corpus)):
            name = f"texts {len(self._texts) + 1}"
            self._texts[name] = corpus
        return name
