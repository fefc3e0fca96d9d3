"""A program that turns a Parquet file on its standard input into lines of JSON.

The library ends its process on some damaged pages, so it is given a process of its own. The first
line has the columns' names, and each other line has a row. This file imports nothing from the app,
so that it starts quickly.
"""

import io
import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

ARGUMENT = "--parquet-rows"
"""A bundled app has no separate Python, and runs `main` when it is started with this."""
NOT_STARTED = 1
"""Python's exit status after an uncaught error, such as a missing library."""
_DAMAGED = 3


def main() -> int:
    from arro3.io import read_parquet

    with open(0, "rb") as given, open(1, "wb") as lines:
        try:
            reader = read_parquet(io.BytesIO(given.read()), batch_size=int(sys.argv[2]))
            for row in _rows(reader):
                lines.write(json.dumps(row, ensure_ascii=False).encode(errors="replace") + b"\n")
        # The library is written in Rust, whose panics do not derive from Exception.
        except BaseException:
            return _DAMAGED
    return 0


def _rows(reader: Any) -> Iterator[Any]:
    from arro3.core import DataType

    columns, class_names = reader.schema.names, _class_names(reader.schema.metadata)
    yield columns
    for batch in reader:
        cells = []
        for name, values in zip(columns, batch.columns, strict=True):
            if DataType.is_dictionary(values.type):
                values = values.cast(values.type.value_type)
            if DataType.is_timestamp(values.type):
                # Windows has no list of time zones, so times are given in UTC.
                values = values.cast(DataType.timestamp("us"))
            cells.append([_plain(value, class_names.get(name)) for value in values.to_pylist()])
        yield from zip(*cells, strict=True)


def _class_names(metadata: Mapping[bytes, bytes]) -> dict[str, list[str]]:
    """For each column of class numbers, the names that Hugging Face keeps beside the data."""
    found = {}
    with suppress(LookupError, TypeError, ValueError, AttributeError):
        for column, feature in json.loads(metadata[b"huggingface"])["info"]["features"].items():
            # A list of labels describes its items, in one of two ways.
            item = feature[0] if isinstance(feature, list) else feature.get("feature", feature)
            if item.get("_type") == "ClassLabel":
                found[column] = [*map(str, item["names"])]
    return found


def _plain(value: Any, names: list[str] | None) -> Any:
    """As JSON would hold it. A class number becomes its name, and −1 means that there is none."""
    if isinstance(value, list):
        return [_plain(item, names) for item in value if not (names and item == -1)]
    if isinstance(value, dict):
        return {str(key): _plain(item, None) for key, item in value.items()}
    if names and type(value) is int and value < len(names):
        return names[value] if value >= 0 else None
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return value if isinstance(value, str | int | float | None) else str(value)


if __name__ == "__main__":
    sys.exit(main())
