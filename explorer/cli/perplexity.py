"""The language model's figures, for `train` to print."""

import math
from typing import Any

from explorer.experiment.experiment import Experiment
from explorer.experiment.preparing import Preparer
from explorer.explain.language.study import study
from explorer.language.perplexity import score
from explorer.work import finish


def perplexities(experiment: Experiment) -> dict[str, Any]:
    """Plain JSON. A perplexity is None if it is infinite (`zeros` > 0) or there are no `texts`."""
    settings = experiment.settings
    dataset = finish(Preparer().prepare(experiment.corpus, settings, with_map=False))
    found = finish(study(dataset, settings))
    material = found.material
    figures: dict[str, Any] = {
        "class": settings.lm_class,
        "order": settings.lm_order,
        "smoothing": settings.lm_smoothing,
        "vocabulary": len(material.vocabulary),
    }
    for part, texts, grams in (
        ("training", material.training_texts, material.training),
        ("validation", material.validation_texts, material.validation),
    ):
        result = score(found.model, grams)
        finite = math.isfinite(result.entropy)
        figures[part] = {
            "perplexity": result.perplexity if finite else None,
            "entropy": result.entropy if finite else None,
            "texts": len(texts),
            "predictions": result.predictions,
            "zeros": result.zeros,
        }
    return figures
