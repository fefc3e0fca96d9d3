"""Why a text gets its scores and probabilities."""
