"""`path_entry.py add|remove CurrentUser|AllUsers FOLDER` edits PATH for the installer.

NSIS cannot do so safely: its strings end at 1,024 characters, and a lab machine's PATH is often longer.
"""

import sys


def edited(path: str, action: str, folder: str) -> str:
    """Ours goes last, so that it hides no other program."""
    entries = path.split(";") if path else []
    others = [entry for entry in entries if entry.rstrip("\\").lower() != folder.rstrip("\\").lower()]
    return ";".join([*others, folder] if action == "add" else others)


if __name__ == "__main__":
    import winreg

    action, scope, folder = sys.argv[1:]
    position = {
        "CurrentUser": (winreg.HKEY_CURRENT_USER, "Environment"),
        "AllUsers": (
            winreg.HKEY_LOCAL_MACHINE,
            r"SYSTEM\CurrentControlSet\Control\Session Manager\Environment",
        ),
    }
    with winreg.CreateKeyEx(*position[scope], access=winreg.KEY_QUERY_VALUE | winreg.KEY_SET_VALUE) as key:
        try:
            path, kind = winreg.QueryValueEx(key, "Path")
        except FileNotFoundError:
            path, kind = "", winreg.REG_EXPAND_SZ
        winreg.SetValueEx(key, "Path", 0, kind, edited(path, action, folder))
