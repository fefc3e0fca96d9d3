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
        description="The loss measures how wrong the model is on a text. Cross-entropy is never "
        "quite 0. Hinge loss is 0 once the margin reaches 1. Perceptron loss is 0 "
        "once the margin reaches 0. The log and ranking losses need softmax.",
    )
    penalty: Penalty = Field(
        default="l2",
        description="A penalty keeps the weights small. L1 moves many weights to exactly 0. L2 "
        "shrinks every weight in proportion to its size.",
    )
    strength: float = Field(
        default=0.0001,
        ge=0,
        le=1000,
        description="The strength λ multiplies the penalty before it is added to the loss. A "
        "larger λ gives smaller weights.",
    )
    learning_rate: float = Field(
        default=0.1,
        gt=0,
        le=10**6,
        description="The learning rate η sets how far each step moves the weights against the "
        "gradient of the loss.",
    )
    schedule: Schedule = Field(
        default="constant",
        description="How the learning rate η changes during training. It can stay constant, or be "
        "divided by 1 + the number of finished epochs, by the step number t, or by "
        "√t.",
    )
    optimiser: OptimiserName = Field(
        default="sgd",
        description="The rule that turns the gradient into an update of the weights. Momentum "
        "adds part of the previous update. AdaGrad gives each weight its own learning "
        "rate. Adam combines both ideas.",
    )
    momentum: float = Field(
        default=0.9,
        ge=0,
        lt=1,
        description="The momentum β is the fraction of the velocity that is kept from one step to "
        "the next.",
    )
    batch_size: Annotated[int, Field(ge=1)] | Literal["all"] = Field(
        default=1,
        description="The batch size B is the number of texts in each step. The step uses the mean "
        "of their gradients.",
    )


class TrainSettings(StepSettings):
    output: Output | None = Field(
        default=None,
        description="How scores become probabilities. Sigmoid gives each class a separate "
        "probability. Softmax gives probabilities that add up to 1.",
    )
    positive: str | None = Field(
        default=None,
        description="With two classes, the class that a positive score predicts. By default it is "
        "the second class.",
    )
    class_weight: Literal["none", "balanced"] = Field(
        default="none",
        description="Balanced class weights make texts from a rare class count for more in the "
        "loss, so that every class counts equally in training.",
    )
    threshold: float = Field(
        default=0.5,
        ge=0,
        le=1,
        description="With two classes, a text is predicted positive when its probability is above "
        "this threshold. With several labels per text, the same holds for each label.",
    )
    hidden: int = Field(
        default=0,
        ge=0,
        le=limits.UNITS,
        description="The number of units in the hidden layer. With 0 units there is no hidden "
        "layer, and the model is linear.",
    )
    activation: ActivationName = Field(
        default="tanh",
        description="The function that each hidden unit applies to its weighted sum. tanh gives a "
        "value between −1 and 1. ReLU replaces negative values with 0.",
    )
    bias: bool = Field(
        default=True,
        description="Learn a bias b, which is added to the score of every text. When this is off, "
        "b stays at 0.",
    )
    average: bool = Field(
        default=False,
        description="Evaluate and save the mean of the weights over all steps so far. The "
        "training steps themselves do not change.",
    )
    epochs: int = Field(
        default=10,
        ge=1,
        le=limits.EPOCHS,
        description="The number of passes through the training set.",
    )
    seed: int = Field(
        default=0,
        ge=0,
        le=LARGEST_SEED,
        description="The random seed decides the order of the texts in each epoch, and the "
        "starting weights of a hidden layer.",
    )
    shuffle: bool = Field(
        default=True,
        description="Use the texts in a new random order in each epoch. When this is off, they "
        "are used in the order of the file.",
    )
    stop_loss: float = Field(
        default=0.0,
        ge=0,
        description="Stop training when the training loss is below this value at the end of an "
        "epoch. Use 0 to turn this off.",
    )
    patience: int = Field(
        default=0,
        ge=0,
        le=limits.EPOCHS,
        description="Stop training when the validation loss has not improved for this many "
        "epochs. Use 0 to turn this off.",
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
        description="The metric that is used to rank models. By default it is macro F1 when the "
        "classes are unbalanced, and accuracy otherwise.",
    )
