"""Tests the crash run itself: a short one must pass, and with each planted fault it must fail the checks for it.

A pass writes a checksum of the crash run's code to `planted.sha256`. Commit that file: CI skips this test while the
checksum still matches.
"""

import argparse
import asyncio
import hashlib
import sys
from pathlib import Path

from benchmarks.crash.plants import PLANTS
from benchmarks.crash.verdict import FAILED

KILLS = 6
# A run keeps a core busy only at first, and then mostly waits for deadlines.
_SECONDS_BETWEEN_STARTS = 5
_ROOT = Path(__file__).parents[2]
_CRASH_RUN = ("benchmarks/crash/*.py", "tests/support/stand_in/*.py", "tests/support/seeding.py")
_LAST_PASSED = Path(__file__).with_suffix(".sha256")


def checksum(root: Path = _ROOT) -> str:
    """A hash of the names and contents of the files that make up the crash run."""
    names = sorted(file.relative_to(root).as_posix() for pattern in _CRASH_RUN for file in root.glob(pattern))
    text = "".join(f"{name}\0{(root / name).read_text(encoding='utf-8')}\0" for name in names)
    return hashlib.sha256(text.encode()).hexdigest()


async def is_judged_rightly(plant: str | None, delay: float) -> bool:
    await asyncio.sleep(delay)
    command = "-m", "benchmarks.crash", "--short", "--kills", str(KILLS), *(("--plant", plant) if plant else ())
    run = await asyncio.create_subprocess_exec(
        sys.executable, *command, stdout=asyncio.subprocess.PIPE, stderr=asyncio.subprocess.STDOUT
    )
    said = (await run.communicate())[0].decode()
    failed = [word for line in said.splitlines() if line.startswith(FAILED) for word in line[len(FAILED) :].split()]
    if plant is None:
        is_right = run.returncode == 0
        outcome = "passed" if is_right else "DID NOT PASS"
    else:
        meant = PLANTS[plant].caught_by
        missed, others = sorted(meant.difference(failed)), [check for check in failed if check not in meant]
        is_right = run.returncode == 1 and not missed
        outcome = f"caught by {', '.join(sorted(meant))}" if is_right else f"NOT CAUGHT by {', '.join(missed)}"
        outcome += f" (also failed: {', '.join(others)})" if others else ""
    print(f"{plant or 'no fault'}: {outcome}", *([] if is_right else [said]), sep="\n", flush=True)
    return is_right


async def all_are_judged_rightly() -> bool:
    runs = (is_judged_rightly(plant, n * _SECONDS_BETWEEN_STARTS) for n, plant in enumerate((*PLANTS, None)))
    return all(await asyncio.gather(*runs))


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.crash.planted", description=__doc__)
    parser.add_argument("--if-changed", action="store_true", help="do nothing if the checksum still matches")
    current = checksum()
    if parser.parse_args().if_changed and _LAST_PASSED.exists() and _LAST_PASSED.read_text().strip() == current:
        print("The crash run has not changed since it last caught every planted fault.")
        return 0
    if not asyncio.run(all_are_judged_rightly()):
        return 1
    _LAST_PASSED.write_text(f"{current}\n")
    print(f"Wrote {_LAST_PASSED.relative_to(_ROOT)}. Commit it if it has changed.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
