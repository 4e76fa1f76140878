"""Speed and memory, against scikit-learn and in the window: python -m tests.benchmarks [NAME ...]

Every measurement has a process of its own, so that its peak memory is its own. Run it on an idle machine.
"""

import argparse
import multiprocessing
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from tests.benchmarks import auto, criteria, forecasts, growth, marking, peers, reading, stretches, window


def alone(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


CASES = {
    **{name: partial(peers.race, name, alone) for name in peers.CASES},
    "tenfold": partial(growth.tenfold, alone),
    "tenfold-svm": partial(growth.tenfold_svm, alone),
    "categories": partial(growth.categories, alone),
    "logistic-l1": partial(growth.logistic_l1, alone),
    "forecasts": partial(forecasts.forecasts, alone),
    "reading": partial(reading.race, alone),
    "largest": partial(reading.largest, alone),
    "auto-speed": partial(auto.speed, alone),
    "auto-reuse": partial(alone, auto.reuse),
    "auto-quality": auto.quality,
    "marking": partial(marking.marking, alone),
    "stop-anywhere": partial(stretches.stretches, alone),
    "criteria": criteria.goals,
    **{name: partial(alone, case) for name, case in window.CASES.items()},
}


def main():
    known = list(CASES)
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"names: {', '.join(known)}, peers, window")
    parser.add_argument("names", nargs="*", default=known)
    names = parser.parse_args().names
    names += [*peers.CASES] * ("peers" in names) + [*window.CASES] * ("window" in names)
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen" if "DISPLAY" not in os.environ else "xcb")
    met = True
    for name in (name for name in known if name in names):
        for passed, text in CASES[name]():
            print(f"{'ok  ' if passed else 'MISS'} {name:19} {text}", flush=True)
            met &= passed
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
