"""Numbers and users' text as they are written for people to read."""

import math

from explorer.formatted import Formatted

_HALF_UP = 1 + 1e-15
"""Makes an exact half round up, as people round by hand: 69 of 80 is 86.3%, and not 86.2%."""


def number(value: float, decimals: int = 3, *, signed: bool = False) -> Formatted:
    """With a true minus sign. What is too small or too large for the decimals gets an exponent."""
    if not math.isfinite(value):
        return Formatted("–" if math.isnan(value) else "∞" if value > 0 else "−∞", value)
    if abs(value) < 1e-14:  # What rounding leaves when moves cancel.
        return Formatted("0", value)
    sign = "+" if signed else ""
    if 0.5 * 10**-decimals <= abs(value) < 1e5:
        return Formatted(f"{value * _HALF_UP:{sign}.{decimals}f}".replace("-", "−"), value)
    return _power(value, signed)


def figure(value: float, *, signed: bool = False) -> Formatted:
    """Four digits at most, and three decimals where there is room: 0.050, 1.293, 220.1, 1.2e4."""
    if not abs(value) < 9999.5:
        return _power(value, signed) if math.isfinite(value) else number(value)
    decimals = sum(1 for limit in (9.9995, 99.995, 999.95) if abs(value) < limit)
    return number(value, decimals, signed=signed)


def factor(value: float) -> Formatted:
    """A figure that the reader will multiply, so a small one keeps three digits too: 0.0418."""
    return brief(value, 3) if 1e-14 <= abs(value) < 0.1 else figure(value)


def in_full(value: float) -> Formatted:
    """What a figure was rounded from, short of the arithmetic's own noise."""
    return brief(value, 12)


def _power(value: float, signed: bool) -> Formatted:
    mantissa, exponent = f"{value:{'+' if signed else ''}.1e}".split("e")
    return Formatted(f"{mantissa}e{int(exponent)}".replace("-", "−"), value)


def brief(value: float, digits: int = 4) -> Formatted:
    """As few figures as it takes: 2, 0.1, 0.3333."""
    text = f"{value * _HALF_UP + 0.0:.{digits}g}".replace("e-0", "e-").replace("e+0", "e")
    return Formatted(text.replace("-", "−"), value)


def whole(count: float) -> Formatted:
    return Formatted(f"{count:,.0f}", round(count))


def proportion(value: float, decimals: int = 3) -> Formatted:
    """Precision, recall or F1, always with all its decimals: 0.500."""
    return Formatted("–" if math.isnan(value) else f"{value * _HALF_UP:.{decimals}f}", value)


def percent(share: float) -> Formatted:
    return Formatted("–" if math.isnan(share) else f"{share * _HALF_UP:.1%}", share)


def fraction(top: float, bottom: float) -> Formatted:
    return Formatted(f"{brief(top, 6)}/{brief(bottom, 6)}", top / bottom if bottom else math.nan)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def one_line(text: str, most: int = 300) -> str:
    """The start of a text, with its line breaks as spaces."""
    return " ".join(text[:most].split()) + ("…" if len(text) > most else "")


def setting_value(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if value in ("l1", "l2"):
        return str(value).upper()
    return (
        "–" if value in (None, "") else brief(value, 6) if isinstance(value, float) else str(value)
    )


def term(amount: float) -> Formatted:
    """One of the amounts in a sum."""
    return number(amount, 4, signed=True)


def from_log(log: float, digits: int = 4) -> str:
    """A probability from its natural logarithm, even where it is too small for a float."""
    if log > -600 or log == -math.inf:
        return brief(math.exp(log), digits)
    power = math.floor(log / math.log(10))
    figures, _, carry = f"{math.exp(log - power * math.log(10)):.{digits - 1}e}".partition("e")
    return f"{figures}e{power + int(carry)}".replace("-", "−")
