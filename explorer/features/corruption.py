"""Adding noise to a copy of the training set, to demonstrate overfitting."""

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

    Each random choice uses different digits of the text's hash. So raising a share keeps the texts
    that were already chosen, and adds more.
    """
    keep_draw, flip_draw, label_draw, plant_draw = (
        (hashes * 1024.0**power) % 1 for power in (1, 2, 3, 4)
    )
    texts, labels = corpus.texts, corpus.labels

    left_out = (parts == Part.TRAINING) & (keep_draw >= settings.training_share)
    for emptied_class in np.flatnonzero(~members[(parts == Part.TRAINING) & ~left_out].any(axis=0)):
        left_out[np.flatnonzero(members[:, emptied_class] & left_out)[:1]] = False
    parts = np.where(left_out, Part.UNUSED, parts)
    training = parts == Part.TRAINING

    if settings.flip_share and (len(classes) > 1 or (classes and corpus.multi_label)):
        flipped = list(labels)
        for row in np.flatnonzero(training & (flip_draw < settings.flip_share)).tolist():
            flipped[row] = _flipped(labels[row] or (), classes, label_draw[row], corpus.multi_label)
        labels = tuple(flipped)

    if settings.planted_word.strip() and classes:
        column = classes.index(settings.planted_class) if settings.planted_class in classes else -1
        chosen = training & members[:, column] & (plant_draw < PLANTED_IN_TRAINING)
        # In the validation texts the word is independent of the class, so relying on it fails.
        chosen |= (parts == Part.VALIDATION) & (plant_draw < PLANTED_IN_VALIDATION)
        pairs = zip(texts, chosen.tolist(), strict=True)
        texts = tuple(f"{text} {settings.planted_word}" if plant else text for text, plant in pairs)
    return replace(corpus, texts=texts, labels=labels), parts


def _flipped(
    labels: tuple[str, ...], classes: tuple[str, ...], draw: float, multi_label: bool
) -> Labels:
    if multi_label:
        return sorted_classes(set(labels) ^ {classes[int(draw * len(classes))]})
    shift = 1 + int(draw * (len(classes) - 1))
    return (classes[(classes.index(labels[0]) + shift) % len(classes)],)
