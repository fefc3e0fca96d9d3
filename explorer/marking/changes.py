"""What a student did to the starter's texts, and the same texts made fair to score."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import NamedTuple

from scipy.special import bdtrc

from explorer.corpus import edits
from explorer.corpus.class_matching import match_classes
from explorer.corpus.corpus import Corpus, Part
from explorer.experiment.experiment import Experiment
from explorer.experiment.held_out import with_present_parts
from explorer.features.settings import SplitSettings
from explorer.marking.copies import CopyFinder, wording_of
from explorer.marking.scheme import Scheme, Starter
from explorer.wording import counted
from explorer.work import Work

_BY_CHANCE = 0.001
"""Copies are reported only if honest texts would have so many less often than this."""
_LEAST_RATE = 0.005
_SAMPLE = 1000
_HELD_OUT = (Part.VALIDATION, Part.TEST)


class Comparison(NamedTuple):
    own_split: Experiment
    """As it was handed in, less any texts that give the test or validation texts away."""
    starter_split: Experiment | None
    """With the starter's validation texts and labels. None if `own_split` has just those."""
    renamed: dict[str, str]
    """The student's names for those of the starter's classes that were renamed."""
    problems: list[str]
    training_changes: str


def compare(experiment: Experiment, scheme: Scheme) -> Work[Comparison]:
    starter = scheme.starter
    assert starter is not None
    corpus, settings = experiment.corpus, experiment.settings
    origins = _origins(corpus, starter.corpus)
    renamed = _renamed(corpus, origins, starter.corpus)
    given = match_classes(starter.corpus, renamed)
    parts = (yield from with_present_parts(corpus, settings)).parts
    problems, copies = yield from _added_copies(corpus, parts, origins, scheme)
    problems = [*_held_out_changes(experiment, parts, origins, starter, given), *problems]
    changes = _training_changes(corpus, origins, copies, starter, given)
    if copies:
        corpus = edits.delete_texts(corpus, copies)
        origins = [origin for row, origin in enumerate(origins) if row not in copies]
        parts = (yield from with_present_parts(corpus, settings)).parts
    was = [None if origin is None else starter.parts[origin] for origin in origins]
    split = replace(experiment, corpus=replace(corpus, parts=parts))

    own_split = replace(experiment, corpus=corpus)
    unsealed = [row for row, part in enumerate(parts) if was[row] == Part.TEST != part]
    if unsealed:
        own_split = _with_fixed_parts(split, edits.delete_texts(split.corpus, unsealed))
    validation = match_classes(starter.validation, renamed)
    own = [row for row, part in enumerate(parts) if part == Part.VALIDATION]
    same = not unsealed and len(own) == len(validation) and (
        _contents(corpus, own) == _contents(validation, range(len(validation)))
    )  # fmt: skip
    starter_split = None
    if len(validation) and not same:
        starter_split = _with_validation(split, was, validation)
    return Comparison(own_split, starter_split, renamed, problems, changes)


def _contents(corpus: Corpus, rows: Sequence[int]) -> list[object]:
    columns = (corpus.texts, corpus.labels, *corpus.columns.values())
    return [[column[row] for row in rows] for column in columns]


def _with_fixed_parts(experiment: Experiment, corpus: Corpus) -> Experiment:
    """No more texts are drawn for validation or testing."""
    settings = experiment.settings.changed(validation_share=0, test_share=0)
    return replace(experiment, corpus=corpus, settings=settings)


def _with_validation(
    experiment: Experiment, was: Sequence[Part | None], validation: Corpus
) -> Experiment:
    """The starter's training texts train, and so do those that the student added for training."""
    corpus = experiment.corpus
    others = (
        row
        for row, part in enumerate(corpus.parts)
        if was[row] in _HELD_OUT
        or not (part == Part.TRAINING or (part in _HELD_OUT and was[row] == Part.TRAINING))
    )
    training = edits.delete_texts(corpus, others)
    joined = edits.join(
        replace(training, parts=(Part.TRAINING,) * len(training)),
        replace(validation, parts=(Part.VALIDATION,) * len(validation)),
    )
    return _with_fixed_parts(experiment, joined)


def _origins(corpus: Corpus, starter: Corpus) -> list[int | None]:
    """Each text's row in the starter, or None if it was added. The closest matches go first."""
    if corpus.texts == starter.texts:
        return [*range(len(corpus))]
    identities: list[Callable[[Corpus, int], Hashable]] = [
        lambda one, row: (one.texts[row], one.labels[row], one.parts[row]),
        lambda one, row: (one.texts[row], one.labels[row]),
        lambda one, row: one.texts[row],
        lambda one, row: wording_of(one.texts[row]),
    ]
    origins: list[int | None] = [None] * len(corpus)
    for identity in identities:
        free: dict[Hashable, deque[int]] = defaultdict(deque)
        for row in sorted(set(range(len(starter))).difference(origins)):
            free[identity(starter, row)].append(row)
        for row, origin in enumerate(origins):
            if origin is None and (rows := free.get(identity(corpus, row))):
                origins[row] = rows.popleft()
    return origins


def _renamed(corpus: Corpus, origins: Sequence[int | None], starter: Corpus) -> dict[str, str]:
    """A class was renamed if it is gone, and most of its texts are in one new class."""
    new, found = corpus.class_named.keys() - starter.class_named.keys(), {}
    for name in starter.used_classes:
        if new and name not in corpus.class_named:
            kept = [
                corpus.labels[row] or ()
                for row, origin in enumerate(origins)
                if origin is not None and name in (starter.labels[origin] or ())
            ]
            now = Counter(label for labels in kept for label in labels if label in new)
            for label, count in now.most_common(1):
                if 2 * count > len(kept):
                    found[name] = label
                    new.remove(label)
    return found


def _relabelled(corpus: Corpus, row: int, given: Corpus, origin: int) -> bool:
    now, before = corpus.labels[row], given.labels[origin]
    return now != before and (now is None or before is None or {*now} != {*before})


def _held_out_changes(
    experiment: Experiment,
    parts: Sequence[Part | None],
    origins: Sequence[int | None],
    starter: Starter,
    given: Corpus,
) -> list[str]:
    corpus, problems = experiment.corpus, list[str]()
    row_of = {origin: row for row, origin in enumerate(origins) if origin is not None}
    if not row_of:
        return ["It has none of the starter's texts."]
    for part in _HELD_OUT:
        held = [
            at
            for at, found in enumerate(starter.parts)
            if found == part and given.labels[at] is not None
        ]
        kept = [(row_of[at], at) for at in held if at in row_of]
        counts = {}
        # A student need not have opened the test texts at all.
        if part == Part.VALIDATION and held and not kept:
            problems.append("It has none of the starter's validation texts.")
        elif part == Part.VALIDATION:
            counts["Deleted or reworded"] = len(held) - len(kept)
            counts["Relabelled"] = sum(_relabelled(corpus, row, given, at) for row, at in kept)
        # Any change to the training texts may shift a drawn split a little. That is no fault.
        counts["Moved to another set"] = sum(
            parts[row] != part
            and corpus.labels[row] is not None
            and corpus.parts[row] != given.parts[at]
            for row, at in kept
        )
        whole = counted(len(held), f"{part.name.lower()} text")
        problems += (
            f"{what}: {count:,} of the starter's {whole}."
            for what, count in counts.items()
            if count
        )
    now, before = experiment.settings, starter.experiment.settings
    changed = [n for n in SplitSettings.model_fields if getattr(now, n) != getattr(before, n)]
    moved = (
        parts[row] != starter.parts[at] and given.labels[at] is not None
        for at, row in row_of.items()
    )
    if changed and any(moved):
        told = ", ".join(f"{n} from {getattr(before, n)} to {getattr(now, n)}" for n in changed)
        problems.append(f"The split was changed: {told}.")
    return problems


def _training_changes(
    corpus: Corpus, origins: Sequence[int | None], copies: set[int], starter: Starter, given: Corpus
) -> str:
    own = {at for at, part in enumerate(starter.parts) if part not in _HELD_OUT}
    changed = [
        at
        for row, at in enumerate(origins)
        if at is not None and at in own and _relabelled(corpus, row, given, at)
    ]
    labelled = sum(given.labels[at] is None for at in changed)
    counts = {
        "added": sum(
            at is None and row not in copies and corpus.parts[row] not in _HELD_OUT
            for row, at in enumerate(origins)
        ),
        "deleted": len(own.difference(origins)),
        "labelled": labelled,
        "relabelled": len(changed) - labelled,
    }
    return "; ".join(f"{what}: {count:,}" for what, count in counts.items() if count)


def _added_copies(
    corpus: Corpus, parts: Sequence[Part | None], origins: Sequence[int | None], scheme: Scheme
) -> Work[tuple[list[str], set[int]]]:
    """Sentences about the student's own texts that copy held-out ones, and those texts' rows."""
    starter = scheme.starter
    assert starter is not None
    problems, copies = list[str](), set[int]()
    added = [
        row
        for row, origin in enumerate(origins)
        if corpus.labels[row] is not None
        and (origin is None or starter.corpus.labels[origin] is None)
        and corpus.parts[row] not in (Part.TEST, Part.UNUSED)
    ]
    if not added:
        return problems, copies
    rows = zip(starter.corpus.texts, starter.parts, strict=True)
    honest = [text for text, part in rows if part not in _HELD_OUT]
    # A second copy of a training text tells the student nothing new.
    known = {*map(wording_of, starter.texts_of(Part.TRAINING).texts)}
    for name, finder in (("test", scheme.test_copies), ("validation", starter.validation_copies)):
        added = [row for row in added if row not in copies]
        found = yield from finder.copied_by([corpus.texts[row] for row in added])
        copying = {row for row, originals in zip(added, found, strict=True) if originals}
        new = {row for row in copying if wording_of(corpus.texts[row]) not in known}
        if new and (yield from _beyond_chance(len(new), len(added), finder, honest)):
            trained = sum(parts[row] == Part.TRAINING for row in copying)
            held = sum(parts[row] == Part.VALIDATION for row in copying)
            problems.append(
                f"{len(copying):,} added texts are copies or near copies of {name} texts "
                f"({trained:,} in the training set, {held:,} in the validation set). The model "
                "was scored without them."
            )
            copies |= copying
    return problems, copies


def added_test_copies(corpus: Corpus, given: Corpus, finder: CopyFinder) -> Work[int]:
    """How many texts that `given` lacks copy a test text. It is 0 if chance explains them."""
    known = {*map(wording_of, given.texts)}
    added = [text for text in corpus.texts if wording_of(text) not in known]
    copies = sum(map(bool, (yield from finder.copied_by(added))))
    if copies and (yield from _beyond_chance(copies, len(added), finder, [*given.texts])):
        return copies
    return 0


def _beyond_chance(copies: int, added: int, finder: CopyFinder, honest: list[str]) -> Work[bool]:
    """Real texts resemble each other too. The starter's own texts show how often."""
    sample = honest[:: max(1, len(honest) // _SAMPLE)]
    alike = sum(map(bool, (yield from finder.copied_by(sample))))
    rate = (alike + 1) / (len(sample) + 2)
    rate = max(_LEAST_RATE, min(2 * rate, (1 + rate) / 2))
    return bool(bdtrc(copies - 1, added, rate) < _BY_CHANCE)
