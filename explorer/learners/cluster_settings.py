"""What the user can choose about k-means."""

from pydantic import Field

from explorer.features.settings import LARGEST_SEED
from explorer.options import Options


class ClusterSettings(Options):
    clusters: int = Field(
        default=3, ge=2, le=30, description="How many clusters k-means looks for."
    )
    cluster_seed: int = Field(
        default=0, ge=0, le=LARGEST_SEED, description="Decides which texts k-means starts from."
    )
