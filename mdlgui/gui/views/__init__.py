"""The window's five tabs, in order. Each has a folder here, which is imported when it is first wanted."""

from dataclasses import dataclass
from pkgutil import resolve_name

from mdlgui.gui.views.base.view import Tab


@dataclass(frozen=True)
class TabEntry:
    """The `question` is the one that the tab answers."""

    title: str
    question: str
    folder: str
    class_name: str

    def kind(self) -> type[Tab]:
        found: type[Tab] = resolve_name(f"{__name__}.{self.folder}.tab:{self.class_name}")
        return found


TABS = DATA, CHOOSE, INSPECT, VALIDATE, BITS = (
    TabEntry("Data", "What did it read?", "data", "DataTab"),
    TabEntry("Choose", "Which model?", "choose", "SelectionTab"),
    TabEntry("Inspect", "What did it learn, and where is it wrong?", "inspect", "ModelTab"),
    TabEntry("Validate", "How sure is that?", "validate", "ValidateTab"),
    TabEntry("Bits and evidence", "Why that one?", "bits", "CodeLengthTab"),
)


def entry_of(kind: type[Tab]) -> TabEntry:
    """For a tab, or one of its parts."""
    return next(entry for entry in TABS if kind.__module__.startswith(f"{__name__}.{entry.folder}."))
