"""`python -m mdlgui` is the `mdlgui` command."""

from mdlgui.cli import run_and_exit

run_and_exit()
