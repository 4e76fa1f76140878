"""Speed and memory, against scikit-learn and in the window: python -m tests.benchmarks [NAME ...]

Every measurement has a process of its own, so that its peak memory is its own. Run it on an idle machine.
"""

import argparse
import multiprocessing
import os
import sys
from concurrent.futures import ProcessPoolExecutor

from tests.benchmarks import peers, reading, window


def alone(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main():
    known = [*peers.CASES, "million", "reading", "largest", *window.CASES]
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"names: {', '.join(known)}, peers, window")
    parser.add_argument("names", nargs="*", default=known)
    names = parser.parse_args().names
    names += [*peers.CASES] * ("peers" in names) + [*window.CASES] * ("window" in names)
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen" if "DISPLAY" not in os.environ else "xcb")
    met = True
    for name in (name for name in known if name in names):
        if name in window.CASES:
            lines = alone(window.CASES[name])
        elif name in peers.CASES:
            lines = peers.race(name, alone)
        else:
            lines = {"million": peers.growth, "reading": reading.race, "largest": reading.largest}[name](
                alone
            )
        for passed, text in lines:
            print(f"{'ok  ' if passed else 'MISS'} {name:14} {text}", flush=True)
            met &= passed
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
