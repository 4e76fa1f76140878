"""Install each installer in dist/ as a plain user with no network, use it, and remove it again.

Run it as root, with a Python that has this checkout installed: the source's numbers are the reference.
Pictures and outputs go to build/smoke/.
"""

import argparse
import os
import sys
from pathlib import Path

import smoke_linux
import smoke_windows
from smoke_checks import Trial
from smoke_machine import TOOLS, debian, isolated_machine
from toolchain import ROOT, default_cache, emptied, require

# System: whose installers it takes, the Debian that stands in for it with its packages, and what is tried.
SYSTEMS = {
    "linux": ("linux", smoke_linux.SUITE, smoke_linux.PACKAGES, smoke_linux.try_installers),
    "old-linux": ("linux", smoke_linux.OLD_SUITE, smoke_linux.PACKAGES, smoke_linux.try_on_old_system),
    "windows": ("windows", smoke_windows.SUITE, smoke_windows.PACKAGES, smoke_windows.try_installers),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("system", choices=SYSTEMS)
    parser.add_argument("--cache", type=Path, default=default_cache(), help="default: %(default)s")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if os.geteuid():
        sys.exit("Run this as root. It needs chroot and unshare to set up a machine for its plain user.")
    require(TOOLS)
    target, suite, packages, try_installers = SYSTEMS[arguments.system]
    if not (ROOT / "dist" / f"SHA256SUMS-{target}.txt").exists():
        sys.exit(f"First run: python packaging/build.py {target}")
    root = debian(arguments.cache.resolve() / f"debian-for-{arguments.system}", suite, packages)
    if not arguments.isolated:
        # From here on there is no network, and the mounts and processes end with this one.
        namespaces = ("--net", "--mount", "--pid", "--fork", "--mount-proc", "--kill-child")
        os.execvp("unshare", ["unshare", *namespaces, sys.executable, *sys.argv, "--isolated"])
    results = emptied(ROOT / "build" / "smoke" / arguments.system)
    machine = isolated_machine(root, ROOT / "dist", results)
    machine.run("sh", "-c", f"cd /mnt/dist && sha256sum --check SHA256SUMS-{target}.txt")
    machine.run("sh", "-c", "command -v python || command -v python3", status=127)
    try_installers(Trial.prepare(machine, results))
    print(f"The smoke test passed. Look at the pictures in {results}")


if __name__ == "__main__":
    main()
