"""What the three panels share: a numbered card, a form with more rows behind "More", and their problems."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QPushButton, QWidget

from mdlgui.engine.base.errors import Topic
from mdlgui.gui.running.preparation import Setup
from mdlgui.gui.session import Session
from mdlgui.gui.theme import SMALL_GAP
from mdlgui.gui.widgets.fields import card, compact_form, link_button, styled
from mdlgui.gui.widgets.layouts import across, down
from mdlgui.gui.widgets.text import NoteLabel, caption


class Panel(QWidget):
    """A subclass calls `add_row` for each control, and in `show_setup` says which rows are to be seen."""

    topic: Topic

    def __init__(self, number: int, title: str, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        card(self)
        self.session = session
        self._labels: dict[QWidget, QLabel] = {}  # of the rows' fields, from the top
        self.setAccessibleName(title)
        self.problem, self.remedy = NoteLabel(colour="problem"), QPushButton()
        self.remedy.clicked.connect(self._take_remedy)
        self.more = link_button("More", self.refresh, "Show the settings that are needed less often.")
        self.more.setCheckable(True)
        self.more.setAccessibleName(f"More settings for {title}")
        badge = styled(
            QLabel(str(number), alignment=Qt.AlignmentFlag.AlignCenter, indent=0, margin=2), "badge"
        )
        badge.setMinimumWidth(20)
        self.form, self.footer = compact_form(), across()
        self.body = down(self.form)
        heading = across(badge, name := NoteLabel(title, bold=True), grows=name)
        down(heading, self.body, self.footer, self.problem, self.remedy, on=self, gap=SMALL_GAP)
        self.remedy.hide()
        session.setup_changed.connect(self._follow_setup)

    def add_row(self, label: str, field: QWidget) -> QLabel:
        """It joins the form when `show_row` first shows it. Most rows never are, and need no styling."""
        name = self._labels[field] = caption(label)
        name.setMinimumWidth(name.fontMetrics().horizontalAdvance("scheme"))  # so that the cards line up
        (field.focusProxy() or field).setAccessibleName(label)
        return name

    def add_footer(self, note: NoteLabel) -> None:
        """The last line: a remark, and the link that shows more rows."""
        self.footer.addWidget(note, 1)
        self.footer.addStretch()
        self.footer.addWidget(self.more)

    def show_row(self, field: QWidget, applies: bool) -> None:
        if applies and field.parent() is None:
            fields = list(self._labels)
            rows_below = sum(other.parent() is not None for other in fields[fields.index(field) :])
            self.form.insertRow(self.form.rowCount() - rows_below, self._labels[field], field)
            self._labels[field].setBuddy(field)
        if field.parent() is not None:
            self.form.setRowVisible(field, applies)

    def show_under_more(self, field: QWidget, applies: bool = True, in_use: bool = False) -> None:
        """A row that waits behind "More", unless it is `in_use` and so must not be overlooked."""
        self.show_row(field, applies and (in_use or self.more.isChecked()))

    def show_setup(self, setup: Setup) -> None:
        raise NotImplementedError

    def _follow_setup(self) -> None:
        if not self.session.dragging:
            self.refresh()

    def refresh(self) -> None:
        problem = self.session.problem
        mine = problem if problem is not None and problem.topic == self.topic else None
        self.problem.say(mine.message if mine else "")
        self.remedy.setVisible(bool(mine and mine.remedy))
        if mine and mine.remedy:
            self.remedy.setText(mine.remedy.label)
        self.more.setText("Less" if self.more.isChecked() else "More")
        self.show_setup(self.session.setup)

    def _take_remedy(self) -> None:
        if (problem := self.session.problem) is not None and problem.remedy is not None:
            self.session.apply(**problem.remedy.changes)
