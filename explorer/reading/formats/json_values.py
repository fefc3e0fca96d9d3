"""From one JSON value to a record, or to a cell."""

import json
import re
from itertools import chain
from typing import Any

from explorer import limits
from explorer.reading.table import unnamed

_SURROGATE = re.compile("[\ud800-\udfff]")


def as_record(record: object) -> dict[str, Any]:
    if isinstance(record, list):
        return {unnamed(column): value for column, value in enumerate(record)}
    return record if isinstance(record, dict) else {"text": record}


def is_nested(values: list[Any] | dict[str, Any]) -> bool:
    return any(isinstance(value, list | dict) for value in values)


def cell_of(value: object) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, list | dict):
        level = [value]
        for _ in range(limits.NESTING - 1):
            within = chain.from_iterable(
                it.values() if isinstance(it, dict) else it for it in level
            )
            if not (level := [item for item in within if isinstance(item, list | dict)]):
                break
        else:
            raise RecursionError
    cell = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    # JSON can hold half of an emoji, which no encoding can save.
    return cell if cell.isascii() else _SURROGATE.sub("\ufffd", cell)
