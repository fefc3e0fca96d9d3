"""The Language model tab: n-gram counts, smoothing and perplexity."""

from functools import partial
from typing import Any, cast

from explorer.experiment.dataset import Dataset
from explorer.experiment.settings import Settings
from explorer.explain.language.study import Study, study
from explorer.gui.state.state import State
from explorer.gui.state.worker import CANCELLED
from explorer.gui.tabs.language.controls import LanguageControls
from explorer.gui.tabs.language.next_page import NextPage
from explorer.gui.tabs.language.page import Page, card
from explorer.gui.tabs.language.perplexity_page import PerplexityPage
from explorer.gui.tabs.language.sentence_page import SentencePage
from explorer.gui.tabs.language.zipf_page import ZipfPage
from explorer.gui.widgets.basics import button, column, holder, message, row
from explorer.gui.widgets.inputs import Choices
from explorer.gui.widgets.view import AskingView, Pages
from explorer.work import Work

PAGES: dict[str, tuple[str, type[Page]]] = {
    "zipf": ("Zipf's law", ZipfPage),
    "next": ("Next word", NextPage),
    "sentence": ("A sentence", SentencePage),
    "perplexity": ("Perplexity", PerplexityPage),
}


class LanguageTab(AskingView):
    def __init__(self, state: State) -> None:
        watched = state.settings_changed, state.player.dataset_changed
        super().__init__(state, "language model", *watched)
        self.study: Study | None = None
        self.controls = LanguageControls(state)
        self.views = Choices({name: title for name, (title, _) in PAGES.items()})
        self.views.setAccessibleName("View")
        self.views.chosen.connect(self._choose)
        self.pages = Pages({name: partial(page, state) for name, (_, page) in PAGES.items()})
        self.message = message()
        self._again = button("Try again", self.ask_again)
        self._empty = card(None, self.message, row(None, self._again, None), None)
        bar = holder(row(self.views, None, margin=6), "card")
        body = column(bar, (self.pages, 1), (self._empty, 1))
        self.setLayout(row(self.controls, (body, 1), margin=8))
        self._empty.hide()

    @property
    def page(self) -> Page:
        return cast(Page, self.pages.currentWidget())

    def refresh(self) -> None:
        name = self.state.scene.choices.language_view
        self.views.show_value(name)
        self.pages.open(name)
        self.controls.allow_for(every_method=name == "perplexity")
        dataset, settings, page = self.state.dataset, self.state.settings, self.page
        if dataset:
            typed = page.typed()
            work = _answer(dataset, settings, self.study, page, typed)
            self.ask((dataset, settings, name, typed), work)
        else:
            self.forget()
        if trouble := self.stopped if dataset else self.state.player.trouble:
            self._show_trouble(trouble)

    def take(self, answer: tuple[Study, Page, Any]) -> None:
        self.study, page, found = answer
        self.controls.show_study(self.study)
        page.show_answer(self.study, found)
        self._empty.hide()
        self.pages.show()

    def _show_trouble(self, trouble: str) -> None:
        self.message.setText(trouble)
        self._again.setVisible(self.stopped == CANCELLED)
        self.controls.show_study(None)
        self.pages.hide()
        self._empty.show()

    def _choose(self, name: Any) -> None:
        self.state.scene.set(language_view=name)


def _answer(
    dataset: Dataset, settings: Settings, last: Study | None, page: Page, typed: str | None
) -> Work[tuple[Study, Page, Any]]:
    found = yield from study(dataset, settings, last)
    return found, page, (yield from page.work_out(found, typed))
