"""Records in which the text is a list of tokens."""

from typing import Any

from explorer.errors import message
from explorer.reading import clues
from explorer.reading.options import NO_COLUMN, AmbiguousFile, ReadOptions
from explorer.reading.table import Table


def is_named_tokens(key: str) -> bool:
    return key.lower() in ("tokens", "words") or key.lower().endswith("_tokens")


def are_tokens(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


class TokenLists:
    """Joins the tokens of each record, and watches for fields that give each token a tag."""

    def __init__(self) -> None:
        self.fields: list[str] = []
        self.is_per_token: dict[str, bool] = {}
        """For each other list, whether it has always been as long as the tokens."""

    def joined(self, record: dict[str, Any]) -> dict[str, Any]:
        lists = {key: value for key, value in record.items() if isinstance(value, list)}
        lengths = set()
        for key in [*lists]:
            if (is_named_tokens(key) or clues.is_among(key, clues.TEXT_NAMES)) and are_tokens(
                lists[key]
            ):
                lengths.add(len(lists[key]))
                record[key] = " ".join(lists.pop(key))
                if key not in self.fields:
                    self.fields.append(key)
        # One tag for one token could just as well be the label of the text.
        if max(lengths, default=0) > 1:
            for key, items in lists.items():
                self.is_per_token[key] = self.is_per_token.get(key, True) and len(items) in lengths
        return record

    def declare_columns(self, table: Table, columns: dict[str, int], options: ReadOptions) -> None:
        if len(self.fields) == 1 and not any(
            clues.is_among(key, clues.TEXT_NAMES) for key in columns
        ):
            table.text_column = columns[self.fields[0]]
        if not (tags := [key for key, per_token in self.is_per_token.items() if per_token]):
            return
        labels = [
            key for key in columns if key not in tags and clues.hints_at(key, clues.LABEL_NAMES)
        ]
        if options.label_column in tags or (options.label_column is None and not labels):
            raise AmbiguousFile(
                message(
                    "In {source}, “{field}” has one tag for each token. That is data for "
                    "tagging, but this app classifies whole texts. To read the texts without "
                    "labels, use {--label-column none}.",
                    source=table.source,
                    field=tags[0][:40],
                ),
                label_column=NO_COLUMN,
            )
        if labels and any(clues.hints_at(key, clues.LABEL_NAMES) for key in tags):
            table.label_column, table.exported = columns[labels[0]], False
