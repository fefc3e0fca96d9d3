"""Giving a bundled lesson with a clicker, from its first page to its last."""

from dataclasses import replace

from numpy.testing import assert_allclose
from PySide6.QtWidgets import QApplication

from explorer.experiment.run_cache import RunCache
from explorer.gui.widgets.panels import visible_targets
from explorer.lessons import library
from explorer.work import finish


def play(app, number):
    """Yields (page index, revealed) once each set-up and each reveal has settled."""
    (path,) = (path for path in library.bundled() if path.name.startswith(f"{number:02}-"))
    lesson, course, problems = library.load(path), app.window.teaching.course, []
    app.state.noticed.connect(lambda notice: notice.kind == "problem" and problems.append(notice))
    app.player.set_speed("max")
    course.start(lesson)
    for index, page in enumerate(lesson.pages):
        for revealed in (False, True)[: 1 + page.has_reveal]:
            if index or revealed:
                app.press("PgDown")
            _settle(app)
            place = index, revealed
            assert (course.number, course.revealed) == place
            assert not page.point_at or page.point_at in visible_targets(app.window), place
            assert not problems, place
            if app.snapshot:
                _check_rounding_does_not_matter(app.snapshot)
            yield place


def _check_rounding_does_not_matter(snapshot):
    """Processors round differently. A chaotic run's figures would hold on this one only."""
    experiment = snapshot.experiment
    nudged = experiment.settings.changed(
        learning_rate=experiment.settings.learning_rate * (1 - 1e-15)
    )
    point = snapshot.plan.epochs_at(snapshot.step)
    twin = finish(RunCache().frame(replace(experiment, settings=nudged), point)).snapshot
    assert_allclose(twin.weights, snapshot.weights, atol=1e-8)


def _settle(app):
    # A view asks the worker only once the frame that it waits for is shown.
    for _ in range(3):
        app.settle()
        QApplication.processEvents()
