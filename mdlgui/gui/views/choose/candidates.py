"""The table of all candidates. Its current row is the selected candidate."""

from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.criteria import CRITERIA
from mdlgui.engine.reporting.bits import across_kinds
from mdlgui.engine.reporting.picks import title_in
from mdlgui.engine.reporting.tables import BEHIND, candidates_sheet
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.selection_curve import MAIN_CRITERIA
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.view import View, Work

MOST_AT_ONCE = 400  # candidates that are tabulated without a worker


class CandidatesView(View):
    title = "Candidates"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table = self.page_widget.table(0)
        self.table.row_chosen.connect(self._pick)
        self._tabulated: tuple[Results, Page] | None = None
        self._chosen: dict[str, bool] = {}  # by a column's title, whether the user wants it

    def choose_columns(self, titles: list[str], wanted: bool) -> None:
        self._chosen |= dict.fromkeys(titles, wanted)
        self.draw(self.page)

    def refresh(self, *_: object) -> None:
        """The table must never lag behind the headline, so it changes at once or is cleared."""
        results = self.session.results
        if results is not None and self.isVisible():
            if len(results.candidates) <= MOST_AT_ONCE:
                self.session.runner.cancel(self._lane)
                self._show(self.plan(results, self.session.selected)(Monitor()))
                return
            if self._tabulated is None or self._tabulated[0] is not results:
                self.draw(Page(text="Working…"))
        super().refresh()

    def _left_out(self, results: Results, titles: list[str]) -> set[str]:
        """Unless the user says otherwise: minor criteria, the true error, and totals that have a distance."""
        main = {*MAIN_CRITERIA, results.chosen_by, *(results.experiment.criteria or ())}
        minor = {criterion.title for name, criterion in CRITERIA.items() if name not in main}
        if across_kinds(results):  # there the column "MDL" is another code's
            minor = minor - {"MDL"} | {title_in(results, "mdl"), CRITERIA["evidence"].title}
        # Among other kinds of model, a forest's own score would be a column of dashes.
        aside = (
            ("true",)
            if len(results.records.out_of_bag) == len(results.candidates)
            else ("true", "out-of-bag")
        )
        usual = {
            title: title.removeprefix(BEHIND).split(" (")[0] not in minor
            and not title.startswith(aside)
            and BEHIND + title not in titles
            for title in titles
        }
        return {title for title, wanted in (usual | self._chosen).items() if not wanted}

    def plan(self, results: Results, index: int) -> Work:
        def work(_: object) -> Page:
            if (kept := self._tabulated) is None or kept[0] is not results:
                kept = self._tabulated = (
                    results,
                    Page(sheets=(candidates_sheet(results, with_distances=True),)),
                )
            return kept[1]

        return work

    def draw(self, page: Page) -> None:
        super().draw(page)
        if page.sheets and self.session.results is not None:
            self.table.leave_out(self._left_out(self.session.results, page.sheets[0].header))
            self.table.show_row(self.session.selected)

    def _pick(self, row: int) -> None:
        if (results := self.session.results) is not None and row < len(results.candidates):
            self.session.pick(row)
