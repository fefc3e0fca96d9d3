"""The table in which the page looks up the words of a sentence that the reader types."""

import numpy as np

from explorer.experiment.snapshot import Snapshot
from explorer.explain.class_styles import sign_styles
from explorer.features.settings import FeatureSettings
from explorer.web.document import PALETTE, Data, Shared
from explorer.wording import one_line

_LETTER = "0-9A-Za-zÀ-ÖØ-öø-įЁА-яё"
WORD = rf"[{_LETTER}]+(?:'[{_LETTER}]+)*"
PLAIN = rf"^(?!.*[Ww]{{3}}\.)[{_LETTER} .,!?'\"-]*$"
"""In a sentence that matches this, the app's tokens are the matches of WORD, in lower case."""
_FREE = {"values", "min_count", "stop_words", "scale", "standardise", "tidy", "informal"}
_MOST_WEIGHTS = 20_000


def sentence_of(snapshot: Snapshot, shared: Shared) -> Data | None:
    """None unless each feature is one word, and adds its weight to the score."""
    settings, problem = snapshot.dataset.vocabulary.settings, snapshot.problem
    unusual = settings.only(FeatureSettings).differences(FeatureSettings()) - _FREE
    if unusual or settings.values == "tfidf" or snapshot.network or snapshot.dataset.input_plane:
        return None
    if snapshot.weights.size > _MOST_WEIGHTS or not np.isfinite(snapshot.weights).all():
        return None
    return {
        "rules": shared({"word": WORD, "plain": PLAIN, "once": settings.values == "presence"}),
        "words": shared([*problem.features]),
        "columns": [
            {
                "name": one_line(name, 40),
                "colours": shared([*map(PALETTE.class_colour, sign_styles(snapshot, column))]),
                # In ten-thousandths, so that what is shown adds up exactly.
                "weights": [round(weight * 1e4) for weight in snapshot.weights[:, column].tolist()],
                "bias": round(float(snapshot.bias[column]) * 1e4),
            }
            for column, name in enumerate(problem.columns)
        ],
    }
