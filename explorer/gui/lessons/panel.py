"""The side panel: the list of lessons, a lesson's page, or the lesson being made."""

from functools import partial

from PySide6.QtWidgets import QWidget

from explorer.gui.lessons.course import Teaching
from explorer.gui.lessons.making import LessonEditor
from explorer.gui.lessons.page import PageView
from explorer.gui.phrasing import as_tooltip
from explorer.gui.state.state import State
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, column, holder, label, row, scrolling
from explorer.gui.widgets.view import Pages, View
from explorer.lessons import library


class LessonPanel(View):
    def __init__(self, state: State, teaching: Teaching) -> None:
        super().__init__(state, state.scene.changed, teaching.course.changed)
        self._teaching = teaching
        self.setProperty("role", "side")
        self.setFixedWidth(theme().px(272))
        self.title = label("", "title", wrap=True)
        self.pages = Pages(
            {
                "list": self._listing,
                "page": lambda: PageView(state, teaching.course),
                "making": lambda: LessonEditor(state, teaching),
            }
        )
        self.dismiss = button("", self._close, "quiet", tip="Close", icon="close")
        self.setLayout(column(row((self.title, 1), self.dismiss), (self.pages, 1), margin=12))

    def refresh(self) -> None:
        lesson, making = self._teaching.course.lesson, self.state.scene.choices.lessons == "making"
        self.title.setText(
            lesson.title[:120] if lesson else "Make a lesson" if making else "Lessons"
        )
        self.dismiss.setToolTip("End the lesson, and go back to your work" if lesson else "Close")
        self.pages.open("page" if lesson else "making" if making else "list")

    def _close(self) -> None:
        if self._teaching.course.lesson:
            self._teaching.course.leave()
        else:
            self.state.scene.set(lessons="open" if self.pages.name == "making" else None)

    def _listing(self) -> QWidget:
        entries = []
        for number, path in enumerate(library.bundled(), 1):
            lesson = library.load(path)
            start = partial(self._teaching.course.start, lesson)
            entries.append(button(f"{number}. {lesson.title}", start, "link"))
            entries[-1].setToolTip(as_tooltip(lesson.summary))
        note = "Your own work is set aside during a lesson, and comes back when it ends."
        return holder(
            column(
                (scrolling(holder(column(*entries, None, spacing=4))), 1),
                label(note, "note", wrap=True),
                button("Open a lesson file…", self._teaching.choose_file),
                button("Make a lesson", lambda: self.state.scene.set(lessons="making")),
            )
        )
