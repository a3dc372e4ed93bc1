"""What the measures of speed share: a running bot with its fights, someone who plays one, and a result."""

import asyncio
import gc
import math
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks import floor
from bot.fight.state import Fight
from rules.model.grid import square_name
from tests.support.seeding import SPEED, fill_with_history, home, name, player, rival, seed
from tests.support.stand_in.process import BotProcess, run_the_bot
from tests.support.stand_in.server import StandIn, stand_in
from tests.support.stand_in.world import Asked, Channel


class Figure(NamedTuple):
    what: str
    measured: str
    target: str
    met: bool
    is_a_time: bool = False
    """An absolute time varies by machine, so it is printed with its target but never fails the run."""

    @property
    def fails(self) -> bool:
        return not (self.met or self.is_a_time)

    def __str__(self) -> str:
        if self.is_a_time:
            outcome = "met" if self.met else "not met"
            return f"info   {self.what}: {self.measured}; target: {self.target} ({outcome}; times do not decide)"
        return f"{'ok    ' if self.met else 'MISSED'} {self.what}: {self.measured}; target: {self.target}"


def report(figures: Sequence[Figure]) -> int:
    """Prints the figures, and returns the exit status for them."""
    print(*figures, sep="\n", flush=True)
    return 1 if any(figure.fails for figure in figures) else 0


class Attacker:
    """Plays one channel's fight: whoever has the turn attacks its rival."""

    def __init__(self, discord: StandIn, channel: Channel, fight: Fight | None) -> None:
        self._discord, self._channel, self._fight, self._blows = discord, channel, fight, 0

    async def send(self) -> Asked:
        turn, blow = divmod(self._blows, SPEED)
        self._blows += 1
        rounds, position = divmod(turn, len(self._fight.seats) if self._fight else 2)
        options = {"target": name(rival(position + 1))}
        if self._fight and self._fight.encounter.grid:
            # A step with every blow, so that each needs a path and a new picture.
            x, y = home(position + 1, self._fight.encounter.grid.width)
            options["to"] = square_name((x, y + (rounds * SPEED + blow + 1) % 2))
        return await self._discord.slash(self._channel, player(position + 1), "attack", **options)

    async def attack(self) -> float:
        asked = await (await self.send()).wait()
        assert asked.succeeded, asked.text
        return asked.took

    async def attack_and_let_it_finish(self) -> float:
        """Waits for the attack's last call, which takes the tracker off the message before. Any map comes first."""
        self._channel.tracker_left.clear()
        took = await self.attack()
        if self._fight:
            await asyncio.wait_for(self._channel.tracker_left.wait(), 10)
            tracker = self._channel.tracker
            assert tracker and bool(tracker["attachments"]) == bool(self._fight.encounter.grid), tracker
        await asyncio.sleep(0.01)
        return took


class Running(NamedTuple):
    discord: StandIn
    bot: BotProcess
    attackers: list[Attacker]


@asynccontextmanager
async def running(
    states: Sequence[Fight | None],
    history: int = 0,
    *,
    main: Callable[[], int] = run_the_bot,
    route_limits: bool = True,
) -> AsyncIterator[Running]:
    """Starts the bot with these fights, or the floor if there are none.

    The database is on the project's disk, since the temporary folder may be in memory. Turn `route_limits` off to play
    one fight dozens of times a second, which Discord would not allow.
    """
    with TemporaryDirectory(dir=Path.cwd(), prefix=".bench-") as folder:
        async with stand_in() as discord:
            if not route_limits:
                discord.channel_limit = discord.webhook_limit = None
            bot = BotProcess(discord, Path(folder), main if any(states) else floor.main)
            channels = await seed(discord, bot.url, states)
            await fill_with_history(bot.url, history)
            try:
                await bot.start(forked=False)
                # A pause in the stand-in would be counted as the bot's.
                gc.disable()
                yield Running(discord, bot, [Attacker(discord, *pair) for pair in zip(channels, states, strict=True)])
                assert "Traceback" not in bot.log, bot.log[-3000:]
            finally:
                gc.enable()
                await bot.kill()


async def answer_times(sent: Sequence[Asked]) -> list[float]:
    """The milliseconds that each command took: infinite if it was refused, or is still unanswered after 30 s more."""
    with suppress(TimeoutError):
        async with asyncio.timeout(30):
            for asked in sent:
                await asked.filled.wait()
    return [1000 * asked.took if asked.succeeded else math.inf for asked in sent]


def failed_commands(what: str, times: Sequence[float]) -> Figure:
    """Counts the failures among these `answer_times`."""
    failed = times.count(math.inf)
    return Figure(f"{what}: commands refused or unanswered", f"{failed} of {len(times):,}", "none", not failed)


def percentile(times: Sequence[float], percent: int) -> float:
    return sorted(times)[len(times) * percent // 100]
