"""python -m benchmarks.prices [fit] [check] [best]"""

import argparse
import sys

from benchmarks import prices
from benchmarks.prices.best import best
from benchmarks.prices.check import check
from benchmarks.prices.fit import fit

if __name__ == "__main__":
    parts = {"fit": fit, "check": check, "best": best}
    parser = argparse.ArgumentParser("python -m benchmarks.prices", description=prices.__doc__)
    parser.add_argument("part", nargs="*", choices=list(parts), default="check")
    named = parser.parse_args().part
    met = [parts[name]() for name in parts if name in named]
    sys.exit(0 if all(met) else 1)
