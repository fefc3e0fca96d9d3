"""An experiment's language model: which texts it learns from, and the model that they give."""

from dataclasses import dataclass

import numpy as np

from explorer.arrays import Indices
from explorer.corpus.corpus import Part
from explorer.errors import Refusal
from explorer.experiment.dataset import NO_TEXTS, Dataset
from explorer.experiment.settings import Settings
from explorer.features.settings import SplitSettings, TokenSettings
from explorer.features.split import hash_texts, split
from explorer.language.material import Material, gather
from explorer.language.smoothing import LanguageModel, build_model
from explorer.work import Progress, Work


@dataclass(frozen=True, eq=False)
class Study:
    settings: Settings
    material: Material
    model: LanguageModel
    sources: object
    """All that the material depends on."""


def study(dataset: Dataset, settings: Settings, last: Study | None = None) -> Work[Study]:
    """As much of the `last` study as still holds is used again."""
    # Stop words always stay: they are most of what there is to predict.
    # Words also keep their forms, so that a sampled text can be read.
    cutting = settings.only(TokenSettings).changed(
        ngrams=1, stop_words=False, negation=False, stem="none"
    )
    chosen, min_count = settings.lm_class, settings.lm_min_count
    sources = (dataset, settings.only(SplitSettings), cutting, chosen, min_count)
    if last and last.sources == sources:
        if last.settings == settings:
            return last
        material = last.material
    else:
        training, validation = yield from _texts(dataset, settings)
        material = yield from gather(training, validation, cutting, min_count)
    yield Progress("Smoothing the counts", 0.5)
    return Study(settings, material, build_model(material, settings, settings.word_lists), sources)


def _texts(dataset: Dataset, settings: Settings) -> Work[tuple[list[str], list[str]]]:
    texts, chosen = dataset.corpus.texts, settings.lm_class
    if not texts:
        raise Refusal(NO_TEXTS)
    parts = yield from _parts(dataset, settings)
    if chosen is not None:
        if chosen not in dataset.classes:
            raise Refusal(
                f"No text is labelled “{chosen}”. "
                "Build the language model from another class, or from all texts."
            )
        parts = np.where(dataset.members[:, dataset.classes.index(chosen)], parts, Part.UNUSED)
    training, validation = (
        [texts[row] for row in np.flatnonzero(parts == part).tolist()]
        for part in (Part.TRAINING, Part.VALIDATION)
    )
    if not training:
        raise Refusal("None of these texts is in the training set. Add a training text.")
    return training, validation


def _parts(dataset: Dataset, settings: Settings) -> Work[Indices]:
    """A labelled text has the classifier's part. The others are split as one class."""
    if dataset.labelled.all():
        return dataset.parts
    corpus, count = dataset.source, len(dataset.source)
    hashes = yield from hash_texts(corpus.texts, settings)
    drawn = split(corpus, np.zeros((count, 0), bool), np.ones(count, bool), hashes, settings)
    return np.where(dataset.labelled, dataset.parts, drawn)
