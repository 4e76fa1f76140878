"""The Help menu: the manual, the glossary and the About box. Nothing here uses the network."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

from mdlgui.files.builtin import BUNDLED
from mdlgui.gui.dialogs import tell
from mdlgui.gui.shell import Shell
from mdlgui.version import __version__

if TYPE_CHECKING:
    from mdlgui.gui.help.manual import Manual


def about_text() -> str:
    credits = "\n".join(f"• {item.title}: {item.credit}" for item in BUNDLED.values())
    return (
        f"MDL Lab {__version__}\n\n"
        "Choose a model by cross-validation, description length and Bayesian evidence.\n\n"
        "MDL Lab is free software under the MIT licence, and comes with no warranty. It uses Qt and PySide6 "
        "under the LGPL 3, and NumPy, SciPy, pyqtgraph and other libraries under their own licences.\n\n"
        f"The built-in data is the work of others, and is not under the MIT licence:\n{credits}"
    )


class Help:
    def __init__(self, shell: Shell) -> None:
        self.shell = shell
        shell.command("Help", "&Manual", "manual", self.show, "F1")
        shell.command("Help", "&Glossary", "glossary", partial(self.show, "glossary.md"))
        shell.menus["Help"].addSeparator()
        shell.command(
            "Help", "&About MDL Lab", "about", partial(tell, shell.frame, "About MDL Lab", about_text())
        )

    @cached_property
    def manual(self) -> "Manual":
        from mdlgui.gui.help.manual import Manual

        manual = Manual(self.shell.frame)
        self.shell.closing.connect(manual.close)
        return manual

    def show(self, address: str = "") -> None:
        """`address` is a page, or a page and heading: 'criteria.md#textbook'. Without one it stays put."""
        self.manual.show()
        self.manual.raise_()
        self.manual.activateWindow()
        if address:
            self.manual.go(address)
