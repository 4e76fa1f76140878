"""The `mdlgui` command. Each subcommand is a module with `configure(parser)` and `run(arguments)`."""

import argparse
import gc
import io
import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from types import ModuleType
from typing import NoReturn

from mdlgui.engine.base.child_process import CHILD_COMMAND, serve
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.stoppable import any_left_running
from mdlgui.version import __version__

COMMANDS = ("select", "inspect", "predict", "encode", "decode", "mark", "selftest")
WINDOW = "window"  # what runs when no command is named

_FILE_NAME = re.compile(r"builtin:.+|(?!-)[^=]*(\.[a-z]\w*|[/\\][^=]*)", re.IGNORECASE)
_LIST_HINT = "Check the option's spelling, join a list with commas, and put a name with spaces in quotes"


def command_named(name: str) -> ModuleType:
    """Only the command that runs is imported, which shortens its start."""
    return import_module(f"{__name__}.{name}")


class _Parser(argparse.ArgumentParser):
    def format_help(self) -> str:
        if self.prog != "mdlgui":
            return super().format_help()
        listing = "".join(f"  mdlgui {name:9}{command_named(name).__doc__}\n" for name in COMMANDS)
        return f"{super().format_help()}\nother commands:\n{listing}"

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def _data_first(words: list[str]) -> list[str]:
    """Stop --model and a bare --header from taking a file's name that follows them as one more value."""
    for at, word in enumerate(words):
        option = next((earlier for earlier in reversed(words[:at]) if earlier.startswith("-")), "")
        if option in ("--model", "--header") and _FILE_NAME.fullmatch(word):
            start = at - words[:at][::-1].index(option) - 1
            return _data_first([*words[:start], word, *words[start:at], *words[at + 1 :]])
    return words


def _run(name: str, parser: argparse.ArgumentParser, words: list[str]) -> int:
    command = command_named(name)
    try:
        arguments, extra = parser.parse_known_args(_data_first(words))
        if extra:
            hint = f"A command comes first: {', '.join(COMMANDS)}" if name == WINDOW else _LIST_HINT
            parser.error(f"'{' '.join(extra)}' is not understood. {hint}")
        return int(command.run(arguments))
    except Exception as error:
        if name == WINDOW and command.started_from_desktop():
            return int(command.show_failure(error))
        raise


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # the code page that Windows gives a file or pipe has no λ
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    name = words.pop(0) if words and words[0] in COMMANDS else WINDOW
    if name == WINDOW:
        gc.disable()  # it would only slow the imports; the window collects on a timer
    command = command_named(name)
    parser = _Parser(
        prog="mdlgui" if name == WINDOW else f"mdlgui {name}",
        description=command.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,  # an abbreviation would break when a later release adds an option
    )
    parser.add_argument("--version", action="version", version=f"MDL Lab {__version__}")
    command.configure(parser)
    try:
        return _run(name, parser, words)
    except InputError as error:
        print(f"mdlgui: {error}", file=sys.stderr)
        return 2
    except MemoryError:
        print("mdlgui: There is not enough memory. Use a smaller model, or --subsample.", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 141


def run_and_exit() -> NoReturn:
    """The program. An orderly exit unloads BLAS, which would crash a solver that Stop has left running."""
    if sys.argv[1:] == [CHILD_COMMAND]:
        from mdlgui.engine.models.support_vectors.solving import solve_for_parent

        serve(solve_for_parent)
    status = main()
    if any_left_running():
        with suppress(OSError, AttributeError):  # a window that was double-clicked has no output
            sys.stdout.flush()
        os._exit(status)
    sys.exit(status)
