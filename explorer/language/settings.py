"""What the user can choose about the language models."""

from pydantic import Field

from explorer.options import Options


class LanguageSettings(Options):
    lm_order: int = Field(
        default=2, ge=1, le=3, description="n: a word is predicted from the n − 1 before it."
    )
