"""One row of the table: saying which it is, and leaving it out."""

from mdlgui.engine.data.edits import with_edit
from mdlgui.engine.data.overview import cell_text
from mdlgui.engine.data.roles import names_identifier
from mdlgui.engine.experiment import PointEdit
from mdlgui.gui.session import Session

MOST_NAMING_COLUMNS = 2


def describe_row(session: Session, row: int) -> str:
    """Its number, the cells that name it, and its target."""
    table, target = session.setup.prepared, session.setup.resolved.target
    if table is None or row >= table.rows:
        return f"Row {row + 1:,}"
    naming = [c for c in table.columns if c.kind == "text" or names_identifier(c.name)][:MOST_NAMING_COLUMNS]
    shown = [*naming, *(column for column in table.columns if column.name == target)]
    cells = (f"{column.name}: {cell_text(column, column.values[row])[:60] or 'missing'}" for column in shown)
    return "\n".join([f"Row {row + 1:,}", *cells])


def leave_out_row(session: Session, row: int) -> None:
    chosen, table = session.experiment, session.setup.table
    if table is not None and row >= table.rows:  # a point that was added on the plot
        session.apply(edits=with_edit(chosen.edits, PointEdit(row)))
    else:
        session.apply(without_rows=tuple(dict.fromkeys((*chosen.without_rows, str(row + 1)))))
