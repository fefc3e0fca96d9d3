"""What a trace holds: the data, the stated settings, and the steps that were kept."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from explorer.arrays import Floats, Indices, Matrix

TraceLoss: TypeAlias = Literal["cross-entropy", "hinge", "perceptron"]
TracePenalty: TypeAlias = Literal["none", "l1", "l2"]


class Weights(NamedTuple):
    weights: Floats
    """(features, columns), as float32 if the loop used that."""
    bias: Floats
    """(columns,), which is zero if the model has no bias."""


class RecordedStep(NamedTuple):
    number: int
    """From 1."""
    before: Weights
    after: Weights


def steps_between(kept: Mapping[int, Weights]) -> list[RecordedStep]:
    """From the weights after some steps, the steps whose weights before are known too."""
    return [RecordedStep(n, kept[n - 1], kept[n]) for n in sorted(kept) if n - 1 in kept]


@dataclass(frozen=True, eq=False)
class Recording:
    matrix: Matrix
    """X, as (texts, features)."""
    labels: Indices
    """(texts,): each text's class, numbered from 0."""
    classes: Sequence[str]
    """Each class's label, as the loop wrote it. With one column, the weights score the second."""
    features: Sequence[str] | None
    texts: Sequence[str] | None
    loss: TraceLoss
    penalty: TracePenalty
    strength: float
    has_bias: bool
    single_precision: bool
    """Whether X or the weights were float32."""
    batches: Sequence[Indices]
    """The rows of every step, kept or not. Step n is at place n − 1."""
    rates: Floats
    """The stated learning rate of every step."""
    steps: Sequence[RecordedStep]
    """In order. The first steps are all there. After those, a long run has gaps."""

    @property
    def columns(self) -> int:
        return int(self.steps[0].before.weights.shape[1])

    def feature_name(self, feature: int) -> str:
        return f"feature {feature}" if self.features is None else self.features[feature]
