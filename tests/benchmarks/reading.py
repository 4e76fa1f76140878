"""Reading CSV files, against pandas.read_csv; and how long reading keeps other threads waiting."""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from mdlgui.engine.experiment import DataRef
from mdlgui.files.sources import load_table
from tests.benchmarks.peers import best_time, mnist, peak_megabytes


def write_mixed(path, rows, digits=4, red="red", encoding="utf-8"):
    """Numbers, a category and gaps."""
    numbers = np.random.default_rng(0).normal(size=(1000, 3)).round(digits)
    block = "".join(f"{a},{b if a < 2 else 'NA'},{red if c > 0 else 'blue'},{c}\n" for a, b, c in numbers)
    with path.open("w", encoding=encoding) as file:
        file.writelines(["a,b,colour,t\n", *[block] * (rows // 1000)])


def write_names(path, rows):
    """A different name in every row."""
    with path.open("w") as file:
        file.write("name,t\n")
        file.writelines(f"n{row * 7919 % rows},{row % 9}\n" for row in range(rows))


def write_plain(path, rows, columns):
    cells = np.random.default_rng(0).integers(10, 99, (1000, columns)) / 10
    block = "".join(",".join(map(str, row)) + "\n" for row in cells)
    with path.open("w") as file:
        file.writelines([block] * (rows // 1000))


def longest_wait(path):
    """In ms: the most that the reader computes while another thread waits for the interpreter lock."""
    longest, last = 0.0, time.process_time()
    with ThreadPoolExecutor(1) as pool:
        reading = pool.submit(load_table, DataRef(str(path)))
        while not reading.done():
            time.sleep(0.002)
            now = time.process_time()
            longest, last = max(longest, now - last), now
    return 1000 * longest, time.process_time(), peak_megabytes(), reading.result().rows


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
    header = ",".join(["label", *(f"pixel{position}" for position in range(784))])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        save(path, np.column_stack([y, x]), header=header)
        (ours, peak, rows), (theirs, their_peak, expected) = alone(read_ours, path), alone(read_pandas, path)
        text = f"MNIST as CSV: {ours:.2f} s, {peak:.0f} MB; pandas {theirs:.2f} s, {their_peak:.0f} MB"
        yield ours <= theirs and peak < 600 and rows == expected, text
        yield from _mixed_rows(path, alone)
        yield from _waits(path, alone)


def _mixed_rows(path, alone):
    for count, form, options in (
        (1_000_000, "", {}),
        (1_000_000, ", 17 digits", {"digits": 17}),
        (1_000_000, ", quoted", {"red": '"red"'}),
        (10_000_000, "", {}),
    ):
        write_mixed(path, count, **options)
        (ours, peak, rows), (theirs, their_peak, expected) = alone(read_ours, path), alone(read_pandas, path)
        text = f"{ours:.2f} s, {peak:.0f} MB; pandas {theirs:.2f} s, {their_peak:.0f} MB"
        yield rows == expected, f"{count:,} mixed rows{form}: {text}: {ours / theirs:.1f}x"


def _waits(path, alone):
    for what, write in (
        ("10,000,000 mixed rows", partial(write_mixed, rows=10_000_000)),
        ("the same in Windows-1252", partial(write_mixed, rows=10_000_000, red="café", encoding="cp1252")),
        ("1,000,000 different names", partial(write_names, rows=1_000_000)),
        ("10,000,000 different names", partial(write_names, rows=10_000_000)),
        ("1,000,000 x 60 plain numbers", partial(write_plain, rows=1_000_000, columns=60)),
    ):
        write(path)
        wait, _, peak, _ = alone(longest_wait, path)
        size = path.stat().st_size / 1e6
        yield wait < 100, f"{what}, {size:.0f} MB: longest wait {wait:.0f} ms (100), {peak:.0f} MB"


def largest(alone):
    """A table at the limits of rows and of cells. It needs 2 GB of disk and 7 GB of memory."""
    with tempfile.TemporaryDirectory() as folder:
        write_plain(path := Path(folder, "table.csv"), 10_000_000, 50)
        wait, seconds, peak, rows = alone(longest_wait, path)
    text = f"500 million cells: {seconds:.0f} s, {peak:.0f} MB, longest wait {wait:.0f} ms (100)"
    yield rows == 10_000_000 and wait < 100, text
