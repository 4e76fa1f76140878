"""On Linux, name what Qt lacks before it would abort the process."""

import ctypes
import os
import sys

from mdlgui.engine.base.errors import InputError

# Library: its package on Debian and Ubuntu.
ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libdbus-1.so.3": "libdbus-1-3",
}
FOR_X11 = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def check_qt(display_needed: bool = True) -> None:
    """Without `display_needed`, Qt draws offscreen where there is no display."""
    if sys.platform != "linux":
        return
    platform, wayland = os.environ.get("QT_QPA_PLATFORM", ""), os.environ.get("WAYLAND_DISPLAY")
    headless = not (platform or wayland or os.environ.get("DISPLAY"))
    if headless and not display_needed:
        platform = os.environ["QT_QPA_PLATFORM"] = "offscreen"
    needed = ALWAYS | (FOR_X11 if platform == "xcb" or not (platform or wayland) else {})
    if missing := [package for library, package in needed.items() if not _loads(library)]:
        raise InputError(
            "Qt needs system libraries that are missing. On Debian or Ubuntu: "
            f"sudo apt install {' '.join(missing)}"
        )
    if headless and display_needed:
        raise InputError("There is no display to open the window on. `mdlgui select` works without one.")
