"""A .deb for administrators and a .run for one user, both around the same frozen application."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from string import Template

from frozen_app import freeze
from toolchain import HERE, ROOT, VERSION, Toolchain, installed_size, run

FILES = HERE / "linux"
NEWEST_GLIBC = (2, 35)  # Ubuntu 22.04's
# What Qt needs and a desktop may lack, with its Debian package. A student cannot install these.
CARRIED = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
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
    **{f"/usr/lib/x86_64-linux-gnu/{library}": package for library, package in CARRIED.items()},
}


def build(tools: Toolchain, dist: Path) -> list[Path]:
    work = tools.work("linux")
    app = freeze(tools, work) / "mdlgui"
    licences = (app / "_internal" / "licences").rename(app / "licences")
    for package in CARRIED.values():
        (licences / package).mkdir()
        shutil.copy(f"/usr/share/doc/{package}/copyright", licences / package)
    run("strip", "--strip-debug", *app.glob("_internal/libpython3*"))  # three quarters of its size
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


def _put(source: Path, place: Path) -> None:
    place.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, place)


def _glibc_floor(app: Path) -> str:
    """The newest glibc whose symbols any file of the application asks for."""
    binaries = [app / "mdlgui", *app.rglob("*.so"), *app.rglob("*.so.*")]
    headers = subprocess.run(["objdump", "-p", *binaries], capture_output=True, text=True, check=True).stdout
    floor = max((int(major), int(minor)) for major, minor in re.findall(r"GLIBC_(\d+)\.(\d+)", headers))
    if floor > NEWEST_GLIBC:
        sys.exit(
            f"This build needs glibc {floor[0]}.{floor[1]}, too new for Ubuntu 22.04. Build on Debian 12."
        )
    return f"{floor[0]}.{floor[1]}"


def _per_user(tree: Path, glibc: str, dist: Path) -> Path:
    installer, scripts = dist / f"MDL-Lab-{VERSION}-linux.run", ("install.sh", "uninstall.sh")
    print(f"Packing {installer.name}", flush=True)
    for name in scripts:
        shutil.copy(FILES / name, tree)
    options = ("--gzip", "--complevel", "6", "--nox11", "--tar-extra", "--owner=0 --group=0")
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
