"""Starting the app from a desktop, where there may be no console to print to."""

import sys

from explorer import cli


def main() -> int:
    if sys.stdout is None or sys.stderr is None:
        from explorer.project.preferences import own_folder

        own_folder().mkdir(parents=True, exist_ok=True)
        log = (own_folder() / "launcher.log").open("w", buffering=1, encoding="utf-8")
        sys.stdout, sys.stderr = sys.stdout or log, sys.stderr or log
    return cli.main()


if __name__ == "__main__":
    sys.exit(main())
