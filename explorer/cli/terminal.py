"""Printing to a terminal or a pipe."""

import sys
from typing import TypeVar

from explorer.work import Progress, Work, finish

T = TypeVar("T")


def say(text: str) -> None:
    """Print, escaping what the terminal cannot show or would take for a command."""
    shown = "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)
    print(shown.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding))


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
