"""The language model's settings, and the vocabulary that they give."""

import numpy as np

from explorer.explain.language.smoothings import K_LADDER
from explorer.explain.language.study import Study
from explorer.gui.phrasing import counted, percent
from explorer.gui.state.state import State
from explorer.gui.tabs.language.wording import METHODS, ORDERS, USE_DISCOUNT, USE_K
from explorer.gui.widgets.basics import column, label
from explorer.gui.widgets.bound import ChoiceControl, ListControl, SliderControl
from explorer.gui.widgets.settings_panel import SettingsPanel
from explorer.gui.widgets.values import round_stops, share_stops, whole_stops
from explorer.language.grams import MARKS, UNKNOWN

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
