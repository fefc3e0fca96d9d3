"""The split as it stands, and validation or test texts that come from elsewhere."""

from dataclasses import replace

from explorer import limits
from explorer.corpus import edits
from explorer.corpus.corpus import Corpus, Part, matching_name, plain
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
            "Give them one each, or allow several in the Texts tab."
        )
    if part in corpus.parts:
        corpus = edits.delete_texts(
            corpus, [at for at, own in enumerate(corpus.parts) if own == part]
        )
    elif part == Part.TEST and settings.test_share:
        present = (yield from with_present_parts(corpus, settings)).parts
        corpus = replace(
            corpus, parts=tuple(Part.UNUSED if own == part else own for own in present)
        )
    if part == Part.VALIDATION:
        # Test texts that were drawn stay sealed. Validation texts that were drawn now train.
        present = (yield from with_present_parts(corpus, settings)).parts
        corpus = replace(
            corpus, parts=tuple(Part.TRAINING if own == part else own for own in present)
        )
    joined = _joined(corpus, texts, part)
    if trouble := lacking_columns(joined, settings.other_columns).get(part):
        raise Refusal(trouble)
    if part == Part.TEST and settings.split == "random":
        # This split counts the test texts, and their classes, with the others.
        few = corpus.labelled_count < FEWEST_TO_SPLIT
        if few or joined.used_classes != corpus.used_classes:
            cause = "too few texts are labelled" if few else "they have another class"
            raise Refusal(
                f"Under the random split these test texts would change the model, as {cause}. "
                "Choose the stratified split."
            )
    return joined


def _joined(corpus: Corpus, texts: Corpus, part: Part) -> Corpus:
    if len(corpus) + len(texts) > limits.TEXTS:
        raise Refusal(f"That would pass the limit of {limits.TEXTS:,} texts. Add fewer.")
    spelt, class_of = {plain(own.name): own.name for own in corpus.classes}, {}
    for name in texts.used_classes:
        class_of[name] = name if name in corpus.class_named else spelt.get(plain(name), name)
        if class_of[name] not in corpus.class_named:
            corpus = edits.add_class(corpus, name)
    labels = (own and tuple(dict.fromkeys(class_of[name] for name in own)) for own in texts.labels)
    blank, more = ("",) * len(corpus), ("",) * len(texts)
    added = {matching_name(name, corpus.columns): cells for name, cells in texts.columns.items()}
    return replace(
        corpus,
        texts=corpus.texts + texts.texts,
        labels=(*corpus.labels, *labels),
        parts=corpus.parts + (part,) * len(texts),
        columns={
            name: corpus.columns.get(name, blank) + added.get(name, more)
            for name in {**corpus.columns, **added}
        },
    )
