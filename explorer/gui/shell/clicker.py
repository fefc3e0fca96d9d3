"""A presenter's clicker, which sends Page Down and Page Up."""

from explorer.gui.lessons.course import Course
from explorer.gui.state.state import State
from explorer.gui.widgets.view import View


def click(state: State, course: Course, views: list[View], *, forward: bool) -> None:
    """Turn a lesson's page; or else move a view in sight that has phases; or else take a step."""
    if course.lesson:
        course.forward() if forward else course.back()
    elif not any(view.isVisible() and view.advance(forward) for view in views):
        state.player.step_forward() if forward else state.player.step_back()
