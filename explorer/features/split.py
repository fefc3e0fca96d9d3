"""Which texts train, which validate and which are sealed for the test."""

from collections.abc import Sequence
from hashlib import blake2b

import numpy as np

from explorer.arrays import Flags, Floats, Indices
from explorer.corpus.corpus import Corpus, Part
from explorer.features.settings import SplitSettings
from explorer.work import Progress, Work

FEWEST_TO_SPLIT = 20
_SLICE = 4000


def draw_lots(texts: Sequence[str], seed: int) -> Work[Floats]:
    """A number in [0, 1) for each text that depends on the seed and that text alone."""
    digests = bytearray()
    for start in range(0, len(texts), _SLICE):
        yield Progress("Splitting the texts", start / len(texts))
        for text in texts[start : start + _SLICE]:
            message = f"{seed}:{text}".encode(errors="surrogatepass")
            digests += blake2b(message, digest_size=8).digest()
    return np.asarray((np.frombuffer(digests, ">u8") >> 11) / 2.0**53)


def split(
    corpus: Corpus, members: Flags, labelled: Flags, lots: Floats, settings: SplitSettings
) -> Indices:
    """Each text's `Part`. `members` is (texts, classes): whether a text is in a class.

    A file that names only training and test texts still needs validation texts, so its training
    texts draw lots like any other.
    """
    said = np.array([-1 if part is None else int(part) for part in corpus.parts], np.intp)
    free = labelled & (said < 0)
    if Part.VALIDATION not in said:
        free |= labelled & (said == Part.TRAINING)

    parts = np.where(said < 0, Part.TRAINING, said)
    parts[~labelled & (said != Part.TEST)] = Part.UNUSED
    if corpus.labelled_count >= FEWEST_TO_SPLIT:
        # The two shares come from opposite ends, so that changing one moves no text of the other.
        parts[free & (lots < settings.validation_share)] = Part.VALIDATION
        if Part.TEST not in said:
            parts[free & (lots >= 1 - settings.test_share)] = Part.TEST

    for column in np.flatnonzero(~members[parts == Part.TRAINING].any(axis=0)):
        own = np.flatnonzero(members[:, column] & free)
        if len(own) and Part.TRAINING not in parts[own]:
            # Equal lots are repeats of one text, which stay together.
            parts[free & (lots == lots[own].min())] = Part.TRAINING
    return parts
