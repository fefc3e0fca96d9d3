"""A change to the texts or classes, carried through all of the document that names a class."""

from dataclasses import replace

from explorer.corpus.corpus import Corpus
from explorer.document.document import Document
from explorer.experiment.class_changes import ClassChange
from explorer.explain.comparison.pins import pin_after
from explorer.maps.planes import Plane
from explorer.project.project import LessonWork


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
    return _with_draft_following(document, corpus.name, change)


def _with_draft_following(document: Document, corpus_name: str, change: ClassChange) -> Document:
    """What is not captured yet is kept under its page's content, so it moves with the page."""
    draft, page = document.draft.following(corpus_name, change), document.page
    titles = zip(document.draft.work_titles, draft.work_titles, strict=True)
    moved = {old: new for old, new in titles if old != new}
    lessons = {}
    for title, work in document.project.lessons.items():
        outdated = title in moved and not (page and page.title == title)
        lessons[moved.get(title, title)] = _work_after(change, work) if outdated else work
    page = page and replace(page, title=moved.get(page.title, page.title))
    return replace(document, draft=draft, page=page).with_project(lessons=lessons)


def _work_after(change: ClassChange, work: LessonWork) -> LessonWork:
    """A page on which the texts were edited keeps the classes that it has."""
    if any(kept.corpus is not None for kept in work.pages.values()):
        return work
    pages = {}
    for key, kept in work.pages.items():
        settings = change.settings(kept.settings)
        interventions = change.interventions(kept.interventions, settings)
        pages[key] = replace(kept, settings=settings, interventions=interventions)
    return replace(work, pages=pages, pins=tuple(pin_after(change, pin) for pin in work.pins))


def what_differs(one: Corpus, other: Corpus) -> str:
    if one.texts is not other.texts:
        return "the texts"
    return "the labels" if one.classes == other.classes else "the classes"
