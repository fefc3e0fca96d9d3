"""Making a lesson: capture a state of the app, and add a note to it."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QMenu, QPlainTextEdit

from explorer.gui.lessons.course import Teaching
from explorer.gui.phrasing import as_caption, caption_of
from explorer.gui.state.state import State
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import add_action, button, column, holder, label, row, scrolling
from explorer.gui.widgets.bound import Control
from explorer.gui.widgets.inputs import Dropdown
from explorer.gui.widgets.panels import visible_targets
from explorer.gui.widgets.view import View

_WORDS = {"note": "What to look at", "question": "A question for the room", "answer": "The answer"}


class LessonEditor(View):
    def __init__(self, state: State, teaching: Teaching) -> None:
        super().__init__(state, state.opened)
        self._draft = state.draft
        self._showing = False
        self.name = QLineEdit(self._draft.title)
        self.name.setAccessibleName("The lesson's title")
        self.name.textEdited.connect(self._rename)
        self.which = Dropdown("Page", then=self.invalidate)
        self.words = {}
        for field, hint in _WORDS.items():
            box = QPlainTextEdit(placeholderText=hint, tabChangesFocus=True)
            box.setAccessibleName(hint)
            box.setFixedHeight(theme().px(62))
            box.textChanged.connect(partial(self._write, field))
            self.words[field] = box
        self.reveal = button("", self._capture_reveal, tip="Change the app to the answer first")
        self.pointing, self.hiding = QMenu(self), QMenu(self)
        point, hide = button("Point at", role="menu"), button("Hide", role="menu")
        for each, menu in ((point, self.pointing), (hide, self.hiding)):
            each.setMenu(menu)
            menu.aboutToShow.connect(self._fill_menus)
        self._page = holder(
            column(
                row((self.which, 1), button("Remove", self._remove, "quiet")),
                *self.words.values(),
                self.reveal,
                row(point, hide),
                spacing=6,
            )
        )
        body = column(
            self.name,
            label("Set the app up as a page should find it, then:", "note", wrap=True),
            button("Capture a new page", self._capture, "primary"),
            self._page,
            None,
            spacing=6,
        )
        finishing = row(
            button("Try it", teaching.try_draft), button("Save…", teaching.saving.save_draft)
        )
        self.setLayout(column((scrolling(holder(body)), 1), finishing))

    def refresh(self) -> None:
        pages = self._draft.pages
        if self.name.text().strip() != self._draft.title:
            self.name.setText(self._draft.title)
        self.which.offer({at: f"Page {at + 1} of {len(pages)}" for at in range(len(pages))})
        self._page.setVisible(bool(pages))
        if pages:
            page, self._showing = pages[self.which.value], True
            for field, box in self.words.items():
                box.setPlainText(getattr(page, field))
            self._showing = False
            self.reveal.setText("Capture the reveal again" if page.reveal else "Capture the reveal")

    def _rename(self, title: str) -> None:
        self._draft.set_title(title.strip())

    def _write(self, field: str) -> None:
        if not self._showing:
            self._revise(**{field: self.words[field].toPlainText()})

    def _revise(self, **changes: object) -> None:
        if self._draft.pages:
            self._draft.revise(self.which.value, **changes)

    def _capture(self) -> None:
        self._draft.add_page(self.state)
        self.refresh()
        self.which.show_value(len(self._draft.pages) - 1)
        self.refresh()

    def _capture_reveal(self) -> None:
        self._draft.add_reveal(self.which.value, self.state)
        self.refresh()

    def _remove(self) -> None:
        self._draft.remove(self.which.value)
        self.refresh()

    def _fill_menus(self) -> None:
        page, targets = self._draft.pages[self.which.value], visible_targets(self.window())
        controls = [name for name, own in targets.items() if isinstance(own, Control)]
        self.pointing.clear()
        self.hiding.clear()
        for name, target in targets.items():
            pointed = "" if name == page.point_at else name
            title = name if name in controls else target.accessibleName()
            self._offer(self.pointing, title, not pointed, point_at=pointed)
        for name in dict.fromkeys(["controls", *controls, *page.hide]):
            self._offer(
                self.hiding, name, name in page.hide, hide=tuple(sorted({*page.hide} ^ {name}))
            )

    def _offer(self, menu: QMenu, name: str, ticked: bool, **changes: object) -> None:
        action = add_action(menu, as_caption(caption_of(name)), partial(self._revise, **changes))
        action.setCheckable(True)
        action.setChecked(ticked)
