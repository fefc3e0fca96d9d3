"""The Language model tab: n-gram counts, smoothing and perplexity."""

from functools import partial
from typing import Any, cast

import numpy as np

from explorer.experiment.dataset import Dataset
from explorer.experiment.settings import Settings
from explorer.explain.language.smoothings import K_LADDER
from explorer.explain.language.study import Study, study
from explorer.gui.state.state import State
from explorer.gui.state.worker import CANCELLED
from explorer.gui.tabs.language.next_page import NextPage
from explorer.gui.tabs.language.page import LanguagePage, card
from explorer.gui.tabs.language.perplexity_page import PerplexityPage
from explorer.gui.tabs.language.sentence_page import SentencePage
from explorer.gui.tabs.language.wording import METHODS, ORDERS, USE_DISCOUNT, USE_K
from explorer.gui.tabs.language.zipf_page import ZipfPage
from explorer.gui.widgets.basics import button, column, holder, label, message, row
from explorer.gui.widgets.bound import ChoiceControl, ListControl, SliderControl
from explorer.gui.widgets.inputs import Choices, round_stops, share_stops, whole_stops
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.settings_panel import SettingsPanel
from explorer.gui.widgets.view import AskingView, Pages
from explorer.language.grams import MARKS, UNKNOWN
from explorer.wording import counted, percent
from explorer.work import Work

_HINT = "A language model predicts each word from the words before it, by counting."


class LanguageControls(SettingsPanel):
    def __init__(self, state: State) -> None:
        super().__init__(state, _HINT, state.settings_changed, state.player.dataset_changed)
        self.texts = ListControl(state, "lm_class", "Learn from", {})
        names = {method: own.name for method, own in METHODS.items()}
        self.smoothing = ListControl(state, "lm_smoothing", "Smoothing", names)
        self.k = SliderControl(state, "lm_k", "Add k", round_stops(K_LADDER[0], K_LADDER[-1]))
        self.discount = SliderControl(state, "lm_discount", "Discount d", share_stops(5, 95))
        self.size_of_vocabulary = label("", "heading")
        self.rule = label("", "note", wrap=True)
        self.fill(
            self.texts,
            ChoiceControl(state, "lm_order", "Model", ORDERS),
            self.smoothing,
            self.k,
            self.discount,
            SliderControl(state, "lm_min_count", "Minimum count", whole_stops(100)),
            column(label("Vocabulary", "muted"), self.size_of_vocabulary, self.rule, spacing=3),
        )

    def refresh(self) -> None:
        dataset, chosen = self.state.dataset, self.state.settings.lm_class
        options: dict[str | None, str] = {None: "All texts"}
        options |= {name: name for name in (dataset.classes if dataset else ())}
        options.setdefault(chosen, f"{chosen} (no texts)")
        self.texts.list.offer(options)
        self.texts.refresh()

    def allow_for(self, *, every_method: bool) -> None:
        method = self.state.settings.lm_smoothing
        for control, users in ((self.k, USE_K), (self.discount, USE_DISCOUNT)):
            why_not = f"Only for {' and '.join(METHODS[own].name.lower() for own in users)}."
            if (applies := every_method or method in users) != control.isEnabled():
                control.allow("" if applies else why_not)

    def show_study(self, study: Study | None) -> None:
        if study is None:
            self.size_of_vocabulary.setText("–")
            self.rule.clear()
            return
        material, least = study.material, study.settings.lm_min_count
        size, held_out = len(material.vocabulary), material.validation.at_order(1)
        often = f"at least {counted(least, 'time')} " if least > 1 else ""
        lines = [
            f"{counted(size - len(MARKS), 'word')} used {often}in "
            f"{counted(len(material.training_texts), 'training text')}, and:\n"
            "<s> for the start of a text,\n</s> for its end,\n<unk> for every other word."
        ]
        if words := held_out.counts.sum() - len(material.validation_texts):
            unknown = held_out.count(np.array([UNKNOWN]))[0] / words
            texts = counted(len(material.validation_texts), "validation text")
            lines.append(f"In {texts}, {percent(unknown)} of the words are <unk>.")
        self.size_of_vocabulary.setText(f"V = {size:,}")
        self.rule.setText("\n\n".join(lines))


PAGES: dict[str, tuple[str, type[LanguagePage]]] = {
    "zipf": ("Zipf's law", ZipfPage),
    "next": ("Next word", NextPage),
    "sentence": ("A sentence", SentencePage),
    "perplexity": ("Perplexity", PerplexityPage),
}


class LanguageTab(AskingView):
    def __init__(self, state: State, style: PanelStyle) -> None:
        watched = state.settings_changed, state.player.dataset_changed
        super().__init__(state, "language model", *watched)
        self.study: Study | None = None
        self.controls = LanguageControls(state)
        self.views = Choices(
            {name: title for name, (title, _) in PAGES.items()},
            lambda name: state.scene.set(language_view=name),
        )
        self.views.setAccessibleName("View")
        self.pages = Pages({name: partial(page, state) for name, (_, page) in PAGES.items()})
        self.message = message()
        self._again = button("Try again", self.ask_again)
        self._empty = card(None, self.message, row(None, self._again, None), None)
        bar = holder(row(self.views, None, margin=6), "card")
        body = column(bar, (self.pages, 1), (self._empty, 1))
        self.setLayout(row(self.controls, (body, 1), margin=8))
        self._empty.hide()

    @property
    def page(self) -> LanguagePage:
        return cast(LanguagePage, self.pages.currentWidget())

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

    def take(self, answer: tuple[Study, LanguagePage, Any]) -> None:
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


def _answer(
    dataset: Dataset, settings: Settings, last: Study | None, page: LanguagePage, typed: str | None
) -> Work[tuple[Study, LanguagePage, Any]]:
    found = yield from study(dataset, settings, last)
    return found, page, (yield from page.work_out(found, typed))
