"""Build the installers of one system into dist/, with their SHA-256 sums."""

import argparse
import hashlib
import platform
import sys
from pathlib import Path

import frozen_app
import linux_installers
import windows_installers
from toolchain import ROOT, Toolchain, default_cache, require

LARGEST_INSTALLER = 120_000_000  # bytes

# System: where it is built, the programs that it needs there, and its recipe.
TARGETS = {
    "linux": ("Linux x86_64", linux_installers.TOOLS, linux_installers.build),
    "windows": ("Linux x86_64", windows_installers.TOOLS, windows_installers.build),
    "macos": ("Darwin", {}, frozen_app.build_for_macos),
}


def write_sums(installers: list[Path], sums: Path) -> None:
    """In the format that `sha256sum --check` reads."""
    lines = (f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n" for path in installers)
    sums.write_text("".join(lines), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("system", choices=TARGETS)
    parser.add_argument("--cache", type=Path, default=default_cache(), help="default: %(default)s")
    arguments = parser.parse_args()
    host, tools, build = TARGETS[arguments.system]
    if not f"{platform.system()} {platform.machine()}".startswith(host):
        sys.exit(f"The {arguments.system} installers are built on {host.replace('Darwin', 'a Mac')}.")
    require({"micromamba": None, **tools})
    dist = ROOT / "dist"
    dist.mkdir(exist_ok=True)
    installers = build(Toolchain(arguments.cache.resolve()), dist)
    write_sums(installers, dist / f"SHA256SUMS-{arguments.system}.txt")
    for path in installers:
        print(f"{path}: {path.stat().st_size / 1e6:.0f} MB")
    if any(path.stat().st_size > LARGEST_INSTALLER for path in installers):
        sys.exit(f"An installer is larger than {LARGEST_INSTALLER / 1e6:.0f} MB.")


if __name__ == "__main__":
    main()
