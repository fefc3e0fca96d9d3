"""Measuring a Parquet file before it is loaded.

The library reserves whatever memory a file asks for, so the footer and the header of each page are
read here first. They are in Thrift's compact encoding, with the field numbers of parquet.thrift.
"""

import io
from collections.abc import Iterator
from typing import Any, NamedTuple

_ROWS, _SCHEMA, _ROW_GROUPS = 3, 2, 4
_VALUE_BYTES, _CHILDREN = 2, 5
_COLUMNS, _ABOUT_COLUMN = 1, 3
_COLUMN_BYTES, _FIRST_PAGE, _DICTIONARY_PAGE = 7, 9, 11
_UNPACKED_BYTES, _PACKED_BYTES = 2, 3
_KINDS_OF_PAGE, _VALUES = (5, 7, 8), 1
_MOST_VALUE_BYTES = 10_000


class Extent(NamedTuple):
    rows: int
    unpacked_bytes: int
    largest_page: int


def measure(data: bytes) -> Extent:
    """Raises some built-in error if the file is damaged."""
    file = io.BytesIO(data)
    file.seek(len(data) - 8 - int.from_bytes(data[-8:-4], "little"))
    footer = _struct(file)
    for field in footer[_SCHEMA]:
        _within(field.get(_CHILDREN, 0), len(footer[_SCHEMA]))
        _within(field.get(_VALUE_BYTES, 0), _MOST_VALUE_BYTES)
    total = largest = 0
    for group in footer[_ROW_GROUPS]:
        for column in group[_COLUMNS]:
            for size in _page_sizes(file, column[_ABOUT_COLUMN], len(data)):
                total, largest = total + size, max(largest, size)
    return Extent(_within(footer[_ROWS], 2**63), total, largest)


def _page_sizes(file: io.BytesIO, column: dict[int, Any], file_bytes: int) -> Iterator[int]:
    start = file.seek(column.get(_DICTIONARY_PAGE) or column[_FIRST_PAGE])
    end = start + _within(column[_COLUMN_BYTES], file_bytes - start)
    while file.tell() < end:
        page = _struct(file)
        file.seek(_within(page[_PACKED_BYTES], end - file.tell()), io.SEEK_CUR)
        values = max(page[kind][_VALUES] for kind in _KINDS_OF_PAGE if kind in page)
        # A run of equal values takes no room in a page, but each needs some once it is loaded.
        yield max(_within(page[_UNPACKED_BYTES], 2**31), 4 * _within(values, 2**31))


def _within(number: int, most: int) -> int:
    if not 0 <= number <= most:
        raise ValueError(number)
    return number


def _struct(file: io.BytesIO) -> dict[int, Any]:
    fields, number = {}, 0
    while head := file.read(1)[0]:
        step, kind = divmod(head, 16)
        number = number + step if step else _value(file, 4)
        fields[number] = kind == 1 if kind in (1, 2) else _value(file, kind)
    return fields


def _value(file: io.BytesIO, kind: int) -> Any:
    match kind:
        case 1 | 2 | 3:  # A truth value in a list, or a byte.
            return file.read(1)[0]
        case 4 | 5 | 6:  # An integer, with its sign in the lowest bit.
            number = _unsigned(file)
            return (number >> 1) ^ -(number & 1)
        case 7 | 8:  # A double, or a string.
            data = file.read(length := 8 if kind == 7 else _unsigned(file))
            _within(length, len(data))
            return data
        case 9 | 10:  # A list or a set.
            count, item = divmod(file.read(1)[0], 16)
            return [_value(file, item) for _ in range(_unsigned(file) if count == 15 else count)]
        case 12:
            return _struct(file)
    raise ValueError(kind)


def _unsigned(file: io.BytesIO) -> int:
    number = 0
    for shift in range(0, 70, 7):
        byte = file.read(1)[0]
        number |= (byte & 127) << shift
        if byte < 128:
            return number
    raise ValueError(number)
