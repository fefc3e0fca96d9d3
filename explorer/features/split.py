"""Splitting the texts into training, validation and test sets."""

from collections.abc import Sequence
from hashlib import blake2b

import numpy as np

from explorer.arrays import Flags, Floats, Indices
from explorer.corpus.annotations import rows_by_model
from explorer.corpus.corpus import Corpus, Part
from explorer.features.settings import SplitSettings
from explorer.features.tokens import SPLIT_TOKENS, TokenBlock, token_blocks
from explorer.work import Progress, Work

FEWEST_TO_SPLIT = 20
_FEWEST_TO_VALIDATE = 5
"""A class with so many groups has a validation text, however small the share."""


def split_tokens(texts: Sequence[str]) -> Work[list[TokenBlock]]:
    """The tokens that the split goes by. Counting the words can use them again."""
    blocks = []
    for block in token_blocks(texts, SPLIT_TOKENS):
        yield Progress("Finding the words", block.rows.stop / len(texts))
        blocks.append(block)
    return blocks


def hash_texts(
    texts: Sequence[str], settings: SplitSettings, for_split: Sequence[TokenBlock] = ()
) -> Work[Floats]:
    """A number in [0, 1) for each text, from the seed. Texts with the same one form a group."""
    digests, seeded = bytearray(), blake2b(f"{settings.split_seed}:".encode(), digest_size=8)
    blocks = (block.lines.split(b"\n") for block in token_blocks(texts, SPLIT_TOKENS, for_split))
    if settings.split == "random":
        blocks = (
            [text.encode("utf-8", "surrogatepass") for text in texts[start : start + 200]]
            for start in range(0, len(texts), 200)
        )
    for keys in blocks:
        yield Progress("Splitting the texts", len(digests) / 8 / len(texts))
        for key in keys:
            hashed = seeded.copy()
            hashed.update(key)
            digests += hashed.digest()
    return np.asarray((np.frombuffer(digests, ">u8") >> 11) / 2.0**53)


def split_around_guesses(
    corpus: Corpus, members: Flags, labelled: Flags, hashes: Floats, settings: SplitSettings
) -> Indices:
    """As `split`, but the texts that the model labelled take no part in the draw.

    So accepting guesses moves no other text. They are training texts, unless a file holds them out
    or they repeat a held-out text.
    """
    guessed = np.zeros(len(corpus), bool)
    guessed[rows_by_model(corpus)] = True
    if not guessed.any():
        return split(corpus, members, labelled, hashes, settings)
    parts = split(corpus, members & ~guessed[:, None], labelled & ~guessed, hashes, settings)
    may_train = np.array([part in (None, Part.TRAINING) for part in corpus.parts])
    may_train &= ~np.isin(hashes, hashes[np.isin(parts, (Part.VALIDATION, Part.TEST))])
    parts[guessed] = np.where(may_train[guessed], Part.TRAINING, Part.UNUSED)
    return parts


def split(
    corpus: Corpus, members: Flags, labelled: Flags, hashes: Floats, settings: SplitSettings
) -> Indices:
    """Each text's `Part`. `members` is (texts, classes): whether a text is in a class.

    A file that names only training and test texts still needs validation texts, so its training
    texts are split like any other.
    """
    # `given` is the part that the file names, or −1. The split may place the `free` texts.
    given = np.full(len(corpus), -1)
    if corpus.parts.count(None) < len(corpus):
        given[:] = [-1 if part is None else int(part) for part in corpus.parts]
    free = labelled & (given < 0)
    if Part.VALIDATION not in given:
        free |= labelled & (given == Part.TRAINING)
    parts = np.where(given < 0, Part.TRAINING, given)
    parts[~labelled & (given != Part.TEST)] = Part.UNUSED

    # The two shares come from opposite ends, so that changing one moves no text of the other.
    validation_share = settings.validation_share
    test_share = 0.0 if Part.TEST in given else settings.test_share
    if settings.split == "random":
        if labelled.sum() >= FEWEST_TO_SPLIT:
            parts[free & (hashes < validation_share)] = Part.VALIDATION
            parts[free & (hashes >= 1 - test_share)] = Part.TEST
    elif (labelled & (given != Part.TEST)).sum() >= FEWEST_TO_SPLIT:
        free &= ~np.isin(hashes, hashes[~free & (parts == Part.TRAINING)])
        parts[free] = _stratified(members[free], hashes[free], validation_share, test_share)

    # Every class needs at least one training text.
    for column in np.flatnonzero(~members[parts == Part.TRAINING].any(axis=0)):
        class_texts = np.flatnonzero(members[:, column] & free)
        if len(class_texts) and Part.TRAINING not in parts[class_texts]:
            parts[free & (hashes == hashes[class_texts].min())] = Part.TRAINING
    return parts


def repeats(parts: Indices, hashes: Floats) -> dict[Part, int]:
    """How many validation texts and test texts are in the same group as a training text."""
    repeated = np.isin(hashes, hashes[parts == Part.TRAINING])
    return {part: int(repeated[parts == part].sum()) for part in (Part.VALIDATION, Part.TEST)}


def deal_folds(members: Flags, hashes: Floats, folds: int) -> Indices:
    """Each text's fold. Groups are dealt in turn, class after class."""
    group_of, _, places = _ordered_groups(members, hashes)
    return places[group_of] % folds


def _ordered_groups(members: Flags, hashes: Floats) -> tuple[Indices, Indices, Indices]:
    """Returns each text's group, each group's first class, and each group's rank.

    The groups are ranked by class, and within a class by hash.
    """
    groups, group_of = np.unique(hashes, return_inverse=True)
    classes = np.full(len(groups), members.shape[1])
    np.minimum.at(classes, group_of, np.c_[members, np.ones(len(members), bool)].argmax(axis=1))
    places = np.empty(len(groups), np.intp)
    places[classes.argsort(kind="stable")] = np.arange(len(groups))
    return group_of, classes, places


def _stratified(members: Flags, hashes: Floats, validation: float, test: float) -> Indices:
    """Each text's `Part`, with the same validation and test shares in every class."""
    group_of, classes, ranks = _ordered_groups(members, hashes)
    sizes = np.bincount(classes)
    ranks -= (sizes.cumsum() - sizes)[classes]

    least = (sizes >= _FEWEST_TO_VALIDATE) & (validation > 0)
    validating = np.minimum(np.maximum(np.floor(validation * sizes + 0.5), least), sizes - 1)
    testing = np.minimum(np.floor(test * sizes + 0.5), sizes - 1 - validating)
    parts = np.where(ranks < validating[classes], Part.VALIDATION, Part.TRAINING)
    parts[ranks >= (sizes - testing)[classes]] = Part.TEST

    # A multi-label text was split by its first label, so another may have no validation text.
    for column in np.flatnonzero(~members[parts[group_of] == Part.VALIDATION].any(axis=0)):
        class_groups = np.unique(group_of[members[:, column]])
        if (
            validation
            and len(class_groups) >= _FEWEST_TO_VALIDATE
            and Part.VALIDATION not in parts[class_groups]
        ):
            parts[class_groups[0]] = Part.VALIDATION
    return np.asarray(parts[group_of], np.intp)
