"""What the window shows at a glance, and a command or a script must refuse or say in words."""

from explorer.corpus.class_matching import ClassSets, listed
from explorer.corpus.corpus import Corpus
from explorer.errors import Refusal, message
from explorer.experiment.dataset import Dataset
from explorer.experiment.experiment import Experiment
from explorer.experiment.map_layout import features_named, map_trouble
from explorer.experiment.settings import Settings
from explorer.features.other_columns import lacking_columns


def check_output(experiment: Experiment) -> None:
    if experiment.corpus.multi_label and experiment.settings.output == "softmax":
        raise Refusal(
            "Softmax predicts exactly one class per text, but these texts can have several "
            "labels. Choose sigmoid as the output, and a loss other than log or ranking."
        )


def check_held_out(corpus: Corpus, settings: Settings) -> None:
    for trouble in lacking_columns(corpus, settings.other_columns).values():
        raise Refusal(trouble)
    if mismatch := ClassSets.of(corpus).mismatch:
        raise Refusal(
            f"{mismatch} Give both the same names, or open them in the window to match them."
        )


def check_map(settings: Settings) -> None:
    if trouble := map_trouble(settings):
        raise Refusal(message("{trouble} Choose another {--plane}.", trouble=trouble))


def check_names(settings: Settings, dataset: Dataset) -> None:
    vocabulary = dataset.vocabulary
    across, up = (features_named(a, vocabulary) for a in (settings.x_feature, settings.y_feature))
    for word in (*across, *up):
        if word not in vocabulary.column_of:
            raise Refusal(
                f"“{word}” is not in the vocabulary. Choose a word of the training texts."
            )
    for name in (settings.focus, settings.planted_class, settings.positive):
        if name is not None and name not in dataset.classes:
            raise Refusal(f"There is no class “{name}”. The inspect command lists them.")


def spoiling(settings: Settings) -> list[str]:
    """A note for each way in which the training set is spoiled, which the window has a mark for."""
    ways = []
    if settings.flip_share:
        ways.append(
            (f"about {100 * settings.flip_share:g}% of its labels are flipped", "flip-share 0")
        )
    if settings.planted_word.strip():
        ways.append((f"“{settings.planted_word}” is planted in one class", 'planted-word ""'))
    if settings.training_share < 1:
        kept = f"only about {100 * settings.training_share:g}% of its texts are kept"
        ways.append((kept, "training-share 1"))
    return [
        f"The training set is spoiled: {way}. To undo that, give --{cure}." for way, cure in ways
    ]


def held_out_notes(dataset: Dataset) -> list[str]:
    """What makes the figures on validation or test texts worse or better than they should be."""
    notes = [*dataset.lacking_columns.values()]
    if unknown := list(dataset.unknown_test_classes):
        count = int(dataset.of_unknown_class.sum())
        texts = "1 test text has" if count == 1 else f"{count:,} test texts have"
        notes.append(
            f"{texts} a class that no training text has ({listed(unknown)}), and so "
            f"{'counts as a mistake' if count == 1 else 'count as mistakes'}."
        )
    for part, count in dataset.repeats.items():
        if count:
            notes.append(
                f"{count:,} of the {len(dataset.rows_of(part)):,} {part.name.lower()} texts "
                f"{'repeats' if count == 1 else 'repeat'} a training text."
            )
    return notes
