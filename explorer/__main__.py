"""`python -m explorer` is the `sgd-explorer` command."""

import sys

from explorer.cli import main

sys.exit(main())
