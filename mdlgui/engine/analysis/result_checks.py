"""The checks that need finished Results. The window calls them on its own thread, so they train nothing."""

from mdlgui.engine.analysis.edge_of_sweep import edge_of_sweep
from mdlgui.engine.analysis.imbalance import unfound_class
from mdlgui.engine.checks import worst_first
from mdlgui.engine.checks.check import Check
from mdlgui.engine.run.results import Results


def check_results(results: Results) -> tuple[Check, ...]:
    return () if results.stage == "validating" else (*unfound_class(results), *edge_of_sweep(results))


def all_checks(results: Results) -> tuple[Check, ...]:
    """Those of the data and those of the scores."""
    return worst_first((*results.checks, *check_results(results)))
