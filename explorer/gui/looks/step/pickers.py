"""Choosing a step's phase in the pseudocode, and its table, text and class."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QSizePolicy, QWidget

from explorer.explain.step.details import MEAN, Phase, StepDetails
from explorer.explain.step.tables import TABLES, tables_for
from explorer.gui.looks.step.page import StepPage
from explorer.gui.state.scene import Scene
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import row
from explorer.gui.widgets.inputs import Choices, Dropdown
from explorer.gui.widgets.painted import Painted, draw_box, write


class Pseudocode(Painted):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.lines: Mapping[Phase, str] = {}
        self.phase: Phase | None = None
        self._opening: Sequence[str] = ()
        self.setAccessibleName("Pseudocode")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_code(
        self, opening: Sequence[str], lines: Mapping[Phase, str], phase: Phase | None
    ) -> None:
        """With no phase, the run is at its start."""
        if (opening, lines, phase) != (self._opening, self.lines, self.phase):
            self._opening, self.lines, self.phase = opening, lines, phase
            self.setAccessibleDescription(lines[phase] if phase else opening[0])
            self.updateGeometry()
            self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(theme().px(196), theme().px(17) * self._count + theme().px(8))

    def box_of(self, phase: Phase) -> QRectF:
        return self._box(self._line_of(phase))

    @property
    def _count(self) -> int:
        return max(10, len(self._opening) + len(self.lines))

    def _line_of(self, phase: Phase | None) -> int:
        return len(self._opening) + [*self.lines].index(phase) if phase else 0

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for phase in self.lines:
            if self.box_of(phase).contains(event.position()):
                self.chosen.emit(phase)

    def paint(self, painter: QPainter) -> None:
        t = theme()
        current = self._line_of(self.phase)
        roomy = self.width() > t.px(220) and self.height() > t.px(25) * self._count
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_box(painter, QRectF(self.rect()), 8, t.sunken)
        draw_box(painter, self._box(current), 6, t.accent)
        for index, line in enumerate((*self._opening, *self.lines.values())):
            colour = t.on_accent if index == current else t.ink if index < current else t.muted
            box = self._box(index).adjusted(t.px(7 if index < len(self._opening) else 19), 0, 0, 0)
            font = t.font("large" if roomy else "body", bold=index == current)
            write(painter, box, line, colour, font)

    def _box(self, line: int) -> QRectF:
        margin = theme().px(4)
        pitch = (self.height() - 2 * margin) / self._count
        return QRectF(margin, margin + line * pitch, self.width() - 2 * margin, pitch)


_MOST_LISTED = 100
"""Texts in the dropdown. The table of texts reaches the rest."""


class StepPickers(QWidget):
    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self._scene = scene
        self.tables = Choices(
            {name: name.capitalize() for name in TABLES}, lambda value: scene.set(step_table=value)
        )
        self.texts, self.columns = (
            Dropdown("Text of the batch"),
            Dropdown("Class that the formulas are for"),
        )
        self.columns.setMaximumWidth(theme().px(170))
        self.texts.chosen.connect(lambda value: scene.set(step_text=value))
        self.columns.chosen.connect(lambda value: scene.set(step_column=value))
        self.setLayout(row(self.tables, None, self.texts, self.columns, spacing=6))

    def show_choices(self, details: StepDetails, page: StepPage) -> None:
        offered, names = tables_for(details, page.request.phase), details.problem.columns
        for name, choice in self.tables.buttons.items():
            choice.setVisible(name in offered)
        self.tables.show_value(page.table_name)
        places = sorted({*range(min(details.size, _MOST_LISTED)), details.text or 0})
        listed = {place: f"Text {place + 1:,} of {details.size:,}" for place in places}
        self.texts.offer(
            {MEAN: "Sum of the batch" if details.notation.summed else "Mean of the batch"} | listed
        )
        self.texts.show_value(MEAN if details.text is None else details.text)
        self.texts.setVisible(details.size > 1)
        self.columns.offer({name: name for name in names})
        self.columns.show_value(names[details.column])
        self.columns.setVisible(len(names) > 1)
        self.setVisible(len(offered) > 1)

    def follow_row(self, page: StepPage, place: int) -> None:
        """Follow the text, the class or the word in a row of the page's table."""
        if page.table_name == "texts":
            self._scene.set(step_table="texts", step_text=place - 1 if place else "mean")
        elif page.table and page.table_name == "classes":
            self._scene.set(step_column=page.table.name(place))
        elif page.table and page.table_name == "units" and place >= page.table.special_rows:
            self._scene.set(step_unit=place - page.table.special_rows)
        elif page.table and place >= page.table.special_rows:
            self._scene.set(step_word=page.table.name(place))
