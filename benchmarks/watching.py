"""The real bot, with a task that notes how long its event loop is held."""

import asyncio
import time
from pathlib import Path

from bot.client import Mano
from tests.support.stand_in.process import BotProcess, run_the_bot

_TICK, _WORTH_NOTING = 0.005, 0.005
_FILE = "holds"


async def _watch() -> None:
    with Path(_FILE).open("w", buffering=1) as file:  # noqa: ASYNC230
        while True:
            began = time.monotonic()
            await asyncio.sleep(_TICK)
            if (late := time.monotonic() - began - _TICK) > _WORTH_NOTING:
                print(began, late, file=file)


def run_watched() -> int:
    set_up, tasks = Mano.setup_hook, []

    async def set_up_and_watch(self: Mano) -> None:
        await set_up(self)
        tasks.append(asyncio.create_task(_watch()))

    Mano.setup_hook = set_up_and_watch  # type: ignore[method-assign]
    return run_the_bot()


def longest_hold(bot: BotProcess, since: float) -> float:
    """The longest time that the event loop was blocked, in wall-clock seconds, waits for a thread or core included."""
    noted = (map(float, line.split()) for line in (bot.folder / _FILE).read_text().splitlines())
    return max((late for began, late in noted if began >= since), default=_WORTH_NOTING)
