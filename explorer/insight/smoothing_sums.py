"""One smoothed probability written out as a sum for a calculator."""

import numpy as np

from explorer.language.smoothing import AddK, Backoff, ClassBased, Discounted, GoodTuring, Model


def worked_sum(model: Model, context: int, word: int) -> str:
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
    return f"{count:,} / {total:,}" if total else "With no counts, P"
