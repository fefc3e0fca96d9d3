"""Printing to a terminal or a pipe."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from explorer.files import AddRow, row_adder
from explorer.work import Progress, Work, finish

T = TypeVar("T")


def say(text: str) -> None:
    """Print, escaping what the terminal cannot show or would take for a command."""
    encoding = sys.stdout.encoding
    print(_printable(text).encode(encoding, "backslashreplace").decode(encoding))


def warn(text: str) -> None:
    """A note on standard error, which keeps it out of JSON and CSV."""
    print(_printable(text), file=sys.stderr)


@contextmanager
def printed_rows() -> Iterator[AddRow]:
    """A function that prints a row of CSV, in UTF-8 whatever the locale, with formulas guarded."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    yield row_adder(sys.stdout, _printable if sys.stdout.isatty() else str)
    sys.stdout.flush()


def _printable(text: str) -> str:
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def with_progress(work: Work[T]) -> T:
    """Finish `work`, with a bar if it is slow and somebody is watching."""
    if not sys.stderr.isatty():
        return finish(work)
    from tqdm import tqdm

    with tqdm(total=1.0, delay=0.3, leave=False, bar_format="{l_bar}{bar}") as bar:

        def report(progress: Progress) -> None:
            bar.set_description(progress.doing, refresh=False)
            bar.update(progress.share - bar.n)

        return finish(work, report)
