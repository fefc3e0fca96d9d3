"""How the chosen smoothing works, with the numbers to check it by hand."""

import numpy as np

from explorer.explain.language.methods import HOW_TO_POOL, METHODS, same_as_add_k
from explorer.explain.language.next_word import NextWord
from explorer.explain.language.smoothings import worked_sum
from explorer.explain.language.study import Study
from explorer.gui.state.state import State
from explorer.gui.tabs.language.card import LanguageCard
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import column, holder, label, scrolling
from explorer.gui.widgets.formula import Formula
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.table import RuledTable
from explorer.language.smoothing import AddK, ClassBased, Discounted, GoodTuring
from explorer.wording import brief, one_line, whole


class MethodCard(LanguageCard):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, style)
        self.title, self.idea = label("", "title"), label("", "muted", wrap=True)
        self.formula = Formula()
        self.table = RuledTable("The method's counts")
        self.symbols = label("", "muted", wrap=True)
        self.sums = label(wrap=True)
        self.remark = label(wrap=True)
        parts = self.remark, self.idea, self.formula, self.table, self.symbols, self.sums
        body = scrolling(holder(column(self.title, *parts, None, spacing=12)))
        self.fill("method", "The method", (body, 1))

    def show_answer(self) -> None:
        found = self.source.next_word
        if not (found and self.is_new(found)):
            return
        study, formulas = found.study, self.source.formulas
        method, model = METHODS[study.settings.lm_smoothing], study.model
        self.title.setText(method.name)
        remark = same_as_add_k(model)
        self.remark.setText(f"{remark} {HOW_TO_POOL}" if remark else "")
        self.remark.setVisible(bool(remark))
        self.idea.setText(method.idea)
        self.formula.show_lines([[formula] for formula in formulas])
        self.formula.setFixedHeight(theme().px(sum(formula.height + 8 for formula in formulas)))
        rows = _table(study)
        self.table.show_rows(rows)
        self.table.setVisible(bool(rows))
        self.symbols.setText("\n".join(_symbols(study, found)))
        context = one_line(" ".join(found.given), 40)
        where = f"after “{context}”" if context else "in training"
        sums = [
            f"For “{one_line(study.material.vocabulary[word], 30)}”, which was {kind} {where}:\n"
            f"{worked_sum(model, found.context, word)} = {brief(found.smoothed[word])}"
            for kind, words in (("seen", found.seen), ("never seen", found.unseen))
            for word in words[:1].tolist()
        ]
        self.sums.setText("\n\n".join(sums))


def _table(study: Study) -> list[tuple[str, str, str]]:
    model = study.model
    if isinstance(model, GoodTuring):
        adjusted = model.adjusted(np.arange(len(model.counts_of_counts), dtype=float))
        return [("c", "N[c]", "c*")] + [
            (str(count), whole(grams) if grams < 1e13 else brief(grams), brief(adjusted[count]))
            for count, grams in enumerate(model.counts_of_counts)
        ]
    if isinstance(model, ClassBased):
        words = study.material.vocabulary
        return [("Class", "Words", "Example")] + [
            (name, whole(len(members)), words[members[0]] if len(members) else "–")
            for name, members in model.classes
        ]
    return []


def _symbols(study: Study, found: NextWord) -> list[str]:
    model = study.model
    if isinstance(model, GoodTuring):
        return ["A word's probability is its c* divided by the sum of c* for all the words."]
    if isinstance(model, ClassBased):
        return [
            "c′ is the count of the word's class after this context.",
            "C′ is the sum of c′ for all the classes.",
            f"V′ = {model.between.grams.size:,} is the number of classes.",
        ]
    lines = [
        "c is the count of the word after this context.",
        f"C = {found.total:,} is the sum of c for all the words.",
    ]
    if isinstance(model, Discounted):
        lines.append(f"T = {found.followers:,} is the number of different seen words.")
    if isinstance(model, AddK | Discounted):
        lines.append(f"V = {len(found.counts):,} is the size of the vocabulary.")
    return lines
