"""A progress bar on standard error, when that is a terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from mdlgui.engine.base.monitor import SILENT, Monitor


@contextmanager
def progress() -> Iterator[Monitor]:
    if sys.stderr is None or not sys.stderr.isatty():
        yield SILENT
        return
    from tqdm import tqdm

    layout = "{percentage:3.0f}% |{bar:20}| {remaining} left  {desc}"
    with tqdm(total=1.0, leave=False, delay=0.5, miniters=0, bar_format=layout) as bar:

        def report(fraction: float, text: str) -> None:
            bar.set_description_str(text, refresh=False)
            bar.update(min(fraction, 1.0) - bar.n)

        yield Monitor(report=report)
