"""The notice that notes and pinned runs have followed the user to other data."""

from dataclasses import replace
from functools import partial

from mdlgui.engine.experiment import DataRef
from mdlgui.engine.run.results import Results
from mdlgui.files.project.contents import Project
from mdlgui.gui.history import same_source
from mdlgui.gui.project.document import Document, data_name
from mdlgui.gui.widgets.notice import Notice


class CarriedOver(Notice):
    """What the user leaves behind can be saved first. It returns with its data, by Undo or by opening."""

    def __init__(self, document: Document) -> None:
        super().__init__({"Keep them": self._dismiss, "Leave them behind": self._leave_behind})
        self.document = document
        self.session = session = document.session
        self._work = document.present_work()  # on the data that the notes were written about
        self._data = session.experiment.data
        self._origin: DataRef | None = None  # of the work that the notice is about
        self._left: list[tuple[DataRef, str, tuple[Results, ...]]] = []
        session.edited.connect(self._follow_data)
        session.restored.connect(self._start_over)
        document.changed.connect(self._follow_work)

    def _follow_data(self) -> None:
        earlier, self._data = self._data, self.session.experiment.data
        if same_source(earlier, self._data):
            return
        origin = self._origin or earlier
        carried = self._carried()
        if carried and not same_source(origin, self._data):
            self._origin = origin
            self.text.say(
                f"Your {carried} from {data_name(origin)} came along, "
                f"and will be in the report and the project on {data_name(self._data)}."
            )
            self.show()
        else:
            self._dismiss()
        if self.session.can_undo or self.session.can_redo:  # or else a project has replaced the work
            self._bring_back()

    def _follow_work(self) -> None:
        if same_source(self._origin or self._data, self.session.experiment.data):
            self._work = self.document.present_work()

    def _carried(self) -> str:
        count = len(self.session.pinned)
        parts = ["notes"] if self.session.notes.strip() else []
        if count:
            parts.append("pinned run" if count == 1 else f"{count} pinned runs")
        return " and ".join(parts)

    def _leave_behind(self) -> None:
        carried = replace(self._work.project, notes=self.session.notes, pinned=self.session.pinned)
        self.document.put_aside(self._work._replace(project=carried), partial(self._let_go, carried))

    def _let_go(self, carried: Project) -> None:
        if self._origin is None or (self.session.notes, self.session.pinned) != (
            carried.notes,
            carried.pinned,
        ):
            return  # the work has changed during the save
        self._left.append((self._origin, self.session.notes, self.session.pinned))
        self._dismiss()
        self.session.set_notes("")
        self.session.set_pinned(())

    def _bring_back(self) -> None:
        session = self.session
        for left in [left for left in self._left if same_source(left[0], self._data)]:
            self._left.remove(left)
            _, notes, pinned = left
            session.set_notes("\n\n".join(filter(None, (notes, session.notes))))
            session.set_pinned((*pinned, *session.pinned))

    def _dismiss(self) -> None:
        self._origin = None
        self.hide()

    def _start_over(self) -> None:
        self._left.clear()
        self._dismiss()
