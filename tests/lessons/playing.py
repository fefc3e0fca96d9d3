"""Giving a bundled lesson as slides, with a clicker, from its first page to its last."""

import re
from dataclasses import replace
from types import SimpleNamespace

from numpy.testing import assert_allclose
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QApplication

from explorer.experiment.run_cache import RunCache
from explorer.gui.tabs.compare.learner_map import LearnerMap
from explorer.gui.widgets.panels import visible_panels, visible_targets
from explorer.lessons import library
from explorer.work import finish
from tests.gui.legibility import cut_off, written_on
from tests.making import as_number

FIGURE = re.compile(r"(?<![\w.])−?\d+(?:,\d{3})*(?:\.\d+)?%?(?!\w)")
"""Digits that touch a letter are part of a name or a formula, as in L2 or 2ηλ."""


def present(app, size=(1366, 768)):
    """On a screen of that size, which lasts as long as the window."""
    screen = SimpleNamespace(size=lambda: QSize(*size))
    app.window.screen = lambda: screen
    app.press("F5")
    app.window.setWindowState(Qt.WindowState.WindowNoState)
    app.window.resize(*size)


def play(app, number, size=(1366, 768), least_type=20):
    """Presents it, and yields (page index, revealed) once each slide has settled."""
    (path,) = (path for path in library.bundled() if path.name.startswith(f"{number:02}-"))
    lesson, course, problems = library.load(path), app.window.teaching.course, []
    app.state.noticed.connect(lambda notice: notice.kind == "problem" and problems.append(notice))
    app.player.set_speed("max")
    present(app, size)
    course.start(lesson)
    for index, page in enumerate(lesson.pages):
        shown = f"{page.note} {page.question}"
        for revealed in (False, True)[: 1 + page.has_reveal]:
            if index or revealed:
                app.press("PgDown")
            while course.blocks:
                app.press("PgDown")
            _settle(app)
            place = index, revealed
            assert (course.number, course.revealed) == place
            assert not problems, place
            shown += " " + _check_slide(app, page, least_type)
            if app.snapshot:
                _check_rounding_does_not_matter(app.snapshot)
            yield place
        unseen = {own for own in FIGURE.findall(page.answer) if not _among(own, shown)}
        # A calculation's figures are not on a panel. Its lesson's test works them out.
        is_calculation = page.words_alone or (page.ask and page.ask.kind == "number")
        assert is_calculation or not unseen, (page.title, unseen)


def shown_model(app):
    """The model that Compare's "Map and details" draws."""
    return app.window.findChild(LearnerMap).model_map


def _check_slide(app, page, least_type):
    """Returns what is written on its panels."""
    window, body = app.window, app.window.body
    targets, named = visible_targets(window), app.state.scene.choices.slide
    assert len(visible_panels(window)) in ((0,) if page.words_alone else (1, 2)), page.title
    assert set(named) <= targets.keys(), page.title
    assert not page.point_at or named or page.point_at in targets, page.title
    assert min(written_on(body), key=lambda own: own.pixels).pixels >= least_type, page.title
    assert not cut_off(window), page.title
    words = body.lessons.pages.currentWidget().words
    assert not words.scroller.verticalScrollBar().maximum(), page.title
    assert not words.trouble, (page.title, words.trouble)
    if page.words_alone:
        return ""
    written, texts = written_on(body.workspace), " ".join(app.state.corpus.texts)
    for own in written:
        # Only the texts themselves may be cut short, and lists of their words.
        start = own.text.partition("…")[0].strip("“ ")
        assert "…" not in own.text[-1] or start[-12:] in texts or re.search("[+×,]", start), own
    return " ".join(own.text for own in written)


def _among(figure, shown):
    """Whether a figure that is shown rounds to it."""

    def value(own):
        share = own.endswith("%") and not figure.endswith("%")
        return abs(as_number(own.replace(",", "").rstrip("%"))) / 100**share

    decimals = len(figure.rstrip("%").partition(".")[2])
    near = (value(own) - value(figure) for own in FIGURE.findall(shown.replace("+", " ")))
    return any(abs(gap) <= 0.5001 * 10**-decimals for gap in near)


def _check_rounding_does_not_matter(snapshot):
    """Processors round differently. A chaotic run's figures would hold on this one only."""
    experiment = snapshot.experiment
    nudged = experiment.settings.changed(
        learning_rate=experiment.settings.learning_rate * (1 - 1e-15)
    )
    point = snapshot.plan.epochs_at(snapshot.step)
    twin = finish(RunCache().frame(replace(experiment, settings=nudged), point)).snapshot
    assert_allclose(twin.scores, snapshot.scores, atol=1e-7)


def _settle(app):
    # A view asks the worker only once the frame that it waits for is shown.
    for _ in range(3):
        app.settle()
        QApplication.processEvents()
