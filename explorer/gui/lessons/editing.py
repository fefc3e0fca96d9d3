"""Commands on the lesson that is being made. The selected page is the one that is shown."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial

from explorer.document.document import Document, OpenPage
from explorer.gui.lessons.course import close_page, viewpoint_of, way_back
from explorer.gui.state.state import State
from explorer.lessons.draft import Capture, Draft, work_title
from explorer.lessons.loading import LoadedSetup, SetupLoader
from explorer.lessons.scene import SceneChoices
from explorer.project.project import Project

_JOB = "show a page"
_WHAT = "the lesson"


def selected_page(state: State) -> int | None:
    opened = state.document.page
    return opened.number if opened and opened.lesson is None else None


def is_open(state: State) -> bool:
    """The editor stays in sight for as long as one of its pages hides the user's own texts."""
    return state.scene.choices.lessons == "making" or selected_page(state) is not None


def is_busy(state: State) -> bool:
    """Whether another page is about to be shown."""
    return state.worker.is_running(_JOB)


def wait_for_page(state: State) -> int | None:
    """The selected page, once it is shown. A quick key must not act on the page before it."""
    state.worker.wait_for(_JOB)
    return selected_page(state)


def cancel_selection(state: State) -> None:
    state.worker.drop(_JOB)


def select_page(state: State, number: int, *, revealed: bool = False) -> None:
    draft = state.document.draft

    def show(loaded: LoadedSetup) -> None:
        if state.document.draft.pages[number : number + 1] != draft.pages[number : number + 1]:
            return
        project, title = loaded.project, work_title(loaded.setup)
        opened = OpenPage(None, number, revealed, title, project, project, way_back(state))
        added = SceneChoices(lessons="making", notation=state.scene.choices.notation)
        state.show(state.document.on_page(opened), viewpoint_of(loaded, added))

    setup = draft.pages[number].revealed if revealed else draft.pages[number].setup
    loader = SetupLoader(draft.lesson())
    state.worker.submit(_JOB, loader.load(setup), show)


def stop_editing(state: State) -> None:
    cancel_selection(state)
    if selected_page(state) is not None:
        close_page(state)


def edit(
    state: State, change: Callable[[Draft], Draft], gesture: Hashable = None, moves_by: int = 0
) -> None:
    """`moves_by` says how far the change moves the selected page."""

    def edited(document: Document) -> Document:
        page = document.page
        if page and moves_by:
            page = replace(page, number=page.number + moves_by)
        return replace(document, draft=change(document.draft), page=page)

    state.do(_WHAT, edited, gesture)


def move_page(state: State, way: int) -> None:
    """`way` is -1 for up, and 1 for down."""
    number = wait_for_page(state)
    if number is not None and 0 <= number + way < len(state.document.draft.pages):
        edit(state, partial(Draft.swapped, number=min(number, number + way)), moves_by=way)


def duplicate_page(state: State) -> None:
    if (number := wait_for_page(state)) is not None:
        edit(state, partial(Draft.duplicated, number=number), moves_by=1)


def remove_page(state: State) -> None:
    """Changes on it that were never captured go too, since nothing could show them again."""
    if (number := wait_for_page(state)) is None:
        return
    before = state.document.draft
    draft = before.without(number)

    def removed(document: Document) -> Document:
        document = _without_work(document, {*before.work_titles} - {*draft.work_titles})
        return replace(document, draft=draft, page=None)

    viewpoint = way_back(state)
    choices = viewpoint.choices.changed(lessons="making")
    state.do(_WHAT, removed, viewpoint=viewpoint._replace(choices=choices))
    if draft.pages:
        select_page(state, min(number, len(draft.pages) - 1))


def capture_page(state: State) -> None:
    _capture(state, Draft.with_new_page, _next_place(state), revealed=False)


def add_text_page(state: State) -> None:
    """It keeps the app's present set-up, which Q brings back during the lecture."""

    def put(draft: Draft, number: int, capture: Capture) -> Draft:
        return draft.with_new_page(number, capture).revised(number, words_alone=True)

    _capture(state, put, _next_place(state), revealed=False)


def _next_place(state: State) -> int:
    """After the selected page, or else at the end."""
    selected = wait_for_page(state)
    return len(state.document.draft.pages) if selected is None else selected + 1


def capture_moment(state: State, *, revealed: bool) -> None:
    """In place of the selected page's set-up or reveal."""
    if (number := wait_for_page(state)) is not None:
        _capture(state, Draft.with_reveal if revealed else Draft.with_setup, number, revealed)


def _capture(
    state: State, put: Callable[[Draft, int, Capture], Draft], number: int, revealed: bool
) -> None:
    shown, viewpoint = state.document.shown, state.viewpoint
    if shown.experiment.replay:
        state.complain("A lesson cannot hold a trace. Press “Leave the trace” on the Train tab.")
        return
    capture = Capture(shown, state.player.step, viewpoint.choices, viewpoint.row, viewpoint.feature)
    back = way_back(state)

    def captured(document: Document) -> Document:
        draft = put(document.draft, number, capture)
        page = draft.pages[number]
        title = work_title(page.revealed if revealed else page.setup)
        original = Project(shown.experiment, shown.pins, shown.cross_validated)
        opened = OpenPage(None, number, revealed, title, original, original, back)
        if document.page is None:
            return replace(document, draft=draft, page=opened)
        # What was made on the open page is in the lesson now, except texts waiting to be added.
        replaced = {*document.draft.work_titles} - {*draft.work_titles}
        document = _without_work(document, {document.page.title, *replaced})
        document = replace(document, draft=draft, page=opened)
        return document.with_shown(new_texts=shown.new_texts) if shown.new_texts else document

    state.do(_WHAT, captured)


def _without_work(document: Document, titles: set[str]) -> Document:
    kept = {title: work for title, work in document.project.lessons.items() if title not in titles}
    return document.with_project(lessons=kept)
