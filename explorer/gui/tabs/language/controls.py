"""The language model's settings, and the size of the vocabulary that they give."""

from collections.abc import Callable, Sequence

import numpy as np

from explorer.explain.language.methods import METHODS, ORDERS, USE_DISCOUNT, USE_K
from explorer.explain.language.smoothings import K_VALUES
from explorer.gui.state.state import State
from explorer.gui.tabs.language.source import LanguageSource
from explorer.gui.widgets.basics import column, label
from explorer.gui.widgets.bound import ChoiceControl, Control, ListControl, SliderControl
from explorer.gui.widgets.inputs import Value, round_stops, share_stops, whole_stops
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.settings_panel import SettingsPanel
from explorer.language.grams import MARKS, UNKNOWN
from explorer.language.settings import Smoothing
from explorer.wording import counted, percent

_HINT = "An n-gram language model uses counts to predict each word from the words before it."


class LearnFromControl(ListControl):
    def __init__(self, state: State) -> None:
        super().__init__(state, "lm_class", "Learn from", {})
        state.player.dataset_changed.connect(self.invalidate)

    def refresh(self) -> None:
        dataset, chosen = self.state.dataset, self.state.settings.lm_class
        options: dict[str | None, str] = {None: "All classes"}
        options |= {name: name for name in (dataset.classes if dataset else ())}
        options.setdefault(chosen, f"{chosen} (no texts)")
        self.list.offer(options)
        super().refresh()


class SmoothingSlider(SliderControl):
    """It is enabled while one of the methods that use it is in sight."""

    def __init__(
        self,
        state: State,
        setting: str,
        title: str,
        stops: Sequence[Value],
        methods: Sequence[Smoothing],
    ) -> None:
        super().__init__(state, setting, title, stops)
        self._methods = methods
        state.scene.changed.connect(self.invalidate)

    def refresh(self) -> None:
        super().refresh()
        all_in_sight = self.state.scene.choices.language_view == "perplexity"
        applies = all_in_sight or self.state.settings.lm_smoothing in self._methods
        names = ", ".join(METHODS[method].name.lower() for method in self._methods)
        self.allow(
            "" if applies else f"This setting is used only by these smoothing methods: {names}."
        )


_METHOD_NAMES = {key: method.name for key, method in METHODS.items()}
CONTROLS: dict[str, Callable[[State], Control]] = {
    "lm_class": LearnFromControl,
    "lm_order": lambda state: ChoiceControl(state, "lm_order", "Model", ORDERS),
    "lm_smoothing": lambda state: ListControl(state, "lm_smoothing", "Smoothing", _METHOD_NAMES),
    "lm_k": lambda state: SmoothingSlider(
        state, "lm_k", "Add k", round_stops(K_VALUES[0], K_VALUES[-1]), USE_K
    ),
    "lm_discount": lambda state: SmoothingSlider(
        state, "lm_discount", "Discount d", share_stops(5, 95), USE_DISCOUNT
    ),
    "lm_min_count": lambda state: SliderControl(
        state, "lm_min_count", "Minimum count", whole_stops(100)
    ),
}


class LanguageControls(SettingsPanel):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, style, _HINT)
        self.source = LanguageSource.shown_in(self)
        self.size_of_vocabulary = label("", "heading")
        self.rule = label("", "note", wrap=True)
        self.fill(
            *(make(state) for make in CONTROLS.values()),
            column(
                label("Size of the vocabulary", "muted"),
                self.size_of_vocabulary,
                self.rule,
                spacing=3,
            ),
        )

    def refresh(self) -> None:
        study = self.source.study
        if study is None or self.source.trouble:
            self.size_of_vocabulary.setText("–")
            self.rule.clear()
            return
        material, least = study.material, study.settings.lm_min_count
        size, held_out = len(material.vocabulary), material.validation.at_order(1)
        kept = counted(size - len(MARKS), "word")
        training = counted(len(material.training_texts), "training text")
        if least > 1:
            source = f"V includes the {kept} seen at least {least:,} times in {training}."
        else:
            source = f"V includes the {kept} seen in {training}."
        marks = (
            "It also includes <s> (the start of a text), </s> (the end of a text) and <unk> "
            "(any other word)."
        )
        lines = [f"{source} {marks}"]
        if words := held_out.counts.sum() - len(material.validation_texts):
            unknown = held_out.count(np.array([UNKNOWN]))[0] / words
            texts = counted(len(material.validation_texts), "validation text")
            lines.append(f"In the {texts}, {percent(unknown)} of the words are <unk>.")
        self.size_of_vocabulary.setText(f"V = {size:,}")
        self.rule.setText("\n\n".join(lines))
