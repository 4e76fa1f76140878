"""Trying Setup.exe and the portable zip under wine, which is not Windows."""

from functools import partial

from smoke_checks import Trial
from smoke_machine import HOME, expect
from toolchain import VERSION

SUITE = "trixie"  # Debian 13. Its wine opens Qt's windows, which Debian 12's does not.
PACKAGES = ("wine", "wine64", "unzip", "fonts-dejavu-core", "fonts-liberation")
# Wine must not look for Mono or Gecko, and its own ucrtbase lacks functions that numpy needs.
WINE = ("WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=;ucrtbase=n,b", "wine")
DRIVE = f"{HOME}/.wine/drive_c"
SETUP = f"/mnt/dist/MDL-Lab-{VERSION}-Setup.exe"
SHORTCUT = "Microsoft/Windows/Start Menu/Programs/MDL Lab.lnk"
STILL_OPEN = 4


def try_installers(trial: Trial) -> None:
    trial.machine.run(*WINE, "wineboot", "--init")
    _for_one_user(trial)
    _for_all_users(trial)
    _portable(trial)


def _restart(trial: Trial) -> None:
    """Wait until all programs have ended. The next one then reads PATH anew."""
    trial.machine.run("wineserver", "--wait")


def _for_one_user(trial: Trial) -> None:
    machine, wine = trial.machine, partial(trial.machine.run, *WINE)
    folder, shortcut = f"{DRIVE}/Zoë lab", f"{DRIVE}/users/student/AppData/Roaming/{SHORTCUT}"
    path = ";".join(f"C:\\Other program {number}" for number in range(100))  # longer than NSIS's strings
    query = ("reg", "query", "HKCU\\Environment", "/v", "Path")
    wine("reg", "add", "HKCU\\Environment", "/v", "Path", "/t", "REG_EXPAND_SZ", "/d", path, "/f")
    wine(SETUP, "/S", "/D=C:\\Zoë", "lab")  # NSIS wants this folder last and without quotes
    machine.run("touch", f"{folder}/homework.mdlproj")
    with trial.window("setup-menu", "MDL Lab", *WINE, "start", "/unix", shortcut):
        wine(SETUP, "/S", status=STILL_OPEN)
    _restart(trial)
    wine(SETUP, "/S")
    expect(
        not list(machine.outside(DRIVE).glob("users/*/AppData/Local/Programs/*")), "setup: upgrades in place"
    )
    _restart(trial)
    # Wine opens files only by the associations of all users, so the double click is tried with those.
    opener = wine("reg", "query", "HKCU\\Software\\Classes\\mdlgui.project\\shell\\open\\command")
    expect(' lab\\MDL Lab.exe" "%1"' in opener, "setup: projects are registered to open with it")
    # Wine cuts so long a PATH short, so the bare command is also tried with the installation for all users.
    expect(f"{path};C:\\Zo" in wine(*query), "setup: its folder follows the rest of PATH")
    trial.use("setup", partial(wine, f"{folder}/mdlgui.exe"))
    wine(f"{folder}/Uninstall.exe", "/S")
    _restart(trial)
    left = [path.name for path in machine.outside(folder).iterdir()]
    expect(left == ["homework.mdlproj"], "setup: uninstalling leaves the student's file alone")
    expect(not machine.outside(shortcut).exists(), "setup: the shortcut is gone")
    expect(wine(*query).strip().endswith(path), "setup: PATH is as it was")


def _for_all_users(trial: Trial) -> None:
    machine, wine = trial.machine, partial(trial.machine.run, *WINE)
    folder, shortcut = f"{DRIVE}/Program Files/MDL Lab", machine.outside(f"{DRIVE}/ProgramData/{SHORTCUT}")
    wine(SETUP, "/S", "/AllUsers")
    _restart(trial)
    expect(VERSION in wine("cmd", "/c", "mdlgui", "--version") and shortcut.exists(), "all users: installed")
    trial.double_click("all-users", *WINE, "start", "/unix")
    _restart(trial)
    wine(f"{folder}/Uninstall.exe", "/S")
    _restart(trial)
    expect(not machine.outside(folder).exists() and not shortcut.exists(), "all users: nothing is left")


def _portable(trial: Trial) -> None:
    stick = f"{DRIVE}/Clé USB"
    trial.machine.run("unzip", "-q", f"/mnt/dist/MDL-Lab-{VERSION}-windows-portable.zip", "-d", stick)
    with trial.window("portable-start", "MDL Lab", *WINE, "start", "/unix", f"{stick}/MDL Lab/MDL Lab.exe"):
        pass
    trial.use("portable", partial(trial.machine.run, *WINE, f"{stick}/MDL Lab/mdlgui.exe"))
