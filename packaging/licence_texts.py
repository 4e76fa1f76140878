"""Gather the licences of all that an installer carries into one folder."""

import json
import re
import shutil
from collections.abc import Iterable
from importlib.metadata import distributions
from pathlib import Path
from string import Template

from toolchain import HERE, ROOT, pins

QT = ("PySide6-Essentials", "shiboken6")  # their wheels hold no licence, so ours are in licences/


def gather(
    folder: Path, site: Path, prefix: Path, carried: Iterable[str], others: Iterable[str] = ()
) -> None:
    """Our own, those of the pinned wheels and `others` in `site`, and those of Python's `carried` files."""
    shutil.copytree(HERE / "licences", folder)
    readme = folder / "README.txt"
    qt = pins()[QT[0]]
    readme.write_text(
        Template(readme.read_text("utf-8")).substitute(qt=qt, series=qt.rpartition(".")[0]), "utf-8"
    )
    shutil.copy(ROOT / "LICENSE", folder / "MDL-Lab.txt")
    shutil.copy(ROOT / "resources" / "data" / "README.md", folder / "data.md")
    shutil.copy(ROOT / "resources" / "fonts" / "LICENSE.txt", folder / "Inter.txt")
    shutil.copy(ROOT / "resources" / "icons" / "LICENSE.txt", folder / "Lucide.txt")
    for name in {*pins(), *others} - set(QT):
        _from_wheel(folder, site, name)
    from_conda(folder, prefix, carried)


def from_conda(folder: Path, prefix: Path, carried: Iterable[str]) -> None:
    """The licences of the packages in `prefix` that own a file with one of the `carried` names."""
    names = set(carried)
    for path in prefix.glob("conda-meta/*.json"):
        record = json.loads(path.read_text("utf-8"))
        if names & {Path(file).name for file in record["files"] if "site-packages" not in file}:
            texts = Path(record["extracted_package_dir"], "info", "licenses")
            shutil.copytree(texts, folder / f"{record['name']}-{record['version']}")


def _from_wheel(folder: Path, site: Path, name: str) -> None:
    (wheel,) = distributions(name=name, path=[str(site)])
    texts = [file for file in wheel.files or () if re.search(r"\.dist-info/(licen|copying)", str(file), re.I)]
    if not texts:
        raise SystemExit(f"The wheel of {name} holds no licence.")
    for file in texts:
        copy = folder.joinpath(
            f"{name}-{wheel.version}", *(part for part in file.parts[1:] if part != "licenses")
        )
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(site / file, copy)
