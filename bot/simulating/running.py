"""Starting the worker, following it, and stopping it at its time limit."""

import asyncio
import contextlib
import os
import pickle
import sys
from collections.abc import Callable
from pathlib import Path

from bot.simulating.totals import Totals
from bot.simulating.worker import HEADER, Simulation

_OVERRUN = 5
"""The worker stops by itself between fights. This is how long one last fight may take."""
_PACKAGES = str(Path(__file__).parents[2])


async def simulate(simulation: Simulation, progress: Callable[[list[Totals]], None]) -> list[Totals]:
    """Runs the simulation in a worker. Returns what was played of each way in time, which may be nothing."""
    worker = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-c", "from bot.simulating.worker import main; main()"),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        env={name: value for name, value in os.environ.items() if name != "DISCORD_TOKEN"} | {"PYTHONPATH": _PACKAGES},
    )
    assert worker.stdin and worker.stdout
    totals = [Totals() for _ in simulation.ways]
    try:
        async with asyncio.timeout(simulation.seconds + _OVERRUN):
            worker.stdin.write(pickle.dumps(simulation))
            worker.stdin.close()
            with contextlib.suppress(asyncio.IncompleteReadError):
                while True:
                    size = int.from_bytes(await worker.stdout.readexactly(HEADER))
                    progress(totals := pickle.loads(await worker.stdout.readexactly(size)))
            if status := await worker.wait():
                raise RuntimeError(f"the simulation's worker ended with status {status}")
    except TimeoutError:
        pass
    finally:
        if worker.returncode is None:
            worker.kill()
            await worker.wait()
    return totals
