"""One file or folder on its way to a table. It is all that a format is given."""

from functools import cached_property

from explorer.errors import Refusal, message
from explorer.files import is_export
from explorer.reading.decoding import decode, find_encodings, with_newlines
from explorer.reading.options import ReadOptions
from explorer.reading.sources import ByteSource
from explorer.reading.table import Notes

_OPENING_CHARACTERS = 20_000


class File:
    def __init__(self, source: ByteSource, options: ReadOptions, text: str | None = None) -> None:
        """Text from the clipboard is given as it is, and has no bytes."""
        self.source, self.options, self.notes = source, options, Notes()
        self.name, self.suffix = source.name, source.path.suffix.lower()
        self.data = b"" if source.is_folder else source.content()
        if text is not None:
            self.text = text
        elif not (self.data or source.is_folder):
            raise Refusal(f"{self.name} is empty. Choose a file with texts in it.")

    @property
    def exported(self) -> bool:
        """Whether it begins as the app's own export does."""
        return is_export(self.data)

    @cached_property
    def text(self) -> str:
        named = self.options.encoding
        if (encoding := named or find_encodings([self.data])[0]) is None:
            raise Refusal(
                message(
                    "{name} is a binary file, not text. Save it as CSV or plain text. If it "
                    "really is text, name its encoding with {--encoding}.",
                    name=self.name,
                )
            )
        return decode(self.data, encoding, self.notes, guessed=not named)

    @cached_property
    def opening(self) -> str:
        """The start of the text, to recognise a format by.

        It is empty if the user has named a separator, since that makes any text a plain table.
        """
        if self.options.separator is not None or self.exported:
            return ""
        return with_newlines(self.text[:_OPENING_CHARACTERS])
