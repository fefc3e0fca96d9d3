"""What the user can choose about k-means."""

from pydantic import Field

from explorer.options import Options


class ClusterSettings(Options):
    clusters: int = Field(
        default=3, ge=2, le=30, description="How many clusters k-means looks for."
    )
