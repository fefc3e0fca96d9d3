"""Giving a bundled lesson with a clicker, from its first page to its last."""

from PySide6.QtWidgets import QApplication

from explorer.gui.panels import find_named
from explorer.lessons import library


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
            assert not page.point_at or find_named(app.window, page.point_at), place
            assert not problems, place
            yield place


def _settle(app):
    # A view asks the worker only once the frame that it waits for is shown.
    for _ in range(3):
        app.settle()
        QApplication.processEvents()
