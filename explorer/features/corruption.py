"""Spoiling the training set on purpose, to bring on overfitting. The corpus never changes."""

from dataclasses import replace

import numpy as np

from explorer.arrays import Flags, Floats, Indices
from explorer.corpus.corpus import Corpus, Labels, Part, sorted_classes
from explorer.features.settings import CorruptionSettings

PLANTED_IN_TRAINING = 0.6
PLANTED_IN_VALIDATION = 0.3


def corrupt(
    corpus: Corpus,
    classes: tuple[str, ...],
    members: Flags,
    parts: Indices,
    hashes: Floats,
    settings: CorruptionSettings,
) -> tuple[Corpus, Indices]:
    """The corpus and the parts as the model is to see them.

    Each choice uses other digits of a text's hash, so raising a share only adds to those chosen.
    """
    keeping, flipping, rival, planting = ((hashes * 1024.0**power) % 1 for power in (1, 2, 3, 4))
    texts, labels = corpus.texts, corpus.labels

    left_out = (parts == Part.TRAINING) & (keeping >= settings.training_share)
    for lost in np.flatnonzero(~members[(parts == Part.TRAINING) & ~left_out].any(axis=0)):
        left_out[np.flatnonzero(members[:, lost] & left_out)[:1]] = False
    parts = np.where(left_out, Part.UNUSED, parts)
    training = parts == Part.TRAINING

    if settings.flip_share and (len(classes) > 1 or (classes and corpus.multi_label)):
        flipped = list(labels)
        for row in np.flatnonzero(training & (flipping < settings.flip_share)).tolist():
            flipped[row] = _flipped(labels[row] or (), classes, rival[row], corpus.multi_label)
        labels = tuple(flipped)

    if settings.planted_word.strip() and classes:
        column = classes.index(settings.planted_class) if settings.planted_class in classes else -1
        chosen = training & members[:, column] & (planting < PLANTED_IN_TRAINING)
        # Among the validation texts it has nothing to do with the class, as by chance it would not.
        chosen |= (parts == Part.VALIDATION) & (planting < PLANTED_IN_VALIDATION)
        pairs = zip(texts, chosen.tolist(), strict=True)
        texts = tuple(f"{text} {settings.planted_word}" if plant else text for text, plant in pairs)
    return replace(corpus, texts=texts, labels=labels), parts


def _flipped(
    labels: tuple[str, ...], classes: tuple[str, ...], lot: float, several: bool
) -> Labels:
    if several:
        return sorted_classes(set(labels) ^ {classes[int(lot * len(classes))]})
    shift = 1 + int(lot * (len(classes) - 1))
    return (classes[(classes.index(labels[0]) + shift) % len(classes)],)
