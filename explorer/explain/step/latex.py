"""A step's numbers as LaTeX."""

from collections.abc import Iterable
from itertools import islice

from explorer.explain.step.details import StepDetails
from explorer.formatted import Formatted


def _typeset(figure: str) -> str:
    """As LaTeX. Only numbers and fixed text are ever typeset, never what a user wrote."""
    mantissa, _, exponent = figure.partition("e")
    if "." in mantissa:
        mantissa = mantissa.rstrip("0").rstrip(".")
    if mantissa == "-0":
        return "0"
    # The braces make a minus the number's sign, with no space after it.
    mantissa = mantissa.replace("-", "{-}")
    return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa


def number(details: StepDetails, value: float) -> Formatted:
    return Formatted(_typeset(details.figure(value)), value)


def term(details: StepDetails, value: float) -> str:
    """For use after an operator: in brackets if it is negative."""
    return bracketed(number(details, value))


def gradient(details: StepDetails, mean: float) -> Formatted:
    """The gradient of the notation's loss, from that of the mean loss."""
    value = mean * details.notation.scale
    return Formatted(_typeset(details.figure(value, details.gradient_decimals)), value)


def precise(value: float) -> Formatted:
    """To seven digits, however small it is."""
    written = _typeset(f"{value:.7g}" if abs(value) >= 1e-4 else f"{value:.6e}") if value else "0"
    return Formatted(written, value)


def bracketed(written: str) -> str:
    return f"({written})" if written.startswith("{-}") else written


def setting(value: float) -> str:
    """η or λ, which may be far smaller than the step's decimals."""
    return _typeset(
        f"{value:.8f}" if value >= 1e-6 and value == round(value, 8) else f"{value:.8g}"
    )


def added(terms: Iterable[str], most: int) -> str:
    """A sum, cut short with dots after `most` terms."""
    first = list(islice(terms, most + 1))
    return " + ".join([*first[:most], r"\cdots"] if len(first) > most else first) or "0"
