"""The side panel: the list of lessons, a lesson's page, or the lesson being made."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from explorer.document.saved import DRAFT
from explorer.gui.lessons import editing
from explorer.gui.lessons.making import LessonEditor
from explorer.gui.lessons.page import PageView
from explorer.gui.lessons.teaching import Teaching
from explorer.gui.lessons.words import words_width
from explorer.gui.state.state import State
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import (
    Item,
    button,
    column,
    holder,
    label,
    row,
    scrolling,
    wrapping_link,
)
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.view import Pages, View
from explorer.lessons import library
from explorer.project import preferences
from explorer.wording import one_line


class LessonList(View):
    def __init__(self, state: State, teaching: Teaching) -> None:
        super().__init__(state, state.scene.changed, teaching.course.changed)
        self._teaching = teaching
        self._listed: object = None
        self._finished: list[str] = []
        self._bundled = {path: library.load(path) for path in library.bundled()}
        self._ready_to_set = {path: library.load(path) for path in library.ready_to_set()}
        self._entries = scrolling(QWidget())
        self.make = button("", teaching.start_draft)
        note = "Your own texts come back when a lesson ends. What you make in a lesson is kept."
        self.setLayout(
            column(
                (self._entries, 1),
                label(note, "note", wrap=True),
                button("Open a lesson file…", teaching.choose_file),
                self.make,
                spacing=6,
            )
        )

    def refresh(self) -> None:
        self.make.setText("Continue editing" if DRAFT in self.state.unsaved else "Make a lesson")
        titles, self._finished = preferences.lessons(), preferences.finished_lessons()
        if (titles, self._finished) == self._listed:
            return
        self._listed = titles, self._finished
        entries: list[Item] = [
            self._entry(path, titles[path], str(path), "Edit") for path in titles
        ]
        if titles:
            entries = [label("Your lessons", "muted"), *entries, label("The course", "muted")]
        for number, (path, lesson) in enumerate(self._bundled.items(), 1):
            entries.append(
                self._entry(path, lesson.title, lesson.summary, "Edit a copy of", f"{number}. ")
            )
        entries.append(label("For lecturers to set, with their keys", "muted"))
        for path, lesson in self._ready_to_set.items():
            entries.append(self._entry(path, lesson.title, lesson.summary, "Edit a copy of"))
        self._entries.setWidget(holder(column(*entries, None, spacing=1)))

    def _entry(self, path: Path, title: str, tip: str, verb: str, number: str = "") -> Item:
        tick = "✓ " if title in self._finished else ""
        start = wrapping_link(
            tick + number + one_line(title, 120), partial(self._teaching.open, path), tip
        )
        act = partial(self._teaching.edit, path)
        edit = button("", act, "quiet", tip=f"{verb} {number}{one_line(title, 60)}", icon="edit")
        edit.setFixedWidth(theme().px(24))
        return row((start, 1), edit, spacing=0)


class LessonPanel(View):
    def __init__(self, state: State, style: PanelStyle, teaching: Teaching) -> None:
        super().__init__(state, state.scene.changed, teaching.course.changed)
        self._teaching, self._style = teaching, style
        self.setProperty("role", "side")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFixedWidth(words_width(style, teaching.window.screen().size().width()))
        self.title = label("", "title", wrap=True)
        self.pages = Pages(
            {
                "list": lambda: LessonList(state, teaching),
                "page": lambda: PageView(state, style, teaching.course, teaching.saving.save),
                "making": lambda: LessonEditor(state, teaching),
            }
        )
        self.edit = button("", teaching.edit_given, "quiet", tip="Edit this lesson", icon="edit")
        self.dismiss = button("", self._close, "quiet", tip="Close", icon="close")
        top = style.off_slide(row((self.title, 1), self.edit, self.dismiss, spacing=0))
        self.setLayout(column(top, (self.pages, 1), margin=8 if style.compact else 12))

    def refresh(self) -> None:
        lesson, making = self._teaching.course.lesson, editing.is_open(self.state)
        self.title.setText(
            lesson.title[:120] if lesson else "Lesson editor" if making else "Lessons"
        )
        self.edit.setVisible(lesson is not None and not lesson.assignment)
        self.dismiss.setToolTip("End the lesson, and go back to your work" if lesson else "Close")
        width = words_width(self._style, self._teaching.window.screen().size().width())
        self.setFixedWidth(width if lesson else max(width, theme().px(288)))
        if (choices := self.state.scene.choices).words_alone and not choices.full_app:
            self.setMaximumWidth(self._teaching.window.maximumWidth())
        self.pages.open("page" if lesson else "making" if making else "list")

    def _close(self) -> None:
        if self._teaching.course.lesson:
            self._teaching.course.leave()
        elif self.pages.name == "making":
            self._teaching.close_editor()
        else:
            self.state.scene.set(lessons=None)
