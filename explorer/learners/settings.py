"""What the user can choose about the other learners and k-means."""

from typing import Literal, TypeAlias

from pydantic import Field

from explorer.features.settings import LARGEST_SEED
from explorer.options import Options

LearnerName: TypeAlias = Literal[
    "sgd", "centroid", "naive-bayes", "bernoulli-bayes", "perceptron", "least-squares", "logistic",
    "max-margin",
]  # fmt: skip


class LearnerSettings(Options):
    learner: LearnerName = Field(
        default="sgd",
        description="How the train command finds the line, and whose details Other learners shows.",
    )
    add_k: float = Field(
        default=1.0, ge=0, le=1000, description="k: what naive Bayes adds to every word's count."
    )


class ClusterSettings(Options):
    clusters: int = Field(
        default=3, ge=2, le=30, description="How many clusters k-means looks for."
    )
    cluster_seed: int = Field(
        default=0, ge=0, le=LARGEST_SEED, description="Decides which texts k-means starts from."
    )
