"""What the user can choose about the learner and k-means."""

from typing import TYPE_CHECKING, Literal, TypeAlias

from pydantic import Field

from explorer.features.settings import LARGEST_SEED
from explorer.learners.catalogue import LEARNERS
from explorer.options import Options

if TYPE_CHECKING:
    LearnerName: TypeAlias = str
else:
    LearnerName = Literal[*LEARNERS]


class LearnerSettings(Options):
    learner: LearnerName = Field(
        default="sgd",
        description="The method that finds the weights: SGD, or one of the other learners.",
    )
    add_k: float = Field(
        default=1.0,
        ge=0,
        le=1000,
        description="The number k that naive Bayes adds to the count of every word (add-k "
        "smoothing).",
    )


class ClusterSettings(Options):
    clusters: int = Field(
        default=3, ge=2, le=30, description="The number of clusters that k-means looks for."
    )
    cluster_seed: int = Field(
        default=0,
        ge=0,
        le=LARGEST_SEED,
        description="The random seed that decides which texts are the starting centroids of "
        "k-means.",
    )
