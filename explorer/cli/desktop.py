"""The `desktop` command."""

import sys
from argparse import Namespace

from explorer.cli.terminal import say, warn
from explorer.errors import Refusal


def desktop(arguments: Namespace) -> None:
    from explorer.desktop.identity import launch_command

    if sys.platform == "darwin":
        raise Refusal(
            "macOS takes the launcher and the file types from the app itself. Build it with "
            "`python3 start.py bundle`, and move dist/SGD Explorer.app to Applications."
        )
    if sys.platform == "win32":
        from explorer.desktop.windows import add, remove
    else:
        from explorer.desktop.linux import add, remove

    try:
        warnings = add(launch_command()) if arguments.action == "add" else remove()
    except OSError as error:
        raise Refusal(
            f"Cannot {arguments.action} the launcher and the file types: {error}."
        ) from None
    if arguments.action == "add":
        say("Added SGD Explorer to your applications menu.")
        say("It opens .sgdx, .sgdlesson and .sgdtrace files when you double-click them.")
    else:
        say("Removed the launcher and the file types. The app and your files are still there.")
    for warning in warnings:
        warn(warning)
