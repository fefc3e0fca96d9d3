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
        description="How the weights are found: by SGD, or by one of the other learners.",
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
