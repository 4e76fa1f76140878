"""What every build starts from: the product's packages, and pinned environments that are kept for reuse."""

import hashlib
import os
import runpy
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
VERSION: str = runpy.run_path(str(ROOT / "mdlgui" / "version.py"))["__version__"]
# conda-forge's Python exists for every system, and needs an older glibc than a distribution's own.
PYTHON = "3.12.14"
PINS, BUILD_PINS = HERE / "pins.txt", HERE / "build-pins.txt"
# The X11 libraries that Qt needs and a desktop may lack. Debian's builds of them need a newer glibc.
X11 = (
    *("libxcb=1.17.0", "libxkbcommon=1.13.2", "xcb-util=0.4.1", "xcb-util-cursor=0.1.6"),
    *("xcb-util-image=0.4.0", "xcb-util-keysyms=0.4.1", "xcb-util-renderutil=0.3.10", "xcb-util-wm=0.4.2"),
)
LARGEST_INSTALLATION = 340_000_000  # bytes


def default_cache() -> Path:
    return Path.home() / ".cache" / "mdlgui-packaging"


def pins() -> dict[str, str]:
    lines = PINS.read_text(encoding="utf-8").splitlines()
    return dict(line.split("==") for line in lines if not line.startswith("#"))


def require(tools: dict[str, str | None]) -> None:
    """Stop, naming all that is missing. A tool is a program or a file, with its Debian package or None."""
    missing = {tool: tools[tool] for tool in tools if not (shutil.which(tool) or Path("/", tool).is_file())}
    advice = [f"Install {tool} as its makers describe." for tool, package in missing.items() if not package]
    if packages := sorted({package for package in missing.values() if package}):
        advice.append(f"On Debian or Ubuntu: sudo apt install {' '.join(packages)}")
    if missing:
        sys.exit("\n".join([f"Missing: {', '.join(missing)}.", *advice]))


def run(*words: str | Path, **variables: str) -> None:
    """Its output is shown only if it fails. `variables` are added to the environment."""
    done = subprocess.run(words, env=os.environ | variables, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if done.returncode:
        sys.exit(f"{done.stdout.decode(errors='replace')}\n{words[0]} failed with status {done.returncode}.")


def emptied(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder


def cached(folder: Path, recipe: str, make: Callable[[Path], None]) -> Path:
    """`make` creates the folder, unless it has done so before, to the end and for this `recipe`."""
    stamp, digest = folder.with_suffix(".done"), hashlib.sha256(recipe.encode()).hexdigest()
    if not (folder.is_dir() and stamp.exists() and stamp.read_text() == digest):
        print(f"Setting up {folder}", flush=True)
        stamp.unlink(missing_ok=True)
        emptied(folder).rmdir()
        make(folder)
        stamp.write_text(digest)
    return folder


def copy_product(site: Path) -> None:
    """Copy each package of the wheel whole, under its import name."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    for package, folder in project["tool"]["setuptools"]["package-dir"].items():
        shutil.copytree(ROOT / folder, site / package, ignore=shutil.ignore_patterns("__pycache__"))


def installed_size(folder: Path) -> int:
    """In bytes. A build stops here if the application has outgrown its limit."""
    size = sum(path.lstat().st_size for path in folder.rglob("*") if not path.is_dir())
    print(f"Installed size: {size / 1e6:.0f} MB", flush=True)
    if size > LARGEST_INSTALLATION:
        sys.exit(f"That is more than {LARGEST_INSTALLATION / 1e6:.0f} MB.")
    return size


def _create(prefix: Path, *words: str) -> None:
    channel = ("--override-channels", "--channel", "conda-forge")
    run("micromamba", "create", "--yes", "--prefix", prefix, *channel, *words)


def _install(python: Path, *options: str | Path) -> None:
    run(python, "-I", "-m", "pip", "install", "--only-binary=:all:", "--no-compile", *options)


@dataclass(frozen=True)
class Toolchain:
    cache: Path

    def native(self) -> Path:
        """The prefix of a Python for this machine, with the pinned libraries and PyInstaller."""

        def make(prefix: Path) -> None:
            _create(prefix, f"python={PYTHON}", "pip")
            _install(prefix / "bin" / "python", "-r", PINS, "-r", BUILD_PINS)

        return cached(self.cache / "native", PYTHON + PINS.read_text() + BUILD_PINS.read_text(), make)

    def windows(self) -> Path:
        """The prefix of a Python for Windows, with the pinned libraries in its folder `wheels`."""

        def make(prefix: Path) -> None:
            _create(prefix, "--platform", "win-64", f"python={PYTHON}", "pip")
            foreign = ("--no-deps", "--platform", "win_amd64", "--target", prefix / "wheels")
            _install(self.native() / "bin" / "python", *foreign, "-r", PINS)

        return cached(self.cache / "windows", PYTHON + PINS.read_text(), make)

    def x11(self) -> Path:
        """The prefix of the X11 libraries. They look for keyboard tables in the user's own /usr."""

        def make(prefix: Path) -> None:
            _create(prefix, "--no-deps", "--relocate-prefix", "/usr", *X11)

        return cached(self.cache / "x11", " ".join(X11), make)

    def python(self, *words: str | Path, **variables: str) -> None:
        run(self.native() / "bin" / "python", "-I", *words, **variables)

    def work(self, name: str) -> Path:
        return emptied(self.cache / "work" / name)

    def draw_icon(self, picture: Path) -> Path:
        self.python(HERE / "draw_icon.py", ROOT / "resources" / "icon.svg", picture)
        return picture
