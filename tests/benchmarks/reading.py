"""Reading CSV files, against pandas.read_csv."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from mdlgui.engine.experiment import DataRef
from mdlgui.files.sources import load_table
from tests.benchmarks.peers import best_time, mnist, peak_megabytes


def write_mixed(path, rows):
    """Numbers, a category and gaps."""
    numbers = np.random.default_rng(0).normal(size=(1000, 3)).round(4)
    block = "".join(f"{a},{b if a < 2 else 'NA'},{'red' if c > 0 else 'blue'},{c}\n" for a, b, c in numbers)
    path.write_text("a,b,colour,t\n" + block * (rows // 1000))


def read_ours(path):
    seconds, rows = best_time(lambda: load_table(DataRef(str(path))).rows)
    return seconds, peak_megabytes(), rows


def read_pandas(path):
    import pandas

    seconds, rows = best_time(lambda: len(pandas.read_csv(path)))
    return seconds, peak_megabytes(), rows


def race(alone):
    x, y, *_ = mnist()
    save = partial(np.savetxt, fmt="%d", delimiter=",", comments="")
    header = ",".join(["label", *(f"pixel{place}" for place in range(784))])
    with tempfile.TemporaryDirectory() as folder:
        path, times = Path(folder, "table.csv"), []
        save(path, np.column_stack([y, x]), header=header)
        (ours, peak, rows), (theirs, their_peak, expected) = alone(read_ours, path), alone(read_pandas, path)
        text = f"MNIST as CSV: {ours:.2f} s, {peak:.0f} MB; pandas {theirs:.2f} s, {their_peak:.0f} MB"
        yield ours <= theirs and peak < 600 and rows == expected, text
        for count in (200_000, 2_000_000):
            write_mixed(path, count)
            times.append(alone(read_ours, path)[0])
        text = f"two million mixed rows: {times[1]:.1f} s, {times[1] / times[0]:.1f}x the time of a tenth"
        yield times[1] < 12 * times[0], f"{text}; pandas {alone(read_pandas, path)[0]:.1f} s"
