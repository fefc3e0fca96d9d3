"""This step in one line: the text, then the numbers from its score to the update."""

import re

from PySide6.QtGui import QKeySequence, QShortcut

from explorer.experiment.snapshot import Snapshot
from explorer.experiment.step_line import StepLine
from explorer.experiment.tinting import Piece
from explorer.explain.hints import hint
from explorer.explain.notation import Notation
from explorer.explain.step.chain import label_sentence, links_of
from explorer.explain.step.quiz import HIDDEN, HINT, REVEAL_KEY, Quiz, untinted
from explorer.explain.step.replayed import step_sentence
from explorer.gui.looks.host import looks_menu
from explorer.gui.state.state import State
from explorer.gui.tabs.train.step_quiz import LOSS, SCORE, StepQuizSource
from explorer.gui.theme.marks import sign_colours
from explorer.gui.widgets.basics import Item, button, row
from explorer.gui.widgets.chain import ValueChain
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.sentences import SentenceLine
from explorer.gui.widgets.tinted_text import TintedText
from explorer.gui.widgets.view import Card
from explorer.wording import figure, one_line


class StepStrip(Card):
    turn = 2

    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, style)
        self.source = StepQuizSource.shown_in(self)
        QShortcut(QKeySequence(REVEAL_KEY), self, self.reveal_next)
        self.about = SentenceLine()
        self.text = TintedText(most_lines=4 if style.slide else 1)
        self.text.word_clicked.connect(state.select_feature)
        self.chain = ValueChain(downwards=style.slide)
        self.chain.link_clicked.connect(self.source.reveal)
        self.inside = button("Inside this step", lambda: state.scene.set(look="step"), "link")
        self.closer = button(
            "Look closer", role="menu", tip="Open a view that explains one part in detail."
        )
        self.closer.setMenu(looks_menu(self, state))
        if style.slide:
            self.fill("step", "This step", [], self.text, self.about, (self.chain, 1))
        elif style.compact:
            line: list[Item] = [(self.text, 3), (self.about, 1), self.closer]
            self.fill("step", "This step", line, self.chain, spacing=4)
        else:
            text = row((self.text, 1), self.inside, self.closer)
            self.fill("step", "This step", [self.about], text, self.chain, spacing=4)

    def advance(self, forward: bool) -> bool:
        return forward and self.reveal_next()

    def reveal_next(self) -> bool:
        """Returns whether anything was hidden."""
        hidden = [at for at, (_, value) in enumerate(self.chain.links) if value == HIDDEN]
        if hidden:
            self.source.reveal(hidden[0])
        return bool(hidden)

    def refresh(self) -> None:
        snapshot, quiz = self.state.snapshot, self.source.quiz
        if snapshot is None or snapshot.line is None or snapshot.record is None:
            advice = hint("Press Space to play, or → to take one step.")
            self.about.show_sentences([])
            self.text.show_pieces([Piece(advice)] if snapshot else [])
            names = ("features x", "score z", "prediction", "loss", "gradient", "update")
            self.chain.show_links([(name, "–") for name in names])
            return
        line, notation = snapshot.line, self.state.notation
        pieces = untinted(line.pieces) if quiz.hides(SCORE) else line.pieces
        self.text.show_pieces(pieces, *sign_colours(snapshot, line.column))
        self.about.show_sentences(_about(snapshot, line, notation, quiz))
        links, unrounded = (
            links_of(snapshot, line, snapshot.record.step, notation, rounded=rounded)
            for rounded in (True, False)
        )
        self.chain.show_links(
            [
                (name, HIDDEN if at >= SCORE and quiz.hides(at) else value)
                for at, (name, value) in enumerate(links)
            ],
            [value for _, value in unrounded],
        )


def _about(snapshot: Snapshot, line: StepLine, notation: Notation, quiz: Quiz) -> list[str]:
    """Sentences about the step, with the most important first."""
    sentences = [label_sentence(snapshot, line, notation)]
    if verdict := step_sentence(snapshot):
        sentences[:0] = re.split(r"(?<=\.) ", verdict, maxsplit=1)[:1]
    if quiz.on and (record := snapshot.record) and record.step.settings.bias:
        # The score cannot be worked out without the bias, so a quiz gives it first.
        bias = record.before.layers[-1].weight(None, line.column)
        sentences.insert(0, f"The bias is b = {figure(bias)}.")
    if quiz.on:
        sentences += [] if quiz.locked else [HINT]
    if line.batch_size > 1:
        kind, times = ("summed", line.batch_size) if notation.summed else ("mean", 1)
        loss = HIDDEN if quiz.hides(LOSS) else figure(times * line.batch_loss)
        sentences.append(
            f"This is the first of {line.batch_size:,} texts in the batch ({kind} loss {loss})."
        )
    scored = one_line(snapshot.problem.columns[line.column], 30)
    sentences.append(f"The numbers are for the class “{scored}”, before the update.")
    if not snapshot.calibrated:
        sentences.append("With this loss, the probabilities are not calibrated.")
    if snapshot.settings.average:
        sentences.append("The step uses the weights before averaging.")
    if snapshot.network:
        return sentences
    if snapshot.problem.shares_a_column:
        return [*sentences, "Each word has the colour of the class that it favours."]
    return [*sentences, "Coloured words raise the score, and grey words lower it."]
