"""Commands on the lesson that is being made. The selected page is the one that is shown."""

import hashlib
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial

from explorer.document.document import Document, OpenPage
from explorer.gui.lessons.course import close_page, viewpoint_of, way_back
from explorer.gui.state.state import State
from explorer.lessons.draft import Capture, Draft
from explorer.lessons.loading import LoadedSetup, SetupLoader
from explorer.lessons.scene import SceneChoices
from explorer.lessons.schema import Setup

_JOB = "show a page"
_WHAT = "the lesson"


def selected_page(state: State) -> int | None:
    opened = state.document.page
    return opened.number if opened and opened.lesson is None else None


def is_busy(state: State) -> bool:
    """Whether another page is about to be shown, so that nothing should be captured yet."""
    return state.worker.is_running(_JOB)


def select_page(state: State, number: int, *, revealed: bool = False) -> None:
    draft = state.document.draft

    def show(loaded: LoadedSetup) -> None:
        if state.document.draft.pages[number : number + 1] != draft.pages[number : number + 1]:
            return
        project, title = loaded.project, _title_for(loaded.setup)
        opened = OpenPage(None, number, revealed, title, project, project, way_back(state))
        added = SceneChoices(lessons="making", notation=state.scene.choices.notation)
        state.show(state.document.on_page(opened), viewpoint_of(loaded, added))

    setup = draft.pages[number].revealed if revealed else draft.pages[number].setup
    loader = SetupLoader(draft.lesson())
    state.worker.submit(_JOB, loader.load(setup), show)


def stop_editing(state: State) -> None:
    state.worker.drop(_JOB)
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


def remove_page(state: State) -> None:
    if (number := selected_page(state)) is None or (opened := state.document.page) is None:
        return
    viewpoint = opened.way_back._replace(choices=opened.way_back.choices.changed(lessons="making"))
    removed = partial(replace, draft=state.document.draft.without(number), page=None)
    state.do(_WHAT, removed, viewpoint=viewpoint)
    if pages := state.document.draft.pages:
        select_page(state, min(number, len(pages) - 1))


def capture_page(state: State) -> None:
    """After the selected page, or else at the end."""
    selected = selected_page(state)
    number = len(state.document.draft.pages) if selected is None else selected + 1
    _capture(state, Draft.with_new_page, number, revealed=False)


def capture_moment(state: State, *, revealed: bool) -> None:
    """In place of the selected page's set-up or reveal."""
    if (number := selected_page(state)) is not None:
        _capture(state, Draft.with_reveal if revealed else Draft.with_setup, number, revealed)


def _capture(
    state: State, put: Callable[[Draft, int, Capture], Draft], number: int, revealed: bool
) -> None:
    if is_busy(state):
        return
    shown, viewpoint = state.document.shown, state.viewpoint
    capture = Capture(shown, state.player.step, viewpoint.choices, viewpoint.row, viewpoint.feature)
    back = way_back(state)

    def captured(document: Document) -> Document:
        draft = put(document.draft, number, capture)
        if document.page:
            # What was made on the page that was open is in the lesson now.
            lessons = {**document.project.lessons}
            lessons.pop(document.page.title, None)
            document = document.with_project(lessons=lessons)
        page = draft.pages[number]
        title = _title_for(page.revealed if revealed else page.setup)
        return replace(
            document, draft=draft, page=OpenPage(None, number, revealed, title, shown, shown, back)
        )

    state.do(_WHAT, captured)


def _title_for(setup: Setup) -> str:
    """What changes that are not captured yet are kept under. It stays when the page is moved."""
    digest = hashlib.sha256(setup.model_dump_json().encode(errors="replace")).hexdigest()
    return f"A page in the lesson editor ({digest[:12]})"
