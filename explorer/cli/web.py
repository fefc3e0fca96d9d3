"""The `course` command."""

from argparse import Namespace
from collections import Counter

from explorer.cli.terminal import say, warn, with_progress
from explorer.errors import Refusal


def course(arguments: Namespace) -> None:
    from explorer.gui.app import application

    application(screen=False)
    from explorer.gui.lessons.teaching import read_lesson
    from explorer.gui.shell.web_lesson import write_course
    from explorer.lessons import library

    paths, folder = arguments.paths or library.bundled(), arguments.out
    # A name that is safe in any address.
    names = [
        "".join(c if c.isalnum() else "-" for c in path.stem).lower() + ".html" for path in paths
    ]
    if repeated := [name for name, count in Counter(["index.html", *names]).items() if count > 1]:
        raise Refusal(f"Two pages would both be called {repeated[0]}. Rename one of the lessons.")
    lessons = [*zip(names, map(read_lesson, paths), strict=True)]
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(f"Cannot make the folder {folder}: {error.strerror}.") from None
    for note in with_progress(write_course(lessons, folder)):
        warn(note)
    say(f"Wrote {len(lessons):,} lessons. Start from {folder / 'index.html'}.")
