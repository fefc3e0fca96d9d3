"""Parquet, in which Hugging Face hands out its data sets."""

import io
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from explorer import limits
from explorer.errors import Refusal
from explorer.reading.bounds import check_columns
from explorer.reading.file import File
from explorer.reading.formats.json_records import table_of_objects
from explorer.reading.formats.parquet_pages import measure
from explorer.reading.sources import too_large
from explorer.reading.table import Table
from explorer.work import Work


def recognises(file: File) -> bool:
    return file.data.startswith(b"PAR1") and b"\0" in file.data[:1000]


def read(file: File) -> Work[Table]:
    file.notes.unit = "row"
    with _refusing_damage(file):
        extent = measure(file.data)
    if extent.unpacked_bytes > limits.FILE_BYTES:
        raise too_large(f"{file.name}, once unpacked,")
    # Every row may repeat a value that is stored once, and is as large as a page.
    batch_rows = min(1024, limits.FILE_BYTES // max(1, extent.largest_page))
    records = enumerate(_records(file, batch_rows), 1)
    return (yield from table_of_objects(records, max(1, extent.rows), file))


def _records(file: File, batch_rows: int) -> Iterator[dict[str, Any]]:
    from arro3.core import DataType
    from arro3.io import read_parquet

    size = 0
    with _refusing_damage(file):
        reader = read_parquet(io.BytesIO(file.data), batch_size=batch_rows)
        columns, class_names = reader.schema.names, _class_names(reader.schema.metadata)
        check_columns(file.name, len(columns))
        for batch in reader:
            cells = []
            for name, values in zip(columns, batch.columns, strict=True):
                if DataType.is_dictionary(values.type):
                    values = values.cast(values.type.value_type)
                cells.append([_plain(value, class_names.get(name)) for value in values.to_pylist()])
                if (size := size + _characters(cells[-1])) > limits.FILE_BYTES:
                    raise too_large(f"{file.name}, once unpacked,")
            yield from (dict(zip(columns, row, strict=True)) for row in zip(*cells, strict=True))


@contextmanager
def _refusing_damage(file: File) -> Iterator[None]:
    try:
        yield
    except (Refusal, GeneratorExit, KeyboardInterrupt):
        raise
    # The library is written in Rust, whose panics do not derive from Exception.
    except BaseException:
        raise Refusal(
            f"{file.name} is a Parquet file that is damaged or cut short. Download it again."
        ) from None


def _characters(value: Any) -> int:
    """The library's own `nbytes` also counts the room that it has reserved and not used."""
    if isinstance(value, list | dict):
        return sum(map(_characters, value.values() if isinstance(value, dict) else value))
    return len(value) if isinstance(value, str) else 1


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
