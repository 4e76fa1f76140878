"""`python -m mdlgui` is the `mdlgui` command."""

from mdlgui.cli import main

raise SystemExit(main())
