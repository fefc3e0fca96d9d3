"""What the user can choose about the map."""

from typing import Literal

from pydantic import Field

from explorer.options import Options


class MapSettings(Options):
    plane: Literal["exact", "still", "pca", "centroids", "features", "hidden"] = Field(
        default="exact",
        description="The map. On exact the texts move, and on still the line does. "
        "On hidden, the axes are a hidden layer's two units. The others have two fixed axes.",
    )
    x_feature: str | None = Field(
        default=None, description="The feature across, or several to add up, with commas between."
    )
    y_feature: str | None = Field(
        default=None, description="The feature up, or several to add up, with commas between."
    )
    axis_words: int = Field(
        default=30,
        ge=1,
        le=1000,
        description="An axis with no feature named adds up so many of the most telling words.",
    )
    focus: str | None = Field(
        default=None,
        description="With four or more classes, or several labels a text: one against the rest.",
    )
    train_on_axes: bool = Field(
        default=False,
        description="Give the model only the two axes of a fixed plane, not the words.",
    )

    @property
    def has_fixed_axes(self) -> bool:
        """Whether the map is Two features. With no plane named, its axes are the centroids'."""
        return self.plane not in ("exact", "still", "hidden") or self.train_on_axes
