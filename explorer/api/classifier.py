"""The model that Python callers hold. It follows scikit-learn's estimator protocol."""

import sys
from collections.abc import Iterable
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from explorer.api.arguments import check_setting_names
from explorer.api.notebook import displayed
from explorer.api.showing import open_window
from explorer.api.training import Extras, Labelled, Training, run_training
from explorer.arrays import Floats, Indices
from explorer.corpus.class_matching import listed
from explorer.corpus.corpus import plain
from explorer.engine.network import Network
from explorer.engine.outputs import softmax
from explorer.errors import Refusal
from explorer.experiment.model import Model
from explorer.features.given import GIVEN, FeatureFunction, cells_from_function
from explorer.outputs import check_target
from explorer.reading.in_memory import corpus_from, texts_from
from explorer.wording import counted
from explorer.work import finish


class Unavailable(Refusal, AttributeError):
    """This classifier lacks what was asked for. As an AttributeError, it lets `hasattr` work."""


class Classifier:
    """A text classifier. It takes any setting, and those that are left out suit the texts.

    `features` is a function from a text to a dictionary of numbers. They are added to the words,
    unless `words=False`.
    """

    _estimator_type = "classifier"  # scikit-learn reads this before version 1.6.

    def __init__(self, *, features: FeatureFunction | None = None, **settings: Any) -> None:
        check_setting_names(settings)
        # They cannot be attributes, because `features` and `hidden` describe the trained model.
        self._arguments = {"features": features, **settings}
        self._function: FeatureFunction | None = None
        """The function that the model was trained with, whatever `set_params` has set since."""
        self._model: Model | None = None
        self._training: Training | None = None

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """`features`, and the settings that were given."""
        return dict(self._arguments)

    def set_params(self, **settings: Any) -> Self:
        """They take effect at the next `fit`."""
        check_setting_names(settings)
        self._arguments |= settings
        return self

    def fit(self, texts: Iterable[str], labels: Iterable[object]) -> Self:
        """Train afresh on all the texts. Nothing is held out unless a setting asks for that."""
        arguments = {"validation_share": 0.0, **self._arguments}
        return self._keep(*run_training(texts, labels, arguments, Extras()))

    def _keep(self, model: Model, training: Training | None) -> Self:
        for cached in ("features", "weights"):
            vars(self).pop(cached, None)
        self._model, self._training, self._function = model, training, self._arguments["features"]
        return self

    def predict(self, texts: Iterable[str]) -> NDArray[Any] | list[list[Any]]:
        """An array of labels as they were given. For multi-label data, a list for each text."""
        task = self._fitted.task
        chosen = task.predict(self.scores(texts))
        if task.multi_label:
            labels = self.classes
            return [list(compress(labels, row)) for row in chosen]
        return np.take(_label_array(self.classes), np.nonzero(chosen)[1])

    def predict_proba(self, texts: Iterable[str]) -> Floats:
        """(texts, classes_). Each row sums to 1, except for multi-label data."""
        model, scores = self._fitted, self.scores(texts)
        if model.output == "sigmoid" and scores.shape[1] > 1 and not model.task.multi_label:
            # Each σ(z) divided by their sum, even if all of them round to 0.
            return softmax(-np.logaddexp(0, -scores))[:, self._sorted_order]
        return model.probabilities(scores)[:, self._sorted_order]

    def decision_function(self, texts: Iterable[str]) -> Floats:
        """z, as (texts, classes_). With two classes it is (texts,), and scores `classes_[1]`."""
        scores, order = self.scores(texts), self._sorted_order
        if len(order) != 2 or self._fitted.task.multi_label:
            return scores[:, order]
        lead = scores[:, 0] if scores.shape[1] == 1 else scores[:, 1] - scores[:, 0]
        return lead if order[1] == 1 else -lead

    def score(self, texts: Iterable[str], labels: Iterable[object]) -> float:
        """The accuracy on the labelled texts. With several labels, all of them must be right."""
        model, corpus = self._fitted, corpus_from(texts, labels).corpus
        if not corpus.labelled_count:
            raise Refusal("None of these texts has a label, so there is nothing to score.")
        pairs = zip(corpus.labels, model.predict(self.scores(corpus.texts)), strict=True)
        right = sum(
            truth is not None and {*map(plain, truth)} == {*map(plain, predicted)}
            for truth, predicted in pairs
        )
        return right / corpus.labelled_count

    def probabilities(self, texts: Iterable[str]) -> Floats:
        """(texts, classes). Only cross-entropy fits them; other losses give squashed scores."""
        return self._fitted.probabilities(self.scores(texts))

    def scores(self, texts: Iterable[str]) -> Floats:
        """z, as (texts, columns)."""
        model, written, function = self._fitted, texts_from(texts), self._function
        cells = {} if function is None else {GIVEN: cells_from_function(written, function)}
        return finish(model.scores(written, cells))

    def save(self, path: str | Path) -> None:
        """Write the file that `sgd-explorer predict` reads, but never over a project or lesson."""
        check_target(Path(path))
        self._fitted.save(Path(path))

    def show(self) -> None:
        """Open the window at the end of this run."""
        training = self._run
        open_window(training.experiment, training.notes, training.epochs_done)

    @property
    def classes(self) -> list[Any]:
        """The labels in the order of the model's columns. Of two, the positive one is second."""
        return list(self._fitted.labels or self._fitted.classes)

    @property
    def classes_(self) -> NDArray[Any]:
        """The labels, sorted as scikit-learn's metrics expect them."""
        return _label_array(self.classes)[self._sorted_order]

    @cached_property
    def features(self) -> list[str]:
        """The features' names."""
        return list(self._fitted.vocabulary.features)

    @cached_property
    def weights(self) -> Floats:
        """(features or units, columns). A single column scores the second of two classes."""
        return self._fitted.classifier.layers[-1].weights.copy()

    @property
    def bias(self) -> Floats:
        """(columns,)"""
        return self._fitted.classifier.layers[-1].bias.copy()

    @property
    def hidden(self) -> dict[str, Any] | None:
        """A hidden layer's `activation`, its `weights` as (features, units), and its `bias`."""
        if not isinstance(network := self._fitted.classifier, Network):
            return None
        first, name = network.hidden, network.activation.name
        return {"activation": name, "weights": first.weights, "bias": first.bias}

    @property
    def summary(self) -> dict[str, Any]:
        """The figures that `sgd-explorer train --json` prints."""
        return self._run.summary

    @property
    def settings(self) -> dict[str, Any]:
        """Every setting that was used, whether given or chosen."""
        return self._run.experiment.settings.model_dump()

    @property
    def notes(self) -> list[str]:
        """Which settings were chosen to suit the texts."""
        return list(self._run.notes)

    @property
    def curves(self) -> dict[str, Floats]:
        """Arrays by name, such as "step" and "training_loss", with a value for each point."""
        if self._run.steps is None:
            raise Unavailable('This learner takes no steps. For curves, use learner="sgd".')
        return self._run.curves

    @property
    def _fitted(self) -> Model:
        if self._model is None:
            raise Unavailable("This classifier is not trained yet. Call fit(texts, labels) first.")
        return self._model

    @property
    def _run(self) -> Training:
        if self._fitted and self._training:
            return self._training
        raise Unavailable(
            "This classifier was loaded from a model file, which holds the weights but not the "
            "texts or the run. Train it again to see those."
        )

    @property
    def _sorted_order(self) -> Indices:
        labels = _label_array(self.classes)
        return np.arange(len(labels)) if labels.dtype == object else np.argsort(labels)

    def _repr_html_(self) -> str | None:
        run = self._training
        return displayed(run.experiment, run.epochs_done) if run else None

    def __repr__(self) -> str:
        given = (
            f"{name}={getattr(value, '__name__', None) or repr(value)}"
            for name, value in self._arguments.items()
            if name != "features" or value is not None
        )
        return f"Classifier({', '.join(given)})"

    def __str__(self) -> str:
        if self._model is None:
            return f"{self!r}, not trained yet"
        classes, features = self._model.classes, len(self._model.vocabulary.features)
        size = f"Classes: {listed(classes)}. It has {counted(features, 'feature')}."
        if self._training is None:
            return f"A model loaded from a file, which does not record its training.\n{size}"
        return "\n".join([f"{self.summary['model']}.", size, *self._training.sentences()])

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """What IPython and notebooks display."""
        printer.text(str(self))

    def __sklearn_is_fitted__(self) -> bool:
        return self._model is not None

    def __sklearn_tags__(self) -> Any:
        """Only scikit-learn calls this, so it is already imported."""
        utils = sys.modules["sklearn.utils"]
        return utils.Tags(
            estimator_type="classifier",
            target_tags=utils.TargetTags(required=True),
            classifier_tags=utils.ClassifierTags(),
            input_tags=utils.InputTags(one_d_array=True, two_d_array=False, string=True),
        )


def train(
    texts: Iterable[str],
    labels: Iterable[object],
    *,
    features: FeatureFunction | None = None,
    validation: Labelled | None = None,
    test: Labelled | None = None,
    step: int | None = None,
    folds: int | None = None,
    start_weights: str | Path | None = None,
    **settings: Any,
) -> Classifier:
    """Train as the window would. A fifth is held out, unless `validation_share` says otherwise."""
    classifier = Classifier(features=features, **settings)
    extras = Extras(validation, test, step, folds, start_weights)
    return classifier._keep(*run_training(texts, labels, classifier.get_params(), extras))


def load(path: str | Path, *, features: FeatureFunction | None = None) -> Classifier:
    """Read a saved model. If it was trained with a `features` function, give that again."""
    model = Model.load(Path(path))
    if features is not None and GIVEN not in model.vocabulary.settings.other_columns:
        raise Refusal("This model was trained without a features function. Leave out features.")
    return Classifier(features=features)._keep(model, None)


def _label_array(labels: list[Any]) -> NDArray[Any]:
    """NumPy would turn a mixture of strings and numbers into strings."""
    kinds = {(isinstance(label, str), isinstance(label, bool)) for label in labels}
    return np.array(labels, dtype=object if len(kinds) > 1 else None)
