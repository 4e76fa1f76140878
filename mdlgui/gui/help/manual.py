"""The window that shows the manual."""

from collections.abc import Iterator

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt, QUrl
from PySide6.QtGui import (
    QFont,
    QImage,
    QKeySequence,
    QShortcut,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextFormat,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QGridLayout, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from mdlgui.gui.help.pages import EARLIER_NAMES, PARTS, anchor_of, manual_folder, read_pages, title_of
from mdlgui.gui.overrides import called_by_qt
from mdlgui.gui.theme import theme_of
from mdlgui.gui.widgets.fields import row_of, small_button
from mdlgui.gui.widgets.text import NoteLabel
from mdlgui.gui.widgets.text_browser import TextBrowser

CONTENTS_WIDTH, MARGINS = 240, 80


class _PageReader(TextBrowser):
    def show_markdown(self, text: str) -> None:
        """Qt's own rendering has no padding in tables, and nothing that sets code or headings apart."""
        super().show_markdown(text)
        theme, cursor = theme_of(self), QTextCursor(self.document())
        (bold := QTextCharFormat()).setFontWeight(QFont.Weight.Bold)
        cursor.beginEditBlock()
        for table in self.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                look = table.format()
                look.setBorderCollapse(True)
                look.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                look.setBorderBrush(theme.colour("faint"))
                look.setCellPadding(4)
                look.setTopMargin(6)
                look.setBottomMargin(10)
                table.setFormat(look)
                first = table.cellAt(0, 0).firstCursorPosition()
                if first.block() != table.cellAt(0, 0).lastCursorPosition().block():
                    first.deleteChar()  # Qt opens a table that follows code with an empty line
                    first.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
                    first.mergeCharFormat(bold)
        for block in self.blocks():
            style = block.blockFormat()
            if style.headingLevel():
                style.setTopMargin(16 * (block.position() > 0))
                style.setBottomMargin(6)
            elif style.hasProperty(QTextFormat.Property.BlockCodeLanguage):
                style.setBackground(theme.colour(theme.window))
                style.setNonBreakableLines(False)
            else:
                continue
            QTextCursor(block).setBlockFormat(style)
        cursor.endEditBlock()

    def blocks(self) -> Iterator[QTextBlock]:
        return map(self.document().findBlockByNumber, range(self.document().blockCount()))

    def scroll_to(self, anchor: str) -> None:
        headings = (b for b in self.blocks() if b.blockFormat().headingLevel())
        found = next((block for block in headings if anchor_of(block.text()) == anchor), None)
        self.moveCursor(QTextCursor.MoveOperation.End)  # so that the heading comes to rest at the top
        self.setTextCursor(QTextCursor(found or self.document().firstBlock()))
        if found is None:
            self.verticalScrollBar().setValue(0)

    @called_by_qt
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        """A picture, made to fit."""
        image, density = QImage(str(manual_folder() / QUrl(name).path())), self.devicePixelRatioF()
        room = self.window().width() - CONTENTS_WIDTH - MARGINS
        if image.width() > room:
            image = image.scaledToWidth(round(room * density), Qt.TransformationMode.SmoothTransformation)
            image.setDevicePixelRatio(density)
        return image


class Manual(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("MDL Lab manual")
        self.resize(QSize(1020, 680).boundedTo(self.screen().availableSize() * 0.9))
        self.pages = read_pages()
        self.page = next(iter(self.pages))
        self._trail: list[tuple[str, int]] = []
        self.reader, self.remark = _PageReader("Manual page"), NoteLabel(colour="warning")
        self.contents = QTreeWidget()
        self.contents.setHeaderHidden(True)
        self.contents.setIndentation(14)
        self.contents.setStyleSheet("QTreeView::item { padding: 3px 0 }")
        self.contents.setAccessibleName("Pages")
        self.entries: dict[str, QTreeWidgetItem] = {}
        self._list_pages()
        self.search = QLineEdit(placeholderText="Search; Enter finds the next", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the manual")
        self.back = small_button("Back", self._go_back, "The page before (Alt+Left).")
        self.back.setShortcut(QKeySequence("Alt+Left"))
        grid = QGridLayout(self)
        for row, widget in enumerate((row_of(self.search), self.contents, row_of(self.back))):
            widget.setFixedWidth(CONTENTS_WIDTH)
            grid.addWidget(widget, row, 0)
        grid.addWidget(self.reader, 0, 1, 3, 1)
        grid.addWidget(self.remark, 3, 0, 1, 2)
        self.reader.anchorClicked.connect(lambda url: self.go(url.toString()))
        self.contents.currentItemChanged.connect(self._entry_chosen)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._find_next)
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)
        QShortcut(QKeySequence("Esc"), self, self.close)
        self._turn_to(self.page)

    def _list_pages(self) -> None:
        """A part stays folded until one of its pages is shown, so a student first sees only their own."""
        bold = self.contents.font()
        bold.setBold(True)
        for part, names in PARTS.items():
            heading = QTreeWidgetItem(self.contents, [part])
            heading.setFont(0, bold)
            for name in names:
                self.entries[name] = QTreeWidgetItem(heading, [title_of(self.pages[name])])
                self.entries[name].setData(0, Qt.ItemDataRole.UserRole, name)

    def _entry_chosen(self, entry: QTreeWidgetItem | None) -> None:
        if entry is None:
            return
        entry.setExpanded(True)
        if name := entry.data(0, Qt.ItemDataRole.UserRole):
            self.go(name)

    def go(self, address: str) -> None:
        name, _, anchor = address.partition("#")
        name = EARLIER_NAMES.get(name, name)
        if name and name not in self.pages:
            self.remark.say(f"This is outside the manual, so MDL Lab does not open it: {address}")
            return
        self._trail.append((self.page, self.reader.verticalScrollBar().value()))
        self._turn_to(name or self.page)
        self.reader.scroll_to(anchor)

    def _turn_to(self, name: str, scrolled: int = 0) -> None:
        self.page = name
        self.remark.say("")
        self.reader.show_markdown(self.pages[name])
        self.reader.moveCursor(QTextCursor.MoveOperation.End)  # lays it all out, so that it can scroll
        self.reader.moveCursor(QTextCursor.MoveOperation.Start)
        self.reader.verticalScrollBar().setValue(scrolled)
        self.back.setEnabled(bool(self._trail))
        with QSignalBlocker(self.contents):
            self.contents.setCurrentItem(self.entries[name])

    def _go_back(self) -> None:
        self._turn_to(*self._trail.pop())

    def _matching(self) -> list[str]:
        words = self.search.text().lower()
        return [name for name, text in self.pages.items() if words in " ".join(text.lower().split())]

    def _filter(self) -> None:
        matching = self._matching()
        for name, entry in self.entries.items():
            entry.setHidden(name not in matching)
        if self.search.text():
            self.contents.expandAll()
        self.remark.say("" if matching else f"No page has '{self.search.text()}'.")

    def _find_next(self) -> None:
        """At the end of a page it goes on to the next one that has the words."""
        words, matching = self.search.text(), self._matching()
        if words and matching and not self.reader.find(words):
            after = matching.index(self.page) + 1 if self.page in matching else 0
            self.go(matching[after % len(matching)])
            self.reader.find(words)

    @called_by_qt
    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.layout() is not None:
            self._turn_to(self.page, self.reader.verticalScrollBar().value())
