"""Parsing JSON or JSON Lines one record at a time."""

import json
import re
from collections.abc import Iterator
from typing import Any

from explorer import limits
from explorer.errors import Refusal, message
from explorer.reading.bounds import check_cells, too_many_texts
from explorer.reading.formats import folders
from explorer.reading.formats.json_shapes import several_lists
from explorer.reading.formats.json_values import as_record, cell_of
from explorer.reading.table import Notes

_GAP = re.compile(r"[\s,\ufeff]*")
_COLON = re.compile(r"\s*:\s*")
_LIST_OF = re.compile(r"\[\s*([\[{])")
_WINDOW = 1_000_000


class Parser:
    """The library sees only a window of the text, so no value can swell unchecked."""

    def __init__(self, text: str, source: str, notes: Notes) -> None:
        self.text, self.source, self.notes = text, source, notes
        self.at = self.start = self.held = 0
        self.window = text[: 2 * _WINDOW]
        self.decode = json.JSONDecoder(strict=False).raw_decode

    def records(self) -> Iterator[tuple[int, Any]]:
        """The items of one outer list, or else each value in turn, after the line of each."""
        text, line, counted = self.text, 1, 0
        in_list = self._next() == "["
        in_list &= not re.compile(r"\[[^\[{\n][^\n]*\][ \t]*\n\s*\[").match(text, self.at)
        self.at, outermost = self.at + in_list, not in_list
        while mark := self._next():
            line, counted = line + text.count("\n", counted, self.at), self.at
            if in_list and mark == "]":
                in_list, self.at = False, self.at + 1
                continue
            try:
                if mark == "{" and outermost and self._is_large():
                    yield from ((line, record) for record in self._wrapped())
                else:
                    yield line, self._value()
                outermost = False
            except ValueError as error:
                where = text.count("\n", 0, self.start + getattr(error, "pos", 0)) + 1
                place = (
                    f"line {where}, in the record that starts on line {line}"
                    if where > line
                    else f"line {line}"
                )
                cause = getattr(error, "msg", "a number is too long").removesuffix(" at")
                raise Refusal(
                    message(
                        "{source}, {place}, is not valid JSON: {cause}. Correct the line, or "
                        "read the file as one text per line with {--separator none}.",
                        source=self.source,
                        place=place,
                        cause=cause,
                    )
                ) from None
        if in_list:
            raise Refusal(
                f"{self.source} ends before its list is closed, so it is cut short. Save it again."
            )

    def _next(self) -> str:
        self.at = gap.end() if (gap := _GAP.match(self.text, self.at)) else self.at
        return self.text[self.at : self.at + 1]

    def _value(self) -> Any:
        if self.at - self.start > _WINDOW:
            self.start, self.window = self.at, self.text[self.at : self.at + 2 * _WINDOW]
        try:
            value, end = self.decode(self.window, self.at - self.start)
        except ValueError:
            if self.start + len(self.window) == len(self.text):
                raise
            if self.text.startswith("[", self.at):
                return [self._held() for _ in self._keys()]
            if self.text.startswith("{", self.at):
                return {key: self._held() for key in self._keys()}
            self.start, self.window = 0, ""
            value, end = self.decode(self.text, self.at)
        self.at = self.start + end
        return value

    def _is_large(self) -> bool:
        try:
            self.decode(self.window, self.at)
        except ValueError:
            return len(self.window) < len(self.text)
        return False

    def _keys(self) -> Iterator[Any]:
        """Step to each value of a list or an object, for the caller to parse."""
        closer = "]" if self.text[self.at] == "[" else "}"
        self.at, count = self.at + 1, 0
        while self._next() != closer:
            key: object = count
            if closer == "}":
                key = str(self._value())
                if not (colon := _COLON.match(self.text, self.at)):
                    raise json.JSONDecodeError("Expecting ':'", "", self.at - self.start)
                self.at = colon.end()
            if (count := count + 1) > limits.TEXTS:
                raise too_many_texts(self.source)
            yield key
        self.at += 1

    def _held(self) -> Any:
        """A value that stays in memory beside others, and so counts towards the cells."""
        begin, held, value = self.at, self.held, self._value()
        if self.held == held:
            self.held += 1 + self.text.count(",", begin, self.at)
            check_cells(self.source, self.held - limits.TEXTS, 1)
        return value

    def _wrapped(self) -> Iterator[Any]:
        """The records in a large object's lists as they come; if it has none, the object."""
        rest, splits = {}, []
        for key in self._keys():
            opens, split = _LIST_OF.match(self.text, self.at), folders.split_named(key)
            if not opens or not (split or opens[1] == "{"):
                rest[key] = self._held()
                continue
            splits.append(split)
            if len(splits) > 1 and not all(splits):
                raise several_lists(self.source)
            for _ in self._keys():
                yield as_record(self._value()) | {"split": split} if split else self._value()
        if not splits:
            yield rest
        for key in rest if splits else ():
            self.notes.add(f"“{cell_of(key)}” is not a list of records, so it was skipped.")
