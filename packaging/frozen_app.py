"""The application as PyInstaller freezes it, for Linux and macOS."""

import platform
from pathlib import Path

from toolchain import HERE, VERSION, Toolchain, copy_product, run


def freeze(tools: Toolchain, work: Path) -> Path:
    """Returns the folder of the results: mdlgui/ and, on a Mac, MDL Lab.app."""
    print("Freezing the application", flush=True)
    copy_product(work / "product")
    tools.draw_icon(work / "icon.icns")
    folders = ("--workpath", work / "analysis", "--distpath", work / "frozen")
    # Where the system has a library of the same name, such as libffi, Python's own must be the one found.
    own = str(tools.native() / "lib")
    tools.python("-m", "PyInstaller", *folders, HERE / "mdlgui.spec", "--", work, LD_LIBRARY_PATH=own)
    return work / "frozen"


def build_for_macos(tools: Toolchain, dist: Path) -> list[Path]:
    archive = dist / f"MDL-Lab-{VERSION}-macos-{platform.machine()}.zip"
    run("ditto", "-c", "-k", "--keepParent", freeze(tools, tools.work("macos")) / "MDL Lab.app", archive)
    return [archive]
