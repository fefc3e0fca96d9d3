"""From a caller's texts, labels and keyword arguments to an experiment."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

import numpy as np

from explorer.corpus.corpus import Corpus
from explorer.errors import Refusal
from explorer.experiment.checks import check_output
from explorer.experiment.preparing import Preparer
from explorer.experiment.settings import Settings
from explorer.experiment.starting import Start, start_on
from explorer.features.given import GIVEN, FeatureFunction, cells_from_function
from explorer.reading.in_memory import class_name
from explorer.work import finish

_NAME_A_CLASS = ("positive", "focus", "planted_class")


def check_setting_names(names: Iterable[str]) -> None:
    known = [*Settings.model_fields, "optimizer", "features"]
    for name in names:
        if name not in known:
            close = get_close_matches(name, known, 1)
            cure = f"Did you mean {close[0]}?" if close else "See sgd-explorer train --help."
            raise Refusal(f"There is no setting {name}. {cure}")


def with_features(corpus: Corpus, features: FeatureFunction | None) -> Corpus:
    if features is None:
        return corpus
    return replace(corpus, columns={GIVEN: cells_from_function(corpus.texts, features)})


def start(corpus: Corpus, arguments: Mapping[str, Any], preparer: Preparer) -> Start:
    """`arguments` are settings and, if there is a function for them, `features`."""
    given = {
        "optimiser" if name == "optimizer" else name: (
            value.item() if isinstance(value, np.generic) else value
        )
        for name, value in arguments.items()
    }
    for name in _NAME_A_CLASS:
        if isinstance(given.get(name), int | float):
            given[name] = class_name(given[name])
    if (features := given.pop("features", None)) is not None:
        given["other_columns"] = (*given.get("other_columns", ()), GIVEN)
    started = finish(start_on(with_features(corpus, features), given, preparer=preparer))
    check_output(started.experiment)
    return started
