"""What the user can choose about the other learners."""

from pydantic import Field

from explorer.options import Options


class LearnerSettings(Options):
    add_k: float = Field(
        default=1.0, ge=0, le=1000, description="k: what naive Bayes adds to every word's count."
    )
