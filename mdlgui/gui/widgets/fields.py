"""Form fields that report the user's edits alone, so that showing a value never counts as an edit."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from PySide6.QtCore import QLocale, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QPaintEvent, QShowEvent, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QSizePolicy,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QToolButton,
    QWidget,
)

from mdlgui.gui.overrides import called_by_qt
from mdlgui.gui.theme import GAP, SMALL_GAP
from mdlgui.gui.widgets.layouts import across
from mdlgui.gui.widgets.text import caption, tooltip

W = TypeVar("W", bound=QWidget)


class Choice(QComboBox):
    """A drop-down list of (value, text) pairs."""

    def __init__(
        self, chosen: Callable[[Any], object], options: Iterable[tuple[Any, str]] = (), tip: str = ""
    ) -> None:
        super().__init__()
        self._options: list[tuple[Any, str]] = []
        self.setToolTip(tooltip(tip))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMaxVisibleItems(20)
        self._sizing = QComboBox.SizeAdjustPolicy.AdjustToContents
        self.offer(options)
        self.currentIndexChanged.connect(lambda _: chosen(self.value))

    @property
    def value(self) -> Any:
        return self._options[self.currentIndex()][0] if self.currentIndex() >= 0 else None

    def offer(self, options: Iterable[tuple[Any, str]]) -> None:
        """Replace the list, keeping the present value if it is still there."""
        if (listed := list(options)) != self._options:
            kept, self._options = self.value, listed
            with QSignalBlocker(self):
                self.clear()
                self.addItems([text for _, text in listed])
                self.setCurrentIndex(max(self._place(kept), 0))

    def show_value(self, value: Any) -> None:
        with QSignalBlocker(self):
            self.setCurrentIndex(self._place(value))

    def choose(self, value: Any) -> None:
        """As the user would."""
        self.setCurrentIndex([option for option, _ in self._options].index(value))

    def narrow(self, characters: int = 8) -> "Choice":
        """Take the width that the layout has, however long the texts are."""
        self._sizing = QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        self.setMinimumContentsLength(characters)
        return self

    def _place(self, value: Any) -> int:
        return next((position for position, (option, _) in enumerate(self._options) if option == value), -1)

    @called_by_qt
    def showEvent(self, event: QShowEvent) -> None:
        """Saying how it is sized makes Qt build its list, which a Choice that is never seen can spare."""
        if self.sizeAdjustPolicy() != self._sizing:
            self.setSizeAdjustPolicy(self._sizing)
        super().showEvent(event)

    @called_by_qt
    def paintEvent(self, event: QPaintEvent) -> None:
        """A text that has no room ends in "…". Qt would cut it off, and "k = 15" would read "k = 1"."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        control = QStyle.ComplexControl.CC_ComboBox
        room = self.style().subControlRect(control, option, QStyle.SubControl.SC_ComboBoxEditField, self)
        option.currentText = self.fontMetrics().elidedText(
            self.currentText(), Qt.TextElideMode.ElideRight, room.width()
        )
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(control, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    @called_by_qt
    def showPopup(self) -> None:
        """However narrow it is when closed, the open list is as wide as its texts."""
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, 700))
        super().showPopup()

    @called_by_qt
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a panel must not change its choices


class Number(QDoubleSpinBox):
    """Reports an int if `decimals` is 0. `lowest` names the least value, such as "off"."""

    def __init__(
        self,
        chosen: Callable[[Any], object],
        low: float,
        high: float,
        tip: str = "",
        decimals: int = 0,
        step: float = 1,
        lowest: str = "",
    ) -> None:
        super().__init__()
        self.setLocale(QLocale.c())
        self.setDecimals(decimals)
        self.setRange(low, high)
        self.setSingleStep(step)
        self.setSpecialValueText(lowest)
        self.setKeyboardTracking(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setToolTip(tooltip(tip))
        self.setMinimumWidth(56)
        self.valueChanged.connect(lambda value: chosen(value if decimals else int(value)))

    def show_value(self, value: float) -> None:
        if value != self.value():
            with QSignalBlocker(self):
                self.setValue(value)

    @called_by_qt
    def textFromValue(self, value: float) -> str:
        return f"{value:.10g}"

    @called_by_qt
    def valueFromText(self, text: str) -> float:
        # The C locale would take the comma of 0,5 for a thousands mark.
        return super().valueFromText(self._pointed(text))

    @called_by_qt
    def validate(self, text: str, position: int) -> Any:
        return super().validate(self._pointed(text), position)

    def _pointed(self, text: str) -> str:
        return text.replace(",", ".") if self.decimals() else text

    @called_by_qt
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Entry(QLineEdit):
    """A line of text, reported on Enter or on leaving it."""

    def __init__(self, chosen: Callable[[str], object], tip: str = "", placeholder: str = "") -> None:
        super().__init__()
        self._chosen = chosen
        self.setToolTip(tooltip(tip))
        self.setPlaceholderText(placeholder)
        self.editingFinished.connect(self.commit)

    def commit(self) -> None:
        if self.isModified():
            self.setModified(False)
            self._chosen(self.text().strip())

    def show_value(self, text: str) -> None:
        if text != self.text() and not self.isModified():
            self.setText(text)
            self.setCursorPosition(0)


def check_box(text: str, chosen: Callable[[bool], object], tip: str = "", checked: bool = False) -> QCheckBox:
    """`setChecked` shows a value without reporting it."""
    box = QCheckBox(text)
    box.setChecked(checked)
    box.setToolTip(tooltip(tip))
    box.clicked.connect(lambda: chosen(box.isChecked()))
    return box


def small_button(text: str, pressed: Callable[[], object], tip: str = "") -> QToolButton:
    return _button(QToolButton(), text, pressed, tip)


def _button(button: QToolButton, text: str, pressed: Callable[[], object], tip: str) -> QToolButton:
    button.setText(text)
    button.setToolTip(tooltip(tip))
    button.setAccessibleDescription(tip)
    button.clicked.connect(lambda: pressed())
    return button


class _Link(QToolButton):
    @called_by_qt
    def sizeHint(self) -> QSize:
        """No wider than its words, so that they line up with the text above."""
        return self.fontMetrics().size(Qt.TextFlag.TextShowMnemonic, self.text()) + QSize(4, 4)

    @called_by_qt
    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()


def link_button(text: str, pressed: Callable[[], object], tip: str = "") -> QToolButton:
    """A button that looks like a link, for an action that should not draw the eye."""
    return styled(_button(_Link(), text, pressed, tip), "link")


def styled(widget: W, role: str) -> W:
    """Give a widget one of the roles of `resources/style.qss`."""
    widget.setProperty("role", role)
    return widget


def card(widget: W, role: str = "card") -> W:
    """Draw a rounded box behind a widget: a white "card", a blue "hint" or a yellow "alert"."""
    widget.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
    widget.setContentsMargins(GAP, GAP - 2, GAP, GAP - 4)
    return styled(widget, role)


def row_of(*widgets: QWidget) -> QWidget:
    """Side by side; buttons and labels keep their size and the fields share the rest."""
    row = QWidget()
    layout = across(on=row, gap=SMALL_GAP)
    for widget in widgets:
        stretches = isinstance(widget, QComboBox | QLineEdit | QDoubleSpinBox)
        if isinstance(widget, QDoubleSpinBox):
            widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        layout.addWidget(widget, int(stretches))
    row.setFocusProxy(widgets[0])
    return row


def labelled(label: str, field: QWidget) -> QWidget:
    """Hiding what this returns hides the label too."""
    group = QWidget()
    row = across(field, on=group)
    if label:
        row.insertWidget(0, name := caption(label))
        name.setBuddy(field)
        (field.focusProxy() or field).setAccessibleName(label)
    return group


def compact_form(parent: QWidget | None = None) -> QFormLayout:
    form = QFormLayout(parent)
    form.setContentsMargins(0, 0, 0, 0)
    form.setVerticalSpacing(SMALL_GAP)
    form.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    return form
