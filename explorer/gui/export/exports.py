"""Taking things away from the window: pictures of panels, and files about the run.

The window stays in use while a GIF is made: the worker trains, and this thread paints.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QWidget

from explorer.bundled import RESOURCES
from explorer.errors import Refusal
from explorer.experiment.snapshot import Snapshot
from explorer.export import tables
from explorer.export.weights import write_weights
from explorer.files import replacing
from explorer.gui.export.rendering import picture_of, write_picture
from explorer.gui.export.titles import panel_title
from explorer.gui.state.state import State
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.dialogs import ask_where
from explorer.wording import counted
from explorer.work import Progress, Work, in_one_go

_KINDS = {
    ".png": "PNG",
    ".pdf": "PDF",
    ".gif": "Animated GIF",
    ".csv": "CSV",
    ".py": "Python",
    ".html": "Web page",
}


class Exports:
    def __init__(self, window: QWidget, state: State) -> None:
        self._window, self._state = window, state

    @property
    def has_run(self) -> bool:
        return self._state.snapshot is not None

    @property
    def filming(self) -> bool:
        return self._state.worker.is_running(FILMING)

    def texts(self) -> None:
        from explorer.export import texts

        state = self._state
        name = f"{(state.path.stem if state.path else state.corpus.name)[:70]} labelled"
        if path := ask_where(self._window, "Export texts and labels", name, texts.FORMATS):
            news = f"Exported {counted(len(state.corpus), 'text')} to {path.name}."
            state.write(texts.export_split(state.experiment, path), news)

    def starter_notebook(self) -> None:
        def write(path: Path) -> None:
            with replacing(path) as temporary:
                temporary.write_bytes((RESOURCES / "starter.ipynb").read_bytes())

        title, kinds = "Save the starter notebook", {".ipynb": "Jupyter notebook"}
        if path := ask_where(self._window, title, "my SGD", kinds):
            self._state.write(in_one_go(partial(write, path), "Writing"), f"Wrote {path.name}.")

    def copy(self, panel: QWidget, figure: QWidget) -> None:
        """`figure` is the panel itself, or one of its plots."""
        QApplication.clipboard().setImage(picture_of(figure, panel_title(self._state, panel)))
        self._state.tell(f"Copied a picture of “{figure.accessibleName()}”.")

    def picture(self, panel: QWidget, figure: QWidget, suffix: str) -> None:
        if path := self._ask("picture", suffix, figure.accessibleName()):
            write = partial(write_picture, figure, panel_title(self._state, panel), path)
            self._paint(write, f"Saved the picture as {path.name}.")

    def animation(self) -> None:
        if (path := self._ask("animation", ".gif")) and (snapshot := self._snapshot()):
            Filming(self._state, snapshot, path)

    def web_page(self) -> None:
        if (path := self._ask("run", ".html")) and (snapshot := self._snapshot()):
            from explorer.web import document, runs

            def write() -> Work[None]:
                experiment = snapshot.trained.experiment
                page = yield from runs.run_page(experiment, snapshot.plan.epochs_at(snapshot.step))
                document.write(page, path)

            self._state.write(write(), f"Wrote {path.name}. {runs.SHARING_NOTE}")

    def worksheet(self, *, key: bool = False) -> None:
        what = "answer key" if key else "worksheet"
        if (path := self._ask(what, ".pdf")) and (snapshot := self._snapshot()):
            from explorer.gui.export.worksheet import write_worksheet

            notation = self._state.scene.choices.notation
            write = partial(write_worksheet, snapshot, path, notation, key=key)
            self._paint(write, _news(what, snapshot, path))

    def weights(self) -> None:
        self._write("weights", ".csv", write_weights)

    def curves(self) -> None:
        self._write("curves", ".csv", _curves)

    def script(self) -> None:
        self._write("script", ".py", _script)

    def _write(self, what: str, suffix: str, write: Callable[[Snapshot, Path], Work[None]]) -> None:
        if (path := self._ask(what, suffix)) and (snapshot := self._snapshot()):
            self._state.write(write(snapshot, path), _news(what, snapshot, path))

    def _paint(self, write: Callable[[], object], news: str) -> None:
        """What Qt paints cannot go to the worker."""
        with self._state.complaining():
            write()
            self._state.tell(news)

    def _snapshot(self) -> Snapshot | None:
        if self._state.snapshot is None:
            self._state.complain(f"There is no run to export. {self._state.player.trouble}")
        return self._state.snapshot

    def _ask(self, what: str, suffix: str, name: str = "") -> Path | None:
        state = self._state
        state.player.pause()
        name = f"{state.corpus.name} {(name or what).lower()}"
        path = ask_where(self._window, f"Save the {what}", name, {suffix: _KINDS[suffix]})
        if path and path.suffix.lower() != suffix:
            state.complain(f"{path.name} was not written. Give it a name that ends in {suffix}.")
            return None
        return path


def _news(what: str, snapshot: Snapshot, path: Path) -> str:
    return f"Wrote the {what} at step {snapshot.step:,} to {path.name}."


def _curves(snapshot: Snapshot, path: Path) -> Work[None]:
    return in_one_go(partial(tables.write_curves, snapshot, path), "Writing the curves")


def _script(snapshot: Snapshot, path: Path) -> Work[None]:
    from explorer.export.script import write_script

    write = partial(write_script, snapshot.experiment, snapshot.dataset, snapshot.step, path)
    return in_one_go(write, "Writing the script")


if TYPE_CHECKING:
    from PIL.Image import Image

FILMING = "animation"
"""The kind of the job that makes a GIF."""


class Filming(QObject):
    """One job from start to end, so that it has one progress bar and one Cancel."""

    def __init__(self, state: State, snapshot: Snapshot, path: Path) -> None:
        from explorer.export.film import write_gif
        from explorer.gui.export.poster import Poster

        super().__init__(state)
        self._state, self._path, self._theme = state, path, theme()
        self._poster = Poster(None, state.notation)
        self.destroyed.connect(self._poster.deleteLater)
        self._waiting: Snapshot | None = None
        self._picture: Image | None = None
        self._painted = Event()
        state.worker.progressed.connect(self._paint)
        work = write_gif(snapshot.experiment, snapshot.last_step, path, self._have_painted)
        state.worker.submit(FILMING, work, self._done, self._stopped)

    def _have_painted(self, snapshot: Snapshot) -> "Work[Image]":
        """Runs on the worker, which may touch no widget."""
        self._painted.clear()
        self._waiting = snapshot
        while not self._painted.wait(0.004):
            yield Progress("Drawing the frames", 0.0)
        if self._picture is None:
            raise Refusal("The theme changed during the export. Export the animation again.")
        return self._picture

    def _paint(self) -> None:
        if snapshot := self._waiting:
            self._waiting = None
            self._picture = self._poster.frame(snapshot) if theme() == self._theme else None
            self._painted.set()

    def _done(self, _: None) -> None:
        self._end()
        self._state.tell(f"Wrote the run to {self._path.name}.")

    def _stopped(self, reason: str) -> None:
        self._end()
        self._state.complain(f"{self._path.name} was not written. {reason}")

    def _end(self) -> None:
        self._state.worker.progressed.disconnect(self._paint)
        self.deleteLater()
