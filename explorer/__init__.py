"""SGD Explorer: watch a text classifier learn.

`train(texts, labels)` returns a model, and `show(texts, labels)` opens the window. A `Trace` checks
a training loop of your own.
"""

from typing import TYPE_CHECKING

from explorer.errors import Refusal

if TYPE_CHECKING:
    from explorer.api import Classifier, Trace, load, sample, show, train

__all__ = ["Classifier", "Refusal", "Trace", "load", "sample", "show", "train"]


def __getattr__(name: str) -> object:
    # start.py imports this package before NumPy is installed.
    if name not in __all__:
        raise AttributeError(f"module 'explorer' has no attribute {name!r}")
    from explorer import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
