# PyInstaller's recipe for Linux and macOS. frozen_app.py runs it, and passes the folder that it has prepared.

import sys
import sysconfig
from pathlib import Path

sys.path.insert(0, SPECPATH)
import licence_texts
from toolchain import VERSION

work = Path(sys.argv[1])
product = work / "product"
files = [path.relative_to(product) for path in product.rglob("*") if path.is_file()]
modules = [".".join(file.with_suffix("").parts).removesuffix(".__init__") for file in files if file.suffix == ".py"]
modules.remove("mdlgui.files.script.helpers")  # it is copied into scripts as text, and never imported
modules += ["sklearn.ensemble", "sklearn.svm", "sklearn.tree"]  # imported by name, at the first fit
modules += ["sklearn.neighbors._quad_tree"]  # imported by compiled code

# Every module and file of the product goes in, whether or not an import statement names it.
analysis = Analysis(
    [str(product / "mdlgui" / "__main__.py")],
    pathex=[str(product)],
    hiddenimports=modules,
    datas=[(str(product / file), str(file.parent)) for file in files if file.suffix != ".py" or file.name == "helpers.py"],
    excludes=[
        *("PIL", "PySide6.QtNetwork", "_ssl", "readline", "setuptools", "sqlite3", "tkinter"),
        *("scipy.cluster", "scipy.signal", "sklearn.cluster", "sklearn.datasets"),
    ],
)

UNUSED = (
    *("/translations/", "/egldeviceintegrations/", "/generic/", "libqgtk3", "libqpdf", "virtualkeyboard"),
    *("eglfs", "linuxfb", "libqminimal", "vkkhr", "libqvnc"),
    *("libqicns", "libqtga", "libqtiff", "libqwbmp", "libqwebp"),
    *("qt6network", "qt6qml", "qt6quick", "libstdc++", "libgcc_s"),
)


def wanted(entry):
    """None of the system's libraries go in: graphics, fonts and the C++ runtime must be the host's."""
    name, source, kind = entry
    if any(part in name.lower() for part in UNUSED):
        return False
    return kind != "BINARY" or sys.platform != "linux" or Path(source).is_relative_to(sys.prefix)


binaries, datas = list(filter(wanted, analysis.binaries)), list(filter(wanted, analysis.datas))
carried = [Path(source).name for _, source, _ in binaries]
licence_texts.gather(
    work / "licences", Path(sysconfig.get_path("purelib")), Path(sys.prefix), carried, others=["pyinstaller"]
)
datas += Tree(str(work / "licences"), prefix="licences")

program = EXE(
    PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="mdlgui", console=sys.platform != "darwin"
)
folder = COLLECT(program, binaries, datas, name="mdlgui")
if sys.platform == "darwin":
    BUNDLE(folder, name="MDL Lab.app", icon=str(work / "icon.icns"), bundle_identifier="mdlgui", version=VERSION)
