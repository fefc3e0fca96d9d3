"""The split as it stands, and validation or test texts that come from elsewhere."""

from dataclasses import replace

from explorer.corpus import edits
from explorer.corpus.corpus import Corpus, Part
from explorer.errors import Refusal
from explorer.experiment.preparing import Preparer
from explorer.experiment.settings import Settings
from explorer.features.other_columns import lacking_columns
from explorer.features.settings import SplitSettings
from explorer.features.split import FEWEST_TO_SPLIT
from explorer.work import Work


def with_present_parts(corpus: Corpus, settings: Settings) -> Work[Corpus]:
    """Each labelled text names the part that the split gives it, before any spoiling."""
    splitting = Settings().changed(words=False, **settings.only(SplitSettings).model_dump())
    dataset = yield from Preparer().prepare(corpus, splitting, with_map=False)
    rows = zip(corpus.labels, corpus.parts, dataset.parts.tolist(), strict=True)
    parts = tuple(said if labels is None else Part(part) for labels, said, part in rows)
    return replace(corpus, parts=parts)


def with_held_out(corpus: Corpus, settings: Settings, texts: Corpus, part: Part) -> Work[Corpus]:
    """`texts` become the whole of `part`, in place of any that a file gave it.

    Test texts leave the training and validation texts as they were, and so the model too.
    """
    if texts.multi_label and not corpus.multi_label:
        raise Refusal(
            f"The {part.name.lower()} texts have several labels each, and the others have one. "
            "Give them one label each, or allow several labels per text in the Texts tab."
        )
    if part in corpus.parts:
        corpus = edits.delete_texts(
            corpus, [at for at, text_part in enumerate(corpus.parts) if text_part == part]
        )
    elif part == Part.TEST and settings.test_share:
        present = (yield from with_present_parts(corpus, settings)).parts
        corpus = replace(
            corpus,
            parts=tuple(Part.UNUSED if text_part == part else text_part for text_part in present),
        )
    if part == Part.VALIDATION:
        # Test texts that were drawn stay sealed. Validation texts that were drawn now train.
        present = (yield from with_present_parts(corpus, settings)).parts
        corpus = replace(
            corpus,
            parts=tuple(Part.TRAINING if text_part == part else text_part for text_part in present),
        )
    joined = edits.join(corpus, replace(texts, parts=(part,) * len(texts)))
    if trouble := lacking_columns(joined, settings.other_columns).get(part):
        raise Refusal(trouble)
    if part == Part.TEST and settings.split == "random":
        # This split counts the test texts, and their classes, with the others.
        few = corpus.labelled_count < FEWEST_TO_SPLIT
        if few or joined.used_classes != corpus.used_classes:
            cause = "too few texts are labelled" if few else "they have another class"
            raise Refusal(
                f"With the random split, adding these test texts would change the model, because "
                f"{cause}. Choose the stratified split."
            )
    return joined
