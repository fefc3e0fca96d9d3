"""Every smoothing on the same texts and vocabulary, and add-k over a range of k."""

from dataclasses import dataclass
from typing import get_args

import numpy as np

from explorer.arrays import Floats
from explorer.insight.language_study import Study
from explorer.language.perplexity import Score, score
from explorer.language.settings import Smoothing
from explorer.language.smoothing import AddK, build_model
from explorer.work import Progress, Work

K_LADDER = (*(float(f"{figure}e{power}") for power in range(-5, 1) for figure in (1, 2, 5)), 10.0)


@dataclass(frozen=True, eq=False)
class Comparison:
    scores: dict[Smoothing, tuple[Score, Score]]
    """On the training and on the validation texts."""
    curve: Floats
    """(2, the ladder): add-k's training and validation perplexity."""


def compare_smoothings(study: Study) -> Work[Comparison]:
    material, settings, methods = study.material, study.settings, get_args(Smoothing)
    scores, curve = {}, np.empty((2, len(K_LADDER)))
    for done, method in enumerate(methods):
        yield Progress("Comparing the smoothings", done / len(methods))
        model = build_model(material, settings.changed(lm_smoothing=method), settings.word_lists)
        scores[method] = score(model, material.training), score(model, material.validation)
    for done, k in enumerate(K_LADDER):
        for row, texts in enumerate((material.training, material.validation)):
            yield Progress("Trying values of k", done / len(K_LADDER))
            curve[row, done] = score(AddK(study.model.grams, k), texts).perplexity
    return Comparison(scores, curve)
