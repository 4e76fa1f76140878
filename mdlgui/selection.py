"""What `mdlgui.select` returns: the winner, the table of all candidates, predictions and a project."""

import html
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from mdlgui.engine.analysis.result_checks import all_checks
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.sheet import cell_text
from mdlgui.engine.data.dataset import labels_of
from mdlgui.engine.data.spelling import spelled_like
from mdlgui.engine.data.table import Column, Table
from mdlgui.engine.reporting.naming import notes_on
from mdlgui.engine.reporting.summary import candidate_json, strict, summarise
from mdlgui.engine.reporting.tables import candidates_sheet
from mdlgui.engine.reporting.verdict import verdict
from mdlgui.files.memory import has_names, table_of, with_strings_read
from mdlgui.files.predictions import by_position, file_inputs, for_new_rows, with_new_columns
from mdlgui.files.project import SUFFIX, Project, is_project, save_project

SHOWN_ROWS = 20  # in a notebook
NOT_COLUMNS = ("model", "params", "splits", "unavailable")  # of a candidate's JSON


@dataclass(frozen=True, eq=False)
class TrainingColumns:
    """What later rows must match: the names of X's columns, whether the caller gave them, and their cells."""

    names: list[str]
    named: bool
    table: Table

    def alike(self, x: Any, y: Any = None, target: str | None = None) -> Table:
        """Columns are matched by name if both tables have names, and otherwise by position."""
        table = table_of(x, y, target)
        table = table if self.named and has_names(x) else by_position(table, self.names)
        return with_strings_read(table, target, self.table)


def _as_given(classes: tuple[str, ...], target: Column, y: Array) -> Array:
    """The classes as values of the caller's `y`, also those that no training row has."""
    codes, names = labels_of(target)
    found, first_rows = np.unique(codes, return_index=True)
    given = {names[code]: y[row] for code, row in zip(found, first_rows, strict=True) if code >= 0}
    for name in set(classes) - given.keys():  # it is in the test set alone
        given[name] = name if target.coded else (int if name.lstrip("-").isdecimal() else float)(name)
    return np.array([given[name] for name in classes])


class Selection:
    """What `select` found. Printing it gives the verdict, the mends and the doubts; Jupyter adds a table.

    The winner is the candidate with the best validation score, refitted to all the training rows.
    """

    def __init__(self, project: Project, columns: TrainingColumns, y: Array | None) -> None:
        self._project, self._columns = project, columns
        self._results, self._best = project.chosen()
        data = self._results.data
        self._classes = np.array(data.file_classes)
        if data.classes and y is not None:
            self._classes = _as_given(data.file_classes, project.tables[0][1].column(data.target), y)

    @property
    def best_model(self) -> str:
        """The winner's kind of model, by the name that `models` takes, such as 'polynomial'."""
        return self._results.candidates[self._best].family

    @property
    def best_params(self) -> dict[str, Any]:
        """The winner's parameters. `models={best_model: best_params}` fits it again."""
        return dict(strict(candidate_json(self._results, self._best)["params"]))

    @property
    def best_score(self) -> float:
        """The winner's validation score, or NaN with `cv="none"`.

        It is in the units of `score`, so an error is positive and lower is better. Being the best of many,
        it is a little optimistic: `test` or `nested` gives a fair one.
        """
        return float(self._results.scores.validation[self._best])

    @property
    def classes(self) -> Array:
        """(classes,) in the order of `predict_proba`'s columns. Empty for regression."""
        return self._classes.copy()

    def table(self) -> dict[str, list[Any]]:
        """A row for each candidate, as a dict of columns that is ready for `pandas.DataFrame`.

        After `model` come the parameters, then the scores and criteria by their names in `to_dict`, and
        `selected`. None marks what does not apply, and a criterion that scored no candidate is left out.
        """
        count = len(self._results.candidates)
        entries = [strict(candidate_json(self._results, index)) for index in range(count)]
        columns = {"model": [entry["model"] for entry in entries]}
        for name in dict.fromkeys(name for entry in entries for name in entry["params"]):
            columns[name] = [entry["params"].get(name) for entry in entries]
        for name in dict.fromkeys(name for entry in entries for name in entry if name not in NOT_COLUMNS):
            values = [entry.get(name) for entry in entries]
            if any(value is not None for value in values):
                columns[name] = values
        columns["selected"] = [index == self._best for index in range(count)]
        return columns

    def to_dict(self) -> dict[str, Any]:
        """The same as `mdlgui select --json` prints."""
        return summarise(self._results)

    def predict(self, X: Any) -> Array:
        """The winner's predictions for new rows: numbers, or classes of the type that `y` had."""
        outputs = self._outputs(X)
        return self._classes[outputs.argmax(axis=1)] if self._results.data.classes else outputs

    def predict_proba(self, X: Any) -> Array:
        """The winner's (rows, classes) probabilities for new rows, in the order of `classes`."""
        family = self._results.family(self._best)
        if not self._results.data.classes:
            raise InputError("A regression has no probabilities. Use predict, or task='classification'.")
        if not self._results.gives_probabilities(self._best):
            raise InputError(
                f"The winner, {family.name}, has no probabilities without held-out rows to calibrate it. "
                "Use predict, or choose among models that give their own, such as logistic."
            )
        return self._results.probabilities(self._best, self._outputs(X))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a `.mdlproj` project with the data and the results, which `mdlgui PATH` opens."""
        file = Path(path)
        if not is_project(file):
            raise InputError(f"A project needs a name that ends in {SUFFIX}, such as {file.stem}{SUFFIX}.")
        save_project(self._project, file)

    def _outputs(self, x: Any) -> Array:
        data = self._results.data
        table = with_new_columns(spelled_like(self._columns.alike(x), file_inputs(data)), data)
        results, rows = for_new_rows(self._results, self._best, table)
        return results.outputs(self._best, rows)

    def _remarks(self) -> list[str]:
        """What was done unasked, and what is in doubt."""
        checks = [f"{'Mended' if c.mended else 'Check'}: {c.message}" for c in all_checks(self._results)]
        return [*checks, *(f"Note: {note}" for note in notes_on(self._results))]

    def __repr__(self) -> str:
        return "\n".join([verdict(self._results), *self._remarks()])

    def _repr_html_(self) -> str:
        """For Jupyter: the verdict, the warnings, and the best candidates, with each pick in bold."""
        results = self._results
        sheet = candidates_sheet(results)
        ranking = np.argsort(results.score.sign * results.scores.validation, kind="stable").tolist()
        shown = list(dict.fromkeys([self._best, *results.choice.values(), *ranking]))[:SHOWN_ROWS]
        lines = [_element("p", text) for text in (verdict(results), *self._remarks())]
        lines += ["<table>", "<tr>", *(_element("th", title) for title in sheet.header), "</tr>"]
        for row in sorted(shown):
            lines.append("<tr>")
            for column, cell in enumerate(sheet.rows[row]):
                tag = "th" if (row, column) in sheet.marked else "td"
                lines.append(_element(tag, cell_text(cell, sheet.digits)))
            lines.append("</tr>")
        lines.append("</table>")
        if len(shown) < len(sheet.rows):
            lines.append(_element("p", f"{len(shown)} of {len(sheet.rows):,} candidates; table() has all."))
        # Jupyter would take a name between dollar signs for mathematics.
        return "\n".join(['<div class="tex2jax_ignore mathjax_ignore">', *lines, "</div>"])


def _element(tag: str, text: str) -> str:
    return f"<{tag}>{html.escape(text)}</{tag}>"
