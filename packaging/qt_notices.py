"""`qt_notices.py SOURCE...` rewrites licences/Qt-third-party.txt. Run it when Qt's pin changes.

Qt's wheels hold no notices, but its source describes each library inside it in a qt_attribution.json. Name
the unpacked sources of qtbase, qtsvg, qtwayland and pyside-setup. Of two entries for one library, the later
source's is kept.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from toolchain import HERE

# The installers have no Qt Network, and nothing of Qt's build system or of its ports to other systems.
NOT_CARRIED = {
    *("libpsl", "psl-data", "extra-cmake-modules", "kwin", "cmake-runcmake-test-modules", "catch2"),
    *("android-gradle-wrapper", "android-native-style", "dejayvu"),
}
# Debian's copy of the source leaves out this library of Qt for Windows, but keeps its licence.
WINTAB = {
    "Id": "wintab",
    "Name": "Wintab API",
    "Copyright": "Copyright 1991-1998 by LCS/Telegraphics.",
    "LicenseId": "LicenseRef-Lcs-Telegraphics",
}


def _as_list(value: object) -> list:
    return value if isinstance(value, list) else [value]


def notices(source: Path) -> Iterator[tuple[str, str, str]]:
    """For each library in `source`: its identifier, its name with its copyright, and its licence."""
    entries = [(source, WINTAB)] if source.name.startswith("qtbase") else []
    for path in sorted(source.rglob("qt_attribution.json")):
        entries += [(path.parent, entry) for entry in _as_list(json.loads(path.read_bytes(), strict=False))]
    for folder, entry in entries:
        if "LicenseId" not in entry or entry["Id"] in NOT_CARRIED:
            continue
        if named := entry.get("LicenseFiles") or entry.get("LicenseFile"):
            licences = [folder / name for name in _as_list(named)]
        else:
            licences = [source / "LICENSES" / f"{entry['LicenseId']}.txt"]
        owners = entry.get("Copyright") or (folder / entry["CopyrightFile"]).read_text("utf-8")
        heading = "\n".join([f"{entry['Name']} ({entry['LicenseId']})", *_as_list(owners)])
        yield entry["Id"], heading.strip(), "\n\n".join(path.read_text("utf-8").strip() for path in licences)


def main() -> None:
    sources = [Path(word) for word in sys.argv[1:]]
    libraries = {name: notice for source in sources for name, *notice in notices(source)}
    headings_by_licence = defaultdict(list)
    for heading, licence in libraries.values():
        headings_by_licence[licence].append(heading)
    origins = "".join(f"\n    {source.name}" for source in sources)
    sections = [f"The libraries inside Qt and PySide6, with the notices that these sources give:\n{origins}"]
    sections += ["\n\n".join([*headings, licence]) for licence, headings in headings_by_licence.items()]
    text = f"\n\n{'=' * 100}\n\n".join(sections)
    (HERE / "licences" / "Qt-third-party.txt").write_text(f"{text}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
