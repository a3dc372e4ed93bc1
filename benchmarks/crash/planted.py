"""Tests the crash run itself: a short one must pass, and with each planted fault it must fail the checks for it."""

import argparse
import asyncio
import sys

from benchmarks.crash.plants import PLANTS
from benchmarks.crash.verdict import FAILED

KILLS = 6
# A run keeps a core busy only at first, and then mostly waits for deadlines.
_SECONDS_BETWEEN_STARTS = 5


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


async def main() -> int:
    runs = (is_judged_rightly(plant, n * _SECONDS_BETWEEN_STARTS) for n, plant in enumerate((*PLANTS, None)))
    return 0 if all(await asyncio.gather(*runs)) else 1


if __name__ == "__main__":
    argparse.ArgumentParser("python -m benchmarks.crash.planted", description=__doc__).parse_args()
    sys.exit(asyncio.run(main()))
