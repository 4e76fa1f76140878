"""A stand-in for a lab machine: a minimal Debian in a folder, with a plain user and a virtual screen."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from toolchain import cached, emptied, run

TOOLS: dict[str, str | None] = {
    "debootstrap": "debootstrap",
    "unshare": "util-linux",
    "Xvfb": "xvfb",
    "xdotool": "xdotool",
    "import": "imagemagick",
}
HOME, USER, DISPLAY = "/home/student", 1000, ":77"
PATIENCE = 900  # seconds for one command


def expect(holds: object, claim: str) -> None:
    if not holds:
        sys.exit(f"FAILED  {claim}")
    print(f"ok  {claim}", flush=True)


def debian(folder: Path, suite: str, packages: tuple[str, ...]) -> Path:
    def make(root: Path) -> None:
        run("debootstrap", "--variant=minbase", suite, root)
        install = ("apt-get", "install", "--yes", "--no-install-recommends", *packages)
        run("chroot", root, *install, DEBIAN_FRONTEND="noninteractive")
        run("chroot", root, "useradd", "--uid", str(USER), "--home-dir", HOME, "student")

    return cached(folder, " ".join([suite, *packages]), make)


@dataclass(frozen=True)
class Machine:
    """Inside, the installers are in /mnt/dist, and /mnt/results is shared with the outside."""

    root: Path

    def outside(self, path: str) -> Path:
        return self.root / path.lstrip("/")

    def command(self, words: tuple[str, ...], user: int = USER) -> list[str]:
        path = f"PATH={HOME}/.local/bin:/usr/bin" if user else "PATH=/usr/sbin:/usr/bin"
        variables = (path, f"HOME={HOME}", "USER=student", "LANG=C.UTF-8", f"DISPLAY={DISPLAY}")
        inside = ("env", "-i", "--chdir=/mnt/results", *variables, *words)
        return ["chroot", f"--userspec={user}:{user}", str(self.root), *inside]

    def run(self, *words: str, status: int = 0, user: int = USER) -> str:
        """Returns standard output. Files take the output, since a pipe would wait for wine's services."""
        out, err = self.outside("/tmp/out"), self.outside("/tmp/err")
        with out.open("wb") as stdout, err.open("wb") as stderr:
            done = subprocess.run(
                self.command(words, user),
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                timeout=PATIENCE,
            )
        said, complained = (path.read_text("utf-8", errors="replace") for path in (out, err))
        if done.returncode != status:
            sys.exit(f"{said}{complained}FAILED  {' '.join(words)}: status {done.returncode}, not {status}")
        return said

    def photograph(self, title: str, picture: Path) -> int | None:
        """Wait for a window whose title matches, and save the screen. Returns the window's process."""
        search = ("xdotool", "search", "--sync", "--onlyvisible", "--name", title, "getwindowpid")
        process = subprocess.run(["timeout", "90", *search], capture_output=True, text=True).stdout
        time.sleep(6)  # for the example to be solved and drawn
        run("import", "-window", "root", picture)
        return int(process) if process else None


def isolated_machine(root: Path, dist: Path, results: Path) -> Machine:
    """Call this in new mount, network and process namespaces. All changes to the machine end with them."""
    layers = emptied(root.with_suffix(".layers"))
    run("mount", "-t", "tmpfs", "tmpfs", layers)
    changes, work, merged = (emptied(layers / name) for name in ("changes", "work", "merged"))
    run(
        "mount",
        "-t",
        "overlay",
        "overlay",
        "-o",
        f"lowerdir={root},upperdir={changes},workdir={work}",
        merged,
    )
    machine = Machine(merged)
    run("mount", "-t", "proc", "proc", machine.outside("/proc"))
    run("mount", "--bind", "--read-only", dist, emptied(machine.outside("/mnt/dist")))
    run("mount", "--bind", results, emptied(machine.outside("/mnt/results")))
    for folder in (results, emptied(machine.outside(HOME))):
        os.chown(folder, USER, USER)
    # Only the abstract socket, which belongs to this network namespace and so disturbs no other display.
    options = ("-screen", "0", "1400x800x24", "-nolisten", "unix", "-noreset", "-displayfd", "1")
    screen = subprocess.Popen(["Xvfb", DISPLAY, *options], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    expect(screen.stdout and screen.stdout.readline(), "the virtual screen is up")
    os.environ["DISPLAY"] = DISPLAY
    return machine
