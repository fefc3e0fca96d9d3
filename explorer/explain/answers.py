"""Reading a number that a student has typed, and saying whether it is right."""

import math
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from explorer.errors import Refusal
from explorer.wording import one_line

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?"
_TYPED = re.compile(rf"(?P<top>{_NUMBER})(?:/(?P<bottom>{_NUMBER}))?(?P<percent>%)?")


class Verdict(NamedTuple):
    right: bool | None
    """None if only a person can judge the answer."""
    feedback: str


class Slip(NamedTuple):
    """A wrong number that a common mistake gives."""

    value: float
    hint: str


class Expected(NamedTuple):
    value: float
    tolerance: float
    slips: Sequence[Slip] = ()
    is_percentage: bool = False
    """If so, 80 is read as 80%."""

    @property
    def closeness(self) -> float:
        """A wrong number within this was probably rounded too early."""
        return min(10 * self.tolerance, 0.05 * abs(self.value))


RIGHT = Verdict(True, "Correct.")
WRONG = Verdict(False, "That is not right. Try again.")


def read_number(typed: str) -> float:
    """A decimal with a point or a comma, a fraction or a percentage, perhaps after "z ="."""
    text = unicodedata.normalize("NFKC", typed).lower().rpartition("=")[2]
    text = re.sub(r"[−–—]", "-", text).replace("\N{FRACTION SLASH}", "/")
    text = re.sub(r"(?<!\d)\s+|\s+(?!\d)", "", text).removesuffix(".")
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}%?", text):
        raise Refusal(
            f"{text} can be read in two ways. Type {text.replace(',', '')} or "
            f"{text.replace(',', '.')}."
        )
    found = _TYPED.fullmatch(text.replace(",", "."))
    if found and (bottom := float(found["bottom"] or 1)):
        value = float(found["top"]) / bottom / (100 if found["percent"] else 1)
        if math.isfinite(value):
            return value
    raise Refusal(
        f"“{one_line(typed, 30)}” is not a number. Type one such as 0.25, −3, 1/4 or 25%."
    )


def last_place(typed: str) -> float:
    """One unit in the last decimal place that was typed. It is 0 for a whole number."""
    if "/" in typed:
        return 0.005
    decimals = re.search(r"[.,](\d+)", typed)
    if "%" in typed:
        return 10.0 ** -len(decimals[1] if decimals else "") / 100
    return 10.0 ** -len(decimals[1]) if decimals else 0.0


def judge_number(typed: str, expected: Expected) -> Verdict:
    try:
        value = read_number(typed)
    except Refusal as refusal:
        return Verdict(False, str(refusal))
    if expected.is_percentage and "%" not in typed and abs(value) > 1:
        value /= 100
    return judge_value(value, expected)


def judge_value(value: float, expected: Expected) -> Verdict:
    """A number that is nearer to a slip than to the answer is wrong, however near they are."""
    tolerance = expected.tolerance + 1e-9
    # A slip that rounding cannot tell from the answer is no evidence of a mistake.
    slips = [slip for slip in expected.slips if abs(slip.value - expected.value) > tolerance]
    options = [
        (expected.value, RIGHT),
        *((slip.value, Verdict(False, slip.hint)) for slip in slips),
    ]
    nearest, verdict = min(options, key=lambda option: abs(option[0] - value))
    if abs(nearest - value) <= tolerance:
        return verdict
    if abs(value + expected.value) <= tolerance:
        return Verdict(False, "The size is right, but check the sign.")
    if abs(value - expected.value) <= expected.closeness:
        return Verdict(False, "That is close. Keep more decimal places as you work.")
    return WRONG
