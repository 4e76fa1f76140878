"""The data that ships with the product."""

from dataclasses import dataclass, replace
from importlib.resources import files
from pathlib import Path

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.data.generators import GENERATORS
from mdlgui.engine.data.table import Table
from mdlgui.engine.experiment import DataRef

PREFIX = "builtin:"


@dataclass(frozen=True)
class Bundled:
    title: str
    file: str
    credit: str


BUNDLED = {
    "iris": Bundled("Iris", "iris.csv", "R. A. Fisher (1936), from measurements by E. Anderson."),
    "wine": Bundled("Wine", "wine.csv", "M. Forina and others; S. Aeberhard (1991); UCI, CC BY 4.0."),
    "breast-cancer": Bundled(
        "Breast cancer",
        "breast-cancer.csv",
        "W. H. Wolberg, W. N. Street and O. L. Mangasarian (1995); UCI, CC BY 4.0.",
    ),
    "diabetes": Bundled(
        "Diabetes", "diabetes.csv", "B. Efron, T. Hastie, I. Johnstone and R. Tibshirani (2004)."
    ),
    "mnist": Bundled(
        "MNIST",
        "mnist",
        "Yann LeCun, Corinna Cortes and Christopher J. C. Burges, derived from NIST data; CC BY-SA 3.0.",
    ),
}

TITLES = {name: item.title for name, item in GENERATORS.items()}
TITLES |= {name: item.title for name, item in BUNDLED.items()}


def resource(*parts: str) -> Path:
    """A file under resources/, in any kind of install."""
    return Path(str(files("mdlgui_resources").joinpath(*parts)))


def builtin_name(ref: DataRef) -> str | None:
    """'sine' for `builtin:sine`; None for a file or pasted cells."""
    source = ref.source.lower()
    return source.removeprefix(PREFIX) if source.startswith(PREFIX) and ref.pasted is None else None


def load_builtin(name: str, ref: DataRef, monitor: Monitor) -> Table:
    if name in GENERATORS:
        return GENERATORS[name].table(ref.generator)
    if name not in BUNDLED:
        raise InputError(f"There is no built-in data '{name}'. Choose from {', '.join(TITLES)}.")
    item = BUNDLED[name]
    from mdlgui.files.reading import read_table

    table = read_table(resource("data", item.file), ref.reading, monitor)
    target = table.target if table.pixels is not None else table.columns[-1].name
    return replace(table, name=item.title, credit=item.credit, target=target)
