"""The ways in which courses write the same run.

With m training texts,  mean loss + λR  times m is  summed loss + αR,  where α = mλ. The gradient
is then m times as large, so the same steps are taken at the rate η/m.
"""

import re
from typing import Any, NamedTuple

_WEIGHT = re.compile(r"(?<![A-Za-z\\])[wW](?![A-Za-z])")


class Notation(NamedTuple):
    """As it stands: w, λ, the mean loss, and whichever labels suit the loss."""

    theta: bool = False
    """Θ, λ, the mean loss, and labels ±1."""
    summed: bool = False
    """w, α, the summed loss, and labels 0 and 1."""
    scale: int = 1
    """What the mean loss is multiplied by: m if it is summed."""

    def signed(self, usually: bool) -> bool:
        """Whether y is ±1, given whether it `usually` is under the loss in use."""
        return self.theta or (usually and not self.summed)

    def rate(self, rate: float) -> float:
        return rate / self.scale

    def strength(self, strength: float) -> float:
        return strength * self.scale

    def setting(self, name: str, value: Any) -> Any:
        """A setting's value as it is written, from the one that is stored."""
        if name == "learning_rate":
            return self.rate(value)
        return value * self.scale if name in ("strength", "stop_loss") else value

    def plain(self, text: str) -> str:
        """Fixed text with its w and λ renamed. Never pass it a user's words."""
        return self._renamed(text, "Θ", "λ", "α")

    def latex(self, formula: str) -> str:
        return self._renamed(formula, r"{\Theta}", r"\lambda", r"\alpha")

    def _renamed(self, text: str, theta: str, lambda_: str, alpha: str) -> str:
        if self.theta:
            return _WEIGHT.sub(lambda _: theta, text)
        return text.replace(lambda_, alpha) if self.summed else text


USUAL = Notation()


def notation_of(name: object, texts: int, *, plain: bool = True) -> Notation:
    """`name` is "summed", "theta" or anything else for the usual. `texts` is m.

    Only `plain` SGD is written on the summed loss: AdaGrad and Adam divide m out again.
    """
    if name == "summed" and plain:
        return Notation(summed=True, scale=texts)
    return Notation(theta=name == "theta")
