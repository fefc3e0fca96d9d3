"""A change to the texts or classes, carried through all of the document that names a class."""

from dataclasses import replace

from explorer.corpus.corpus import Corpus
from explorer.document.document import Document
from explorer.experiment.class_changes import ClassChange
from explorer.explain.comparison.pins import pin_after
from explorer.maps.planes import Plane


def with_corpus(
    document: Document, corpus: Corpus, change: ClassChange | None, plane: Plane | None
) -> Document:
    """`plane` has the two axes that the model is trained on, if it is."""
    shown, run = document.shown, document.shown.experiment
    if change is None:
        return document.with_shown(experiment=replace(run, corpus=corpus))
    settings = run.settings
    typed = {weight.feature for made in run.interventions for weight in made.weights}
    # The order of the classes chooses the axes' words, which must not change under a typed weight.
    reorders = change.reorders(change.name(settings.positive))
    if reorders and plane and plane.features and typed & {*plane.names}:
        across, up = (", ".join(words) or None for words in plane.features)
        settings = settings.changed(x_feature=across, y_feature=up)
    settings = change.settings(settings)
    interventions = change.interventions(run.interventions, settings)
    document = document.with_shown(
        experiment=replace(run, corpus=corpus, settings=settings, interventions=interventions),
        pins={letter: pin_after(change, pin) for letter, pin in shown.pins.items()},
    )
    if document.page and document.page.lesson:
        return document
    return replace(document, draft=document.draft.following(corpus.name, change))


def what_differs(one: Corpus, other: Corpus) -> str:
    if one.texts is not other.texts:
        return "the texts"
    return "the labels" if one.classes == other.classes else "the classes"
