"""What the user can choose about training."""

from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeAlias

from pydantic import Field, model_validator

from explorer import limits
from explorer.engine.losses import LOSS_TYPES, SOFTMAX_ONLY
from explorer.features.settings import LARGEST_SEED
from explorer.options import Options

Output: TypeAlias = Literal["sigmoid", "softmax"]
Metric: TypeAlias = Literal["accuracy", "macro-f1"]
METRIC_NAMES: dict[Metric, str] = {"accuracy": "accuracy", "macro-f1": "macro F1"}
Penalty: TypeAlias = Literal["none", "l1", "l2"]
OptimiserName: TypeAlias = Literal["sgd", "momentum", "adagrad", "adam"]
ActivationName: TypeAlias = Literal["tanh", "relu"]
Schedule: TypeAlias = Literal["constant", "inverse", "inverse-step", "inverse-root"]
if TYPE_CHECKING:
    LossName: TypeAlias = str
else:
    LossName = Literal[*LOSS_TYPES]


class StepSettings(Options):
    """The settings that may change in the middle of a run."""

    loss: LossName = Field(
        default="cross-entropy",
        description="Cross-entropy always wants more confidence; hinge stops at a margin of 1, "
        "and the perceptron at 0. Log and ranking need softmax.",
    )
    penalty: Penalty = Field(
        default="l2", description="L1 pushes weights to exactly zero; L2 shrinks them all."
    )
    strength: float = Field(
        default=0.0001, ge=0, le=1000, description="λ: how much the penalty counts beside the loss."
    )
    learning_rate: float = Field(
        default=0.1, gt=0, le=10**6, description="η: how far a step moves against the gradient."
    )
    schedule: Schedule = Field(
        default="constant",
        description="Keep η, or divide it by 1 + the whole epochs done, by the step's number t, "
        "or by √t.",
    )
    optimiser: OptimiserName = Field(
        default="sgd",
        description="How a gradient becomes a move. Momentum keeps a velocity, AdaGrad gives each "
        "weight a step size of its own, and Adam does both.",
    )
    momentum: float = Field(
        default=0.9, ge=0, lt=1, description="β: the share of its velocity that momentum keeps."
    )
    batch_size: Annotated[int, Field(ge=1)] | Literal["all"] = Field(
        default=1, description="How many texts a step averages its gradient over."
    )


class TrainSettings(StepSettings):
    output: Output | None = Field(
        default=None,
        description="Sigmoid judges each class on its own; softmax makes the classes compete.",
    )
    positive: str | None = Field(
        default=None,
        description="Of two classes, the one that a positive score stands for: the second in "
        "order, unless named.",
    )
    class_weight: Literal["none", "balanced"] = Field(
        default="none",
        description="Balanced weights multiply the loss of a text from a rare class, so that every "
        "class counts equally in training.",
    )
    threshold: float = Field(
        default=0.5,
        ge=0,
        le=1,
        description="With two classes, a text is predicted positive when its probability is above "
        "this. With several labels per text, the same holds for each label.",
    )
    hidden: int = Field(
        default=0,
        ge=0,
        le=limits.UNITS,
        description="How many units a hidden layer has. With 0 the model is linear.",
    )
    activation: ActivationName = Field(
        default="tanh",
        description="What a hidden unit does to its sum: tanh squashes it to within ±1, and ReLU "
        "cuts off what is below 0.",
    )
    bias: bool = Field(default=True, description="Learn a bias b. Without, it stays at 0.")
    average: bool = Field(
        default=False,
        description="Train as ever, but judge and save the mean of the weights after each step.",
    )
    epochs: int = Field(
        default=10, ge=1, le=limits.EPOCHS, description="How many passes over the training texts."
    )
    seed: int = Field(
        default=0,
        ge=0,
        le=LARGEST_SEED,
        description="Decides the order of the texts in each epoch, and a hidden layer's start.",
    )
    shuffle: bool = Field(
        default=True, description="Take the texts in a fresh order each epoch, not in file order."
    )
    stop_loss: float = Field(
        default=0.0,
        ge=0,
        description="Stop after an epoch that ends with the training loss below this. 0 is never.",
    )
    patience: int = Field(
        default=0,
        ge=0,
        le=limits.EPOCHS,
        description="Stop after this many epochs with no new best validation loss. 0 is never.",
    )

    @model_validator(mode="before")
    @classmethod
    def _imply_softmax(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("loss") in SOFTMAX_ONLY:
            return {**given, "output": given.get("output") or "softmax"}
        return given


class MetricSettings(Options):
    metric: Metric | None = Field(
        default=None,
        description="The figure that models are ranked by. Unless you choose one, it is macro F1 "
        "when the classes are unbalanced, and accuracy otherwise.",
    )
