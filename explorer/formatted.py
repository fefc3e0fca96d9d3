"""A number as it is shown, which still knows its exact value."""

from typing import Self


class Formatted(str):
    """Such as "71.5%" for 0.71523. It is shown as text, but is sorted and exported by its `value`.

    Joining it to other text gives an ordinary string.
    """

    value: float

    def __new__(cls, text: str, value: float) -> Self:
        made = super().__new__(cls, text)
        made.value = value if isinstance(value, int) else float(value)
        return made

    def __getnewargs__(self) -> tuple[str, float]:  # type: ignore[override]
        return str(self), self.value
