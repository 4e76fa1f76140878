"""The table of all candidates. Its current row is the selected candidate."""

from mdlgui.engine.reporting.tables import candidates_sheet
from mdlgui.engine.run.results import Results
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.view import View, Work


class CandidatesView(View):
    title = "Candidates"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table = self.page_widget.table(0)
        self.table.row_chosen.connect(self._pick)
        self._tabulated: tuple[Results, Page] | None = None

    def plan(self, results: Results, index: int) -> Work:
        def work(_: object) -> Page:
            if (kept := self._tabulated) is None or kept[0] is not results:
                kept = self._tabulated = results, Page(sheets=(candidates_sheet(results),))
            return kept[1]

        return work

    def draw(self, page: Page) -> None:
        super().draw(page)
        if page.sheets and self.session.results is not None:
            self.table.show_row(self.session.selected)

    def _pick(self, row: int) -> None:
        if (results := self.session.results) is not None and row < len(results.candidates):
            self.session.pick(row)
