"""A Setup.exe and a portable zip, built on Linux around conda-forge's Python for Windows."""

import shutil
from pathlib import Path, PureWindowsPath

import licence_texts
from toolchain import HERE, VERSION, Toolchain, copy_product, installed_size, run

FILES = HERE / "windows"
LARGEST_SETUP = 85_000_000  # bytes
GCC, WINDRES = "x86_64-w64-mingw32-gcc", "x86_64-w64-mingw32-windres"
TOOLS: dict[str, str | None] = {
    "makensis": "nsis",
    GCC: "gcc-mingw-w64-x86-64-win32",
    WINDRES: "gcc-mingw-w64-x86-64-win32",
}
# Windows 10 has its own ucrtbase.dll and ignores this one, but wine's lacks functions that numpy needs.
RUNTIME = (
    "python3*.dll",
    "vcruntime140.dll",
    "vcruntime140_1.dll",
    "msvcp140*.dll",
    "ucrtbase.dll",
    "zlib.dll",
)
FOR_EXTENSIONS = ("ffi-8.dll", "libbz2.dll", "libcrypto-3-x64.dll", "libexpat.dll", "liblzma.dll")
UNUSED = shutil.ignore_patterns(
    *("__pycache__", "site-packages", "test", "tests", "examples", "*.pyi", "*.lib", "*.ico", "*.whl"),
    *("ensurepip", "idlelib", "lib2to3", "pydoc_data", "turtledemo", "venv", "*tkinter*", "*sqlite3*"),
    *("_ssl.pyd", "_test*.pyd", "_ctypes_test.pyd", "xxlimited*"),
)
QT_MODULES = ("Core", "Gui", "Widgets", "Svg", "OpenGL", "OpenGLWidgets", "Test", "PrintSupport")
QT_FILES = (
    *(name for module in QT_MODULES for name in (f"Qt{module}.pyd", f"Qt6{module}.dll")),
    *("*.py", "support/*.py", "pyside6.abi3.dll", "plugins/iconengines/*"),
    *("plugins/platforms/qwindows.dll", "plugins/platforms/qoffscreen.dll", "plugins/styles/*"),
    *(f"plugins/imageformats/q{kind}.dll" for kind in ("svg", "ico", "jpeg")),
)


def build(tools: Toolchain, dist: Path) -> list[Path]:
    work, prefix = tools.work("windows"), tools.windows()
    app = work / "portable" / "MDL Lab"
    print("Staging the application", flush=True)
    _stage(prefix, app)
    # Unpacking changes the files' times, so the bytecode must not depend on them.
    relative = ("-s", app, "--invalidation-mode", "unchecked-hash")
    tools.python("-m", "compileall", "-q", *relative, app / "Lib")
    icon = tools.draw_icon(work / "icon.ico")
    _compile_launchers(work, app)
    carried = [path.name for path in (*app.glob("*.dll"), *app.glob("DLLs/*"))]
    licence_texts.gather(app / "licences", prefix / "wheels", prefix, carried)
    size = installed_size(app)

    setup = dist / f"MDL-Lab-{VERSION}-Setup.exe"
    print(f"Packing {setup.name} and the portable zip", flush=True)
    removal = work / "removal.nsh"
    removal.write_text(removal_script(app), encoding="utf-8")
    defined = {"VERSION": VERSION, "APP": app, "ICON": icon, "REMOVAL": removal, "SETUP": setup}
    defined |= {"KIB": size // 1024, "PYTHONW": prefix / "pythonw.exe"}
    run("makensis", "-WX", *(f"-D{name}={value}" for name, value in defined.items()), FILES / "setup.nsi")
    if setup.stat().st_size > LARGEST_SETUP:
        raise SystemExit(f"{setup} is larger than {LARGEST_SETUP / 1e6:.0f} MB.")
    portable = shutil.make_archive(str(dist / f"MDL-Lab-{VERSION}-windows-portable"), "zip", app.parent)
    return [setup, Path(portable)]


def _copy(source: Path, patterns: tuple[str, ...], target: Path) -> None:
    for pattern in patterns:
        if not (paths := list(source.glob(pattern))):
            raise SystemExit(f"{source} has no {pattern}.")
        for path in paths:
            copy = target / path.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, copy)


def _stage(prefix: Path, app: Path) -> None:
    site, wheels = app / "Lib" / "site-packages", prefix / "wheels"
    _copy(prefix, RUNTIME, app)
    for folder in ("DLLs", "Lib"):
        shutil.copytree(prefix / folder, app / folder, ignore=UNUSED)
    _copy(prefix / "Library" / "bin", FOR_EXTENSIONS, app / "DLLs")
    shutil.copytree(wheels, site, ignore=lambda folder, names: {"PySide6", "bin", *UNUSED(folder, names)})
    _copy(wheels / "PySide6", QT_FILES, site / "PySide6")
    copy_product(site)
    # With this file Python ignores the registry and the environment, and so any other Python on the machine.
    _python_dll(app).with_suffix("._pth").write_text("DLLs\nLib\nLib\\site-packages\n")


def _python_dll(app: Path) -> Path:
    return next(app.glob("python3?*.dll"))


def _compile_launchers(work: Path, app: Path) -> None:
    resources = work / "launcher.o"
    numbers = f"-DNUMBERS={VERSION.replace('.', ',')},0"
    run(WINDRES, numbers, "-I", work, "-I", FILES, FILES / "launcher.rc", resources)
    common = (GCC, "-municode", "-O2", "-s", "-Wall", "-Werror", "-Wl,--stack,4194304", FILES / "launcher.c")
    run(*common, resources, _python_dll(app), "-o", app / "mdlgui.exe")
    run(*common, resources, _python_dll(app), "-mwindows", "-DWINDOWED", "-o", app / "MDL Lab.exe")


def removal_script(app: Path) -> str:
    """NSIS commands that remove what was installed, by name, and no file that a student has put beside it."""
    lines = []
    for path in sorted(app.rglob("*"), reverse=True):
        name = str(PureWindowsPath(path.relative_to(app))).replace("$", "$$")
        lines.append(f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{name}"\n')
    return "".join(lines)
