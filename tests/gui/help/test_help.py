import re
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QAction, QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from mdlgui import gui
from mdlgui.gui.help.pages import PARTS, anchor_of, manual_folder, read_pages
from mdlgui.gui.lessons.texts import lesson_texts
from mdlgui.version import __version__


def test_every_link_of_the_manual_and_the_lessons_leads_somewhere():
    pages = read_pages()
    links = [
        (name, link)
        for name, text in pages.items()
        for link in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"(?s)```.*?```", "", text))
    ]
    links += [
        ("", link) for text in lesson_texts().values() for link in re.findall(r"\(help:(.*?)\)", text.source)
    ]
    broken = []
    for name, link in links:
        page, _, anchor = link.partition("#")
        anchors = ["", *map(anchor_of, re.findall(r"(?m)^#+ (.*)", pages.get(page or name, "")))]
        if "://" not in link and not ((manual_folder() / (page or name)).is_file() and anchor in anchors):
            broken.append((name, link))
    assert links and broken == []


def test_the_manual_follows_its_own_links_and_no_others(window):
    action = window.findChild(QAction, "manual")
    assert action.shortcut().toString() == "F1"
    action.trigger()
    manual = window.help.manual
    reader = manual.reader
    assert reader.toPlainText().startswith("Choosing a model")
    picture = reader.document().resource(
        QTextDocument.ResourceType.ImageResource.value, QUrl("images/selection.png")
    )
    assert 0.8 < picture.width() / reader.viewport().width() < 1
    reader.anchorClicked.emit(QUrl("criteria.md#aic-and-bic"))
    assert reader.textCursor().block().text() == "AIC and BIC"
    assert 0 <= reader.cursorRect().top() < 40
    reader.anchorClicked.emit(QUrl("https://example.invalid/"))
    assert manual.page == "criteria.md" and "does not open" in manual.remark.text()
    manual.back.click()
    assert manual.page == "tutorial.md" and not manual.back.isEnabled()


def test_the_contents_and_the_readme_list_every_page_once(window):
    written = sorted(path.name for path in manual_folder().glob("*.md"))
    assert sorted(name for part in PARTS.values() for name in part) == written
    table = (Path(__file__).parents[3] / "README.md").read_text("utf-8").partition("## Manual")[2]
    assert sorted(re.findall(r"\(docs/([\w-]+\.md)\)", table)) == written

    window.help.show("looking-at-models.md#the-model-tab")  # as a stored lesson has it
    manual = window.help.manual
    assert manual.page == "window.md"
    QTest.keyClick(manual.contents, Qt.Key.Key_Down)
    assert manual.page == "formulas.md"


def test_f1_lists_the_students_pages_and_unfolds_the_rest_when_they_are_wanted(window):
    window.findChild(QAction, "manual").trigger()
    manual = window.help.manual

    def listed():
        return [name for name, entry in manual.entries.items() if entry.parent().isExpanded()]

    assert listed() == list(PARTS["For students"])
    manual.go("criteria.md")
    assert "criteria.md" in listed() and "lessons.md" not in listed()
    manual.search.setText("Points:")
    assert "lessons.md" in listed() and not manual.entries["lessons.md"].isHidden()


def test_the_students_pages_name_no_flag_and_no_json():
    pages = read_pages()
    assert not [name for name in PARTS["For students"] if re.search(r"--[a-z]|JSON", pages[name])]


def test_the_controls_that_the_students_pages_name_are_in_the_window():
    source = "".join(path.read_text("utf-8") for path in Path(gui.__file__).parent.rglob("*.py"))
    labels = {label.replace("&", "").rstrip("…") for label in re.findall(r'"([^"\n]+)"', source)}
    pages = read_pages()
    text = " ".join(pages[name] for name in ("first-project.md", "doing-a-lab.md", "window.md"))
    named = set(re.findall(r"\*\*(.+?)\*\*", " ".join(text.split())))
    assert len(named) > 15 and named - labels == set()


def test_searching_goes_from_page_to_page(window):
    window.findChild(QAction, "glossary").trigger()
    manual, seen = window.help.manual, set()
    manual.search.setText("harmonic mean")
    for _ in range(8):
        manual.search.returnPressed.emit()
        assert manual.reader.textCursor().selectedText().lower() == "harmonic mean"
        seen.add(manual.page)
    assert seen == {name for name, entry in manual.entries.items() if not entry.isHidden()}


def test_about_names_the_version_the_licence_and_the_data(window):
    window.findChild(QAction, "about").trigger()
    box = window.findChild(QMessageBox)
    assert all(words in box.text() for words in (__version__, "MIT", "LeCun", "CC BY-SA 3.0", "Fisher"))
    box.close()
