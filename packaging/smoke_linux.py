"""Trying the .run and the .deb, on a machine with only the libraries that the .deb depends on."""

from functools import partial

from linux_installers import DEPENDS
from smoke_checks import Trial
from smoke_machine import HOME, expect
from toolchain import VERSION

SUITE = "trixie"  # Debian 13
OLD_SUITE = "bullseye"  # Debian 11, which has the glibc of Ubuntu 20.04
PACKAGES = (*DEPENDS, "shared-mime-info", "desktop-file-utils", "libglib2.0-bin")  # the last three open files
FOLDER = f"{HOME}/Zoë lab"


def try_installers(trial: Trial) -> None:
    machine = trial.machine
    install = ("sh", f"/mnt/dist/MDL-Lab-{VERSION}-linux.run", "--", FOLDER)
    machine.run(*install)
    machine.run("touch", f"{FOLDER}/homework.mdlproj", f"{FOLDER}/_internal/outdated")
    machine.run(*install)
    expect(
        not machine.outside(f"{FOLDER}/_internal/outdated").exists(), "run: an upgrade replaces the old files"
    )
    _use(trial, "run", f"{HOME}/.local/share")
    machine.run("sh", f"{FOLDER}/uninstall.sh")
    left = [path.name for path in machine.outside(FOLDER).iterdir()]
    expect(left == ["homework.mdlproj"], "run: uninstalling leaves the student's file alone")
    expect(not list(machine.outside(HOME).rglob("mdlgui*")), "run: the command and menu entry are gone")

    machine.run("dpkg", "--install", f"/mnt/dist/mdlgui_{VERSION}_amd64.deb", user=0)
    _use(trial, "deb", "/usr/share")
    machine.run("dpkg", "--remove", "mdlgui", user=0)
    expect(not machine.outside("/opt/mdlgui").exists(), "deb: removing it leaves nothing")


def try_on_old_system(trial: Trial) -> None:
    trial.machine.run("sh", f"/mnt/dist/MDL-Lab-{VERSION}-linux.run")
    trial.double_click("old", "setsid", "--fork", "gio", "open")  # this gio waits for the program to end
    trial.use("old", partial(trial.machine.run, "mdlgui"))


def _use(trial: Trial, name: str, share: str) -> None:
    entry = f"{share}/applications/mdlgui.desktop"
    trial.machine.run("desktop-file-validate", entry)
    with trial.window(f"{name}-menu", "MDL Lab", "gio", "launch", entry):
        pass
    trial.double_click(name, "gio", "open")
    trial.use(name, partial(trial.machine.run, "mdlgui"))
