"""What the user can choose about the map."""

from typing import Literal

from pydantic import Field

from explorer.options import Options


class MapSettings(Options):
    plane: Literal["exact", "pca", "centroids", "features"] = Field(
        default="exact",
        description="The exact map turns with the model. The others stand still, and may mislead.",
    )
    x_feature: str | None = Field(
        default=None, description="The feature across, on the plane of two features."
    )
    y_feature: str | None = Field(
        default=None, description="The feature up, on the plane of two features."
    )
    focus: str | None = Field(
        default=None,
        description="With four or more classes, or several labels a text: one against the rest.",
    )
    train_on_axes: bool = Field(
        default=False,
        description="Give the model only the two axes of a fixed plane, not the words.",
    )
