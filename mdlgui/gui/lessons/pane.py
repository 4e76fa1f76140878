"""The open lesson, beside the plots: one step's text and questions, and the button that leads on."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction, QPalette
from PySide6.QtWidgets import QFrame, QLineEdit, QPushButton, QScrollArea, QSizePolicy, QWidget

from mdlgui.files.lessons.lesson import WHY, Block, Stage
from mdlgui.files.lessons.live_numbers import filled, holds, literal, names_in
from mdlgui.gui.lessons.answer_field import AnswerField
from mdlgui.gui.lessons.player import LessonPlayer
from mdlgui.gui.lessons.texts import lesson_texts
from mdlgui.gui.theme import GAP, SMALL_GAP
from mdlgui.gui.widgets.fields import link_button, styled
from mdlgui.gui.widgets.layouts import across, down
from mdlgui.gui.widgets.prose import Prose
from mdlgui.gui.widgets.text import NoteLabel, menu_text

RESTORE = "step:restore"
CHANGED = f"*The screen has changed, and the grey text is about the step as it was.* [Put it back]({RESTORE})"
OWN_SAMPLE = "**This lab makes your data from your student number.** Check it: it cannot be changed later."
WAITING = "*Waiting for the results…*"


def _grey(prose: Prose, grey: bool) -> None:
    if prose.property("tone") != (tone := "muted" if grey else "ink"):
        prose.setProperty("tone", tone)
        prose.style().polish(prose)


class LessonPane(QWidget):
    """`commands` are the Lessons menu's, by their object names."""

    def __init__(
        self, player: LessonPlayer, commands: Mapping[str, QAction], open_lesson: Callable[[str], None]
    ) -> None:
        super().__init__(player.workbench.shell.frame)
        self.hide()
        self.player, self._commands, self._open_lesson = player, commands, open_lesson
        self.fields: list[AnswerField] = []
        self._texts: list[tuple[Prose, str, Stage | None]] = []
        self._lay_out()
        player.moved.connect(self._write_step)
        player.answered.connect(self._enable_buttons)
        player.scene.facts_changed.connect(self._fill_in)

    def _lay_out(self) -> None:
        player, panels = self.player, self.player.workbench.panels
        self.title, self.progress = NoteLabel(bold=True), NoteLabel(colour="muted", size="small")
        self.area = QScrollArea(widgetResizable=True)
        self.area.setFrameShape(QFrame.Shape.NoFrame)
        self.area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.area.viewport().setBackgroundRole(QPalette.ColorRole.Base)
        self.number = QLineEdit(placeholderText="Your student number")
        self.number.setAccessibleName("Your student number")
        self.number.textChanged.connect(self._enable_buttons)
        self._notice = Prose()
        self._notice.linkActivated.connect(self._follow)
        self.back, self.forward = QPushButton("Back"), styled(QPushButton(), "primary")
        self.back.setToolTip("Page Up")
        self.forward.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.back.clicked.connect(player.back)
        self.number.returnPressed.connect(self.forward.click)
        self.forward.clicked.connect(self._go_on)
        self.again = link_button("Start again", player.start_again)
        self.panels = link_button(
            "Panels",
            lambda: panels.setVisible(panels.isHidden()),
            "Show or hide data, models and validation.",
        )
        self.hand_in = link_button("Hand in…", self._commands["hand in"].trigger)
        self.closer = link_button("Close", self._commands["close lesson"].trigger)
        buttons = across(self.back, self.forward, grows=self.forward)
        links = across(self.again, self.panels, self.hand_in, None, self.closer, gap=GAP)
        parts = (self.progress, self.title, self.area, self._notice, self.number, buttons, links)
        down(*parts, on=self, gap=SMALL_GAP, grows=self.area)
        self.setFocusProxy(self.forward)

    def _write_step(self) -> None:
        player = self.player
        lesson, step = player.lesson, player.step
        title = lesson_texts()[player.name].heading if player.name else lesson.title
        count = f"step {player.position + 1} of {len(lesson.steps)}" if len(lesson.steps) > 1 else ""
        self.progress.say(" · ".join(filter(None, (title if step.title else "", count))))
        self.title.say(step.title or title)
        had_focus = self.area.isAncestorOf(self.window().focusWidget() or self)
        self.fields, self._texts = [], []
        column = down(on=(page := QWidget()), gap=GAP)
        column.setContentsMargins(0, SMALL_GAP, 0, 0)
        for problem in lesson.problems if player.previewing else ():
            column.addWidget(NoteLabel(problem, "warning"))
        if player.position == 0 and lesson.opening and not player.name:
            column.addWidget(self._prose(lesson.opening))
        if player.needs_number:
            self.title.say(title)
            self.progress.say("")
            column.addWidget(self._prose(OWN_SAMPLE))
        for stage in [] if player.needs_number else player.stages:
            if stage.link or stage.button == WHY:
                done = f"**{WHY}**" if stage.button == WHY else f"▸ [{stage.button}](<{stage.link}>)"
                column.addWidget(self._prose(done))
            for block in stage.blocks:
                column.addWidget(self._widget_for(block, stage))
        column.addStretch(1)
        if earlier := self.area.takeWidget():
            earlier.deleteLater()  # one of its links may be what called
        self.area.setWidget(page)
        page.setAutoFillBackground(False)
        self._fill_in()
        if had_focus:
            self.forward.setFocus()
        if len(player.stages) > 1:
            QTimer.singleShot(0, self, self._scroll_down)

    def _scroll_down(self) -> None:
        bar = self.area.verticalScrollBar()
        bar.setValue(bar.maximum())

    def _prose(self, markdown: str, stage: Stage | None = None, prose: Prose | None = None) -> Prose:
        prose = prose or Prose()
        prose.linkActivated.connect(self._follow)
        self._texts.append((prose, markdown, stage))
        return prose

    def _widget_for(self, block: Block, stage: Stage) -> QWidget:
        if isinstance(block, str):
            return self._prose(block, stage)
        player = self.player
        field = AnswerField(block, player.answer_to(block), partial(player.answer, block))
        number = "" if player.name else f"**{block.number}\\.** "
        points = "" if block.points is None else f" *({block.points:g} point{'s' * (block.points != 1)})*"
        if player.previewing and block.prediction and block.points is None:
            points = " *(a prediction, which earns no points)*"
        self._prose(number + block.prompt + points, stage, field.prompt)
        if stage is not player.stages[-1]:
            field.lock()
            if player.stages[-1].button == WHY:
                field.show_key(player.facts_for(stage) or {})
        self.fields.append(field)
        return field

    def _fill_in(self) -> None:
        """The numbers follow the screen while a text is about it. Then they stay, and it turns grey."""
        player, scene = self.player, self.player.scene
        prompts = [field.prompt for field in self.fields]
        for prose, markdown, stage in self._texts:
            facts = scene.facts if stage is None else player.facts_for(stage)
            prose.setVisible(facts is not None or prose in prompts)
            prose.say(filled(markdown, facts or {}))
            _grey(prose, stage is not None and not player.describes_screen(stage))
        if all(holds(claim, scene.facts) for stage in player.present_stages for claim in stage.claims):
            self._notice.say(self._unknown_names() if player.previewing and scene.up_to_date else "")
        else:
            self._notice.say(CHANGED if scene.up_to_date or player.session.problem else WAITING)
        self._notice.setVisible(bool(self._notice.markdown))
        self._enable_buttons()

    def _unknown_names(self) -> str:
        """For the author, who would otherwise find only dots, or an answer that cannot be marked."""
        scene, names, answers = self.player.scene, set[str](), set[str]()
        for block in (block for stage in self.player.present_stages for block in stage.blocks):
            names |= names_in(block if isinstance(block, str) else block.prompt)
            answers |= set() if isinstance(block, str) else block.live_names
        numbers = {name for name, value in scene.facts.items() if not isinstance(value, str)}
        unknown = literal(", ".join(sorted((names - scene.facts.keys()) | (answers - numbers))))
        return f"*There is no live number here called {unknown}.*" if unknown and scene.facts else ""

    def _enable_buttons(self) -> None:
        player, covered = self.player, self.player.scene.covered
        self.number.setVisible(player.needs_number)
        self.again.setVisible(not player.needs_number)
        if player.needs_number:
            label = "Begin"
        elif player.coming is not None:
            label = player.coming.button
        elif not player.at_end:
            label = "Next step"
        elif player.name:
            label = "Next lesson" if self._next_lesson() else "All lessons"
        else:
            label = "Hand in…"
        self.forward.setText(menu_text(label))
        unanswered = player.needs_answer and not player.needs_number
        unnumbered = player.needs_number and not any(map(str.isalnum, self.number.text()))
        self.forward.setEnabled(not (unanswered or unnumbered))
        self.forward.setToolTip("Answer the question first." if unanswered else "Page Down")
        self.back.setEnabled(player.position > 0 or (player.practice and len(player.stages) > 1))
        self.panels.setVisible(player.scene.figure is None and not covered)
        self.hand_in.setVisible(not player.name and not player.at_end and not covered)
        self.closer.setEnabled(self._commands["close lesson"].isEnabled())

    def _next_lesson(self) -> str:
        names = [*lesson_texts(), ""]
        return names[names.index(self.player.name) + 1]

    def _go_on(self) -> None:
        if self.player.needs_number:
            self.player.begin_as(self.number.text().strip())
        elif not self.player.at_end:
            self.player.forward()
        elif not self.player.name:
            self._commands["hand in"].trigger()
        elif name := self._next_lesson():
            self._open_lesson(name)
        else:
            self._commands["lessons"].trigger()

    def _follow(self, link: str) -> None:
        if link == RESTORE:
            self.player.restore_step()
        else:
            self.player.follow(link)
