"""What the user can choose about the map."""

from typing import Literal

from pydantic import Field

from explorer.options import Options


class MapSettings(Options):
    plane: Literal["exact", "still", "pca", "centroids", "features", "hidden"] = Field(
        default="exact",
        description="Which map to draw. With exact, the texts move. With still, the line moves. "
        "With hidden, the axes are the two units of a hidden layer. "
        "The other maps have two fixed axes.",
    )
    x_feature: str | None = Field(
        default=None,
        description="The feature on the horizontal axis. "
        "To add up several features, separate them with commas.",
    )
    y_feature: str | None = Field(
        default=None,
        description="The feature on the vertical axis. "
        "To add up several features, separate them with commas.",
    )
    axis_words: int = Field(
        default=30,
        ge=1,
        le=1000,
        description="How many words an axis adds up if you name no feature for it. "
        "The words are chosen using the training labels.",
    )
    focus: str | None = Field(
        default=None,
        description="The class that the map shows against all the others. "
        "It is used with four or more classes, or with several labels per text.",
    )
    train_on_axes: bool = Field(
        default=False,
        description="Train the model on only the two features that the map shows, "
        "instead of on all the words.",
    )

    @property
    def has_fixed_axes(self) -> bool:
        """Whether the map is Two features. With no plane named, its axes are the centroids'."""
        return self.plane not in ("exact", "still", "hidden") or self.train_on_axes
