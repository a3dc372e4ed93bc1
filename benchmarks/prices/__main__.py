"""python -m benchmarks.prices [fit] [check] [best] [archers] [--generations N]"""

import argparse
import sys
from collections.abc import Callable

from benchmarks import prices
from benchmarks.prices.archers import archers
from benchmarks.prices.best import best
from benchmarks.prices.check import check
from benchmarks.prices.fit import fit

if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.prices", description=prices.__doc__)
    parser.add_argument("part", nargs="*", choices=["fit", "check", "archers", "best"], default="check")
    parser.add_argument("--generations", type=int, default=1, help="how long `best` searches")
    args = parser.parse_args()
    parts: dict[str, Callable[[], bool]] = {
        "fit": fit,
        "check": check,
        "archers": archers,
        "best": lambda: best(args.generations),
    }
    met = [run() for name, run in parts.items() if name in args.part]
    sys.exit(0 if all(met) else 1)
