"""The language model, and what the open view shows about it."""

from functools import partial

from explorer.explain.language.methods import METHODS
from explorer.explain.language.next_word import NextWord, next_word
from explorer.explain.language.sentence_chain import SentenceChain, chain
from explorer.explain.language.smoothings import SmoothingComparison, compare_smoothings
from explorer.explain.language.study import Study, study
from explorer.gui.state.state import State
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.source import Source
from explorer.typesetting import Typeset, typeset
from explorer.work import Progress, Work, in_one_go

LONGEST_TYPED = 1000


class LanguageSource(Source):
    def __init__(self, state: State) -> None:
        watched = state.settings_changed, state.player.dataset_changed, state.scene.changed
        super().__init__(state, *watched)
        self.trouble = ""
        self.study: Study | None = None
        self.next_word: NextWord | None = None
        self.formulas: list[Typeset] = []
        self.sentence: SentenceChain | None = None
        self.comparison: SmoothingComparison | None = None

    def update(self) -> None:
        dataset, settings = self.state.dataset, self.state.settings
        self.next_word = self.sentence = self.comparison = None
        if not dataset:
            self.trouble = self.state.player.trouble
            return
        key = dataset, settings
        self.study = self.jobs.newest("study", key, partial(study, dataset, settings, self.study))
        if self.study:
            self._ask_about(self.study)
        self.trouble = (
            self.jobs.stopped if self.jobs.is_stopped else self.jobs.refusal(key, "study")
        )

    def _ask_about(self, found: Study) -> None:
        choices, jobs = self.state.scene.choices, self.jobs
        if choices.language_view == "next":
            question = found, shortened(choices.language_context), theme().ink
            answer = jobs.newest("next", question, partial(_next_word_and_formulas, *question))
            self.next_word, self.formulas = answer or (None, [])
        elif choices.language_view == "sentence":
            text = shortened(choices.language_sentence)
            work = partial(in_one_go, partial(chain, found, text), "Reading the sentence")
            self.sentence = jobs.newest("sentence", (found, text), work)
        elif choices.language_view == "perplexity":
            self.comparison = jobs.newest("perplexity", found, partial(compare_smoothings, found))


def shortened(typed: str | None) -> str | None:
    return None if typed is None else typed[:LONGEST_TYPED]


def _next_word_and_formulas(
    found: Study, context: str | None, ink: str
) -> Work[tuple[NextWord, list[Typeset]]]:
    yield Progress("Drawing the formula", 0.0)
    formulas = METHODS[found.settings.lm_smoothing].formulas
    return next_word(found, context), [typeset(latex, ink) for latex in formulas]
