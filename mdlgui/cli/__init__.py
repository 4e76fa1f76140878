"""The `mdlgui` command. Each subcommand is a module with `configure(parser)` and `run(arguments)`."""

import argparse
import io
import sys
from collections.abc import Sequence
from typing import NoReturn

from mdlgui.cli import decode, encode, inspect, predict, select, selftest, window
from mdlgui.engine.errors import InputError
from mdlgui.version import __version__

COMMANDS = {
    "select": select,
    "inspect": inspect,
    "predict": predict,
    "encode": encode,
    "decode": decode,
    "selftest": selftest,
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a Windows pipe has no λ
    name = words.pop(0) if words and words[0] in COMMANDS else ""
    command = COMMANDS.get(name, window)
    listing = "\n".join(f"  mdlgui {key:9}{module.__doc__}" for key, module in COMMANDS.items())
    parser = _Parser(
        prog=f"mdlgui {name}".strip(),
        description=command.__doc__,
        epilog=None if name else f"other commands:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,  # an abbreviation would break when a later release adds an option
    )
    parser.add_argument("--version", action="version", version=f"MDL Lab {__version__}")
    command.configure(parser)
    try:
        return int(command.run(parser.parse_args(words)))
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
