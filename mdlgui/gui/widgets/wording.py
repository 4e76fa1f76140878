"""The engine's messages name the command line's option in brackets. The window has a control in its place."""

import re

OPTION = re.compile(r" \((--[a-z-]+)(?: [\w.-]+)?\)")
READING_OPTIONS = {
    "--date-order",
    "--decimal",
    "--encoding",
    "--header",
    "--kind",
    "--not-missing",
    "--separator",
    "--sheet",
    "--skip-rows",
    "--transpose",
}


def without_options(message: str) -> str:
    return OPTION.sub("", message)


def about_reading(message: str) -> bool:
    """Whether it would be mended on the Data tab, by reading the file another way."""
    return not READING_OPTIONS.isdisjoint(OPTION.findall(message))
