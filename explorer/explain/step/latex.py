"""Numbers as LaTeX. Only numbers and fixed text are ever typeset, never what a user wrote."""

from collections.abc import Iterable
from itertools import islice

from explorer.explain.step.account import Account


def _typeset(figure: str) -> str:
    mantissa, _, exponent = figure.partition("e")
    if "." in mantissa:
        mantissa = mantissa.rstrip("0").rstrip(".")
    if mantissa == "-0":
        return "0"
    # The braces make a minus the number's sign, with no space after it.
    mantissa = mantissa.replace("-", "{-}")
    return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa


def number(account: Account, value: float) -> str:
    return _typeset(account.figure(value))


def term(account: Account, value: float) -> str:
    """For use after an operator: in brackets if it is negative."""
    return bracketed(number(account, value))


def gradient(account: Account, mean: float) -> str:
    """The gradient of the notation's loss, from that of the mean loss."""
    return _typeset(account.figure(mean * account.notation.scale, account.gradient_decimals))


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
