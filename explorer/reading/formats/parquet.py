"""Parquet, in which Hugging Face hands out its data sets."""

import io
import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from explorer import limits
from explorer.errors import Refusal
from explorer.reading.bounds import check_columns
from explorer.reading.file import File
from explorer.reading.formats.json_records import table_of_objects
from explorer.reading.sources import too_large
from explorer.reading.table import Table
from explorer.work import Work


def recognises(file: File) -> bool:
    return file.data.startswith(b"PAR1") and b"\0" in file.data[:1000]


def read(file: File) -> Work[Table]:
    file.notes.unit = "row"
    rows = len(file.data) // 50 + 1  # A guess, for the progress bar.
    return (yield from table_of_objects(enumerate(_records(file), 1), rows, file))


def _records(file: File) -> Iterator[dict[str, Any]]:
    from arro3.io import read_parquet

    size = 0
    try:
        reader = read_parquet(io.BytesIO(file.data))
        columns, class_names = reader.schema.names, _class_names(reader.schema.metadata)
        check_columns(file.name, len(columns))
        for batch in reader:
            if (size := size + batch.nbytes) > limits.FILE_BYTES:
                raise too_large(f"{file.name}, once unpacked,")
            cells = [
                [_plain(value, class_names.get(name)) for value in values.to_pylist()]
                for name, values in zip(columns, batch.columns, strict=True)
            ]
            yield from (dict(zip(columns, row, strict=True)) for row in zip(*cells, strict=True))
    except (Refusal, GeneratorExit, KeyboardInterrupt):
        raise
    # The library is written in Rust, whose panics do not derive from Exception.
    except BaseException:
        raise Refusal(
            f"{file.name} is a Parquet file that is damaged or cut short. Download it again."
        ) from None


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
        return [_plain(item, names) for item in value]
    if isinstance(value, dict):
        return {str(key): _plain(item, None) for key, item in value.items()}
    if names and type(value) is int and value < len(names):
        return names[value] if value >= 0 else None
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return value if isinstance(value, str | int | float | None) else str(value)
