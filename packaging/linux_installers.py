"""A .deb for administrators and a .run for one user, both around the same frozen application."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from string import Template

import licence_texts
from frozen_app import freeze
from toolchain import HERE, ROOT, VERSION, Toolchain, installed_size, run

FILES = HERE / "linux"
# The newest symbols that RHEL 8 has in its C and C++ libraries.
NEWEST = {"GLIBC": "2.28", "GLIBCXX": "3.4.25", "CXXABI": "1.3.11", "GCC": "7.0.0"}
# What Qt needs and a desktop may lack. A student cannot install these.
CARRIED = (
    *("libxcb-cursor.so.0", "libxcb-icccm.so.4", "libxcb-image.so.0", "libxcb-keysyms.so.1"),
    *("libxcb-render-util.so.0", "libxcb-shape.so.0", "libxcb-util.so.1", "libxcb-xkb.so.1"),
    *("libxkbcommon.so.0", "libxkbcommon-x11.so.0"),
)
# What every desktop has.
DEPENDS = (
    *("libstdc++6", "libgl1", "libegl1", "libglib2.0-0", "libdbus-1-3", "libfontconfig1", "libfreetype6"),
    *("libx11-6", "libx11-xcb1", "libxcb1", "libxcb-randr0", "libxcb-render0", "libxcb-shm0", "libxcb-sync1"),
    *("libxcb-xfixes0", "libwayland-client0", "libwayland-cursor0", "fonts-dejavu-core"),
)
TOOLS: dict[str, str | None] = {
    "objdump": "binutils",
    "strip": "binutils",
    "dpkg-deb": "dpkg",
    "makeself": "makeself",
}


def build(tools: Toolchain, dist: Path) -> list[Path]:
    work = tools.work("linux")
    app = freeze(tools, work) / "mdlgui"
    licences = (app / "_internal" / "licences").rename(app / "licences")
    for name in CARRIED:
        shutil.copy(tools.x11() / "lib" / name, app / "_internal")
    licence_texts.from_conda(licences, tools.x11(), CARRIED)
    # Symbols for a debugger are three quarters of these files.
    bulky = ("libpython3*", "libxkb*", "python3*/lib-dynload/*.so", "fastnumbers/*.so")
    run("strip", "--strip-debug", *(file for pattern in bulky for file in app.glob(f"_internal/{pattern}")))
    glibc = _glibc_floor(app)
    print(f"It needs glibc {glibc}", flush=True)

    tree = work / "tree"
    _put(FILES / "mdlgui.xml", tree / "usr/share/mime/packages/mdlgui.xml")
    _put(FILES / "mdlgui.desktop", tree / "usr/share/applications/mdlgui.desktop")
    _put(ROOT / "resources" / "icon.svg", tree / "usr/share/icons/hicolor/scalable/apps/mdlgui.svg")
    (tree / "opt").mkdir()
    app.rename(tree / "opt" / "mdlgui")
    size = installed_size(tree)
    run("chmod", "-R", "u+w,go-w,a+rX", tree)
    return [_per_user(tree, glibc, dist), _deb(tree, glibc, size, dist)]


def _put(source: Path, position: Path) -> None:
    position.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, position)


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]


def versions_needed(headers: str) -> dict[str, str]:
    """From the output of `objdump -p`, the newest version asked of each library in NEWEST."""
    needed = re.findall(rf"0x[0-9a-f]+ \d+ ({'|'.join(NEWEST)})_([\d.]+)$", headers, re.MULTILINE)
    return dict(sorted(needed, key=lambda pair: _numbers(pair[1])))


def _glibc_floor(app: Path) -> str:
    """The oldest glibc that the application runs on. A build stops here if it would shut out RHEL 8."""
    binaries = [app / "mdlgui", *app.rglob("*.so"), *app.rglob("*.so.*")]
    headers = subprocess.run(["objdump", "-p", *binaries], capture_output=True, text=True, check=True).stdout
    needed = versions_needed(headers)
    for library, version in needed.items():
        if _numbers(version) > _numbers(NEWEST[library]):
            sys.exit(f"A file in {app} needs {library}_{version}, and RHEL 8 has only {NEWEST[library]}.")
    return needed["GLIBC"]


def _per_user(tree: Path, glibc: str, dist: Path) -> Path:
    installer, scripts = dist / f"MDL-Lab-{VERSION}-linux.run", ("install.sh", "uninstall.sh")
    print(f"Packing {installer.name}", flush=True)
    for name in scripts:
        shutil.copy(FILES / name, tree)
    options = ("--gzip", "--complevel", "9", "--nox11", "--tar-extra", "--owner=0 --group=0")
    run("makeself", *options, tree, installer, f"MDL Lab {VERSION}", "sh", "./install.sh", glibc)
    for name in scripts:
        (tree / name).unlink()
    return installer


def _deb(tree: Path, glibc: str, size: int, dist: Path) -> Path:
    package = dist / f"mdlgui_{VERSION}_amd64.deb"
    print(f"Packing {package.name}", flush=True)
    _put(FILES / "control", control := tree / "DEBIAN" / "control")
    depends = ", ".join([f"libc6 (>= {glibc})", *DEPENDS])
    control.write_text(
        Template(control.read_text()).substitute(version=VERSION, depends=depends, kib=size // 1024)
    )
    for link, target in (
        ("usr/bin/mdlgui", "/opt/mdlgui/mdlgui"),
        ("usr/share/doc/mdlgui", "/opt/mdlgui/licences"),
    ):
        (tree / link).parent.mkdir(exist_ok=True)
        (tree / link).symlink_to(target)
    run("chmod", "-R", "go-w,a+rX", tree)
    run("dpkg-deb", "--root-owner-group", "-Zxz", "-z2", "--build", tree, package)
    return package
