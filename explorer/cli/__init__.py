"""The `sgd-explorer` command."""

import errno
import os
import sys
from collections.abc import Sequence

from explorer.cli.start_up import shorten_start_and_end
from explorer.errors import Refusal


def main(words: Sequence[str] | None = None) -> int:
    shorten_start_and_end()
    from explorer.cli.arguments import parse
    from explorer.cli.commands import COMMANDS

    name, arguments = parse(sys.argv[1:] if words is None else words)
    try:
        status = COMMANDS[name](arguments) or 0
        sys.stdout.flush()
        return status
    except Refusal as refusal:
        print(f"sgd-explorer: {refusal}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        # Windows reports a closed pipe as an invalid argument.
        if error.errno not in (errno.EPIPE, errno.EINVAL) or error.filename:
            raise
        # The reader, such as `head`, has had enough. Keep Python from flushing into the pipe again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
