"""The seal on the test texts. It is opened for certain models, and closes when any one changes."""

from collections.abc import Callable
from fractions import Fraction

from explorer.experiment.settings import SHAPE_THE_RUN
from explorer.project.project import Project


class Seal:
    def __init__(self, changed: Callable[[], None]) -> None:
        self._changed = changed
        self._opened_for: object = None

    @property
    def is_open(self) -> bool:
        return self._opened_for is not None

    def open(self, project: Project, point: Fraction) -> None:
        self._opened_for = _models(project, point)
        self._changed()

    def close_if_changed(self, project: Project, point: Fraction) -> None:
        if self.is_open and self._opened_for != _models(project, point):
            self._opened_for = None
            self._changed()


def _models(project: Project, point: Fraction) -> object:
    """All that decides the model in use and the rows of Compare."""
    rows = [(pin.settings, pin.interventions, pin.position) for pin in project.pins.values()]
    run = project.experiment
    settings = {name: getattr(run.settings, name) for name in (*SHAPE_THE_RUN, "learner", "add_k")}
    return run.corpus, settings, run.interventions, point, rows
