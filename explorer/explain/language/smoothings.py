"""Every smoothing on the same texts, and one smoothed probability written out as a sum."""

from dataclasses import dataclass
from typing import get_args

import numpy as np

from explorer.arrays import Floats
from explorer.explain.language.methods import same_as_add_k
from explorer.explain.language.study import Study
from explorer.language.settings import Smoothing
from explorer.language.smoothing import (
    AddK,
    Backoff,
    ClassBased,
    Discounted,
    GoodTuring,
    LanguageModel,
    PerplexityScore,
    build_model,
    score,
)
from explorer.work import Progress, Work

K_VALUES = (*(float(f"{figure}e{power}") for power in range(-5, 1) for figure in (1, 2, 5)), 10.0)


@dataclass(frozen=True, eq=False)
class SmoothingComparison:
    study: Study
    scores: dict[Smoothing, tuple[PerplexityScore, PerplexityScore]]
    """On the training and on the validation texts."""
    curve: Floats
    """(2, values of k): add-k's training and validation perplexity."""
    class_note: str
    """Why class-based smoothing equals add-k, if it does."""

    @property
    def best_k_index(self) -> int | None:
        """None if there are no validation texts."""
        return None if np.isnan(self.curve[1]).any() else int(self.curve[1].argmin())


def compare_smoothings(study: Study) -> Work[SmoothingComparison]:
    material, settings, methods = study.material, study.settings, get_args(Smoothing)
    scores, curve, class_note = {}, np.empty((2, len(K_VALUES))), ""
    for done, method in enumerate(methods):
        yield Progress("Comparing the smoothing methods", done / len(methods))
        model = build_model(material, settings.changed(lm_smoothing=method), settings.word_lists)
        scores[method] = score(model, material.training), score(model, material.validation)
        class_note = class_note or same_as_add_k(model)
    for done, k in enumerate(K_VALUES):
        for row, texts in enumerate((material.training, material.validation)):
            yield Progress("Trying values of k", done / len(K_VALUES))
            curve[row, done] = score(AddK(study.model.grams, k), texts).perplexity
    return SmoothingComparison(study, scores, curve, class_note)


def worked_sum(model: LanguageModel, context: int, word: int) -> str:
    grams = model.grams
    key = np.array([context * grams.size + word])
    count, total = int(grams.count(key)[0]), int(grams.total(key)[0])
    if isinstance(model, AddK):
        return f"({count:,} + {model.k:g}) / ({total:,} + {model.k:g} × {grams.size:,})"
    if isinstance(model, ClassBased):
        pooled = divmod(int(model.pooled(key)[0]), model.between.grams.size)
        return f"{worked_sum(model.between, *pooled)} × {model.within[word]:.5g}"
    if isinstance(model, GoodTuring):
        if not total:
            return f"1 / {grams.size:,}"
        adjusted, together = model.adjusted(grams.count(key)), grams.of_context(model.sums, key)
        return f"{adjusted[0]:,.6g} / {together[0]:,.6g}"
    if isinstance(model, Discounted):
        if count:
            return f"({count:,} − {model.discount:g}) / {total:,}"
        followers = int(grams.of_context(grams.followers, key)[0])
        freed = f"{model.discount:g} × {followers:,} / {total:,}" if total else "1"
        if isinstance(model, Backoff):
            lower = model.lower.probabilities(grams.shortened(key))[0]
            return f"{freed} × {lower:.5g} / {lower / model.shares(key)[0]:.5g}"
        return f"{freed} / ({grams.size:,} − {followers:,})"
    return f"{count:,} / {total:,}" if total else "The context was never seen, so P"
