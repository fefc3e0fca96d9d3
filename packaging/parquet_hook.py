"""Runs before the bundled app, which starts a copy of itself to read a Parquet file."""

import sys

if sys.argv[1:2] == ["--parquet-rows"]:
    from explorer.reading.formats.parquet_rows import main

    sys.exit(main())
