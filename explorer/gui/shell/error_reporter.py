"""What happens when the app itself is at fault: it is logged and shown, and the work is kept."""

import sys
import traceback
from contextlib import suppress
from datetime import datetime
from types import TracebackType

from explorer.gui.state.state import State
from explorer.project.preferences import own_folder


class ErrorReporter:
    """An exception hook. Qt hands it what escapes a slot, and the worker what escapes a job."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._last = ""

    def __call__(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        self._state.player.pause()
        report = "".join(traceback.format_exception(kind, error, trace))
        # A fault in painting would come again as its own notice is painted, for ever.
        if report == self._last:
            return
        self._last, log = report, own_folder() / "errors.log"
        print(report, file=sys.stderr)
        with suppress(OSError):
            log.parent.mkdir(parents=True, exist_ok=True)
            with log.open("a", encoding="utf-8", errors="backslashreplace") as file:
                file.write(f"{datetime.now():%Y-%m-%d %H:%M:%S}\n{report}\n")
        self._state.complain(
            f"Something unexpected went wrong ({kind.__name__}). Your work is kept. "
            f"The details are in {log}."
        )
