"""The crash run's shared state: many fights that are played at once, and the bot processes that serve them."""

import asyncio
import re
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from itertools import cycle, islice
from random import Random

from sqlalchemy import select
from sqlalchemy.exc import SQLAlchemyError

from benchmarks.crash.logs import LoggedProcess
from benchmarks.crash.moves import Move, Players, was_acknowledged
from benchmarks.crash.tables import BY_HAND, Table, fight_at
from benchmarks.crash.verdict import Check, Verdict
from bot.delivery.message_ids import MessageIds
from bot.fight.state import Fight
from bot.store import fights
from bot.store.connection.database import Database
from bot.store.schema import steps
from tests.support.seeding import seed
from tests.support.stand_in.payloads import text_of
from tests.support.stand_in.server import StandIn
from tests.support.stand_in.world import Asked, Channel

_ERROR_ID = re.compile(r"error id: `(\w+)`")
_LONGEST_REST = 600
_IN_FLIGHT = 1
"""The seconds that the bot may take, on a busy machine, to hear that a post has arrived and to note it."""


class Hall:
    def __init__(self, discord: StandIn, bot: LoggedProcess, chance: Random, patience: float) -> None:
        self.discord, self.bot, self.chance = discord, bot, chance
        self.patience = patience
        """How many seconds to wait for the bot before a check fails."""
        self.processes = [bot]
        self.db = Database(bot.url)
        self.tables: list[Channel] = []
        self.players = Players(discord, chance)
        self.moves: list[Move] = []
        self.expected_errors: set[str] = set()
        self.verdict = Verdict()
        self.expect, self.totals = self.verdict.expect, self.verdict.totals
        self.kind_of: dict[int, Table] = {}
        self.cut_off: dict[int, list[MessageIds]] = defaultdict(list)
        """For each channel, what the bot had recorded as sent at each kill that may have interrupted a post."""
        self._last_counted: dict[int, float] = {}

    async def kill(self, *processes: LoggedProcess) -> None:
        """Kills the processes, by default the main one, and records the channels where a post may have been in flight.

        Those are the channels that got a post within the last second, and whose fight is not yet marked as shown.
        """
        lately = time.monotonic() - _IN_FLIGHT
        await asyncio.gather(*(process.kill() for process in processes or [self.bot]))
        async with self.db.read() as conn:
            records = await fights.by_ids(conn, [row.id for row in await fights.pending(conn) if row.behind])
        behind = {record.channel: record for record in records}
        for channel in self.tables:
            if channel.id in behind and channel.last_post > max(lately, self._last_counted.get(channel.id, 0)):
                noted = MessageIds.read(behind[channel.id].message_ids)
                noted.step = noted.step or behind[channel.id].shown + 1
                self.cut_off[channel.id].append(noted)
                self._last_counted[channel.id] = channel.last_post

    def another_process(self, **settings: str) -> LoggedProcess:
        self.processes.append(self.bot.twin(**settings))
        return self.processes[-1]

    async def set_tables(
        self, how_many: int, kinds: Sequence[Table] = (BY_HAND,), *, empty: bool = False, shard: int = 0
    ) -> list[Channel]:
        """Opens fights in one campaign, cycling through the kinds of table."""
        tables = list(islice(cycle(kinds), how_many))
        states = [None if empty else fight_at(table) for table in tables]
        channels = await seed(self.discord, self.bot.url, states, per_server=how_many, shard=shard)
        self.tables += channels
        self.kind_of |= {channel.id: table for channel, table in zip(channels, tables, strict=True)}
        return channels

    async def do(self, channel: Channel, who: int, command: str, /, **options: object) -> Asked:
        return await (await self.discord.slash(channel, who, command, **options)).wait()

    async def record(self, channel: Channel) -> fights.FightRecord:
        async with self.db.read() as conn:
            record = await fights.live_in(conn, channel.id)
        assert record is not None
        return record

    async def steps_by(self, *asked: Asked) -> int:
        async with self.db.read() as conn:
            return len(
                (await conn.execute(select(steps.c.seq).where(steps.c.interaction_id.in_([a.id for a in asked])))).all()
            )

    def errors(self) -> dict[str, str]:
        """The answers that have an error id, by that id."""
        shown = (
            text_of(message) for channel in self.discord.channels.values() for message in channel.messages.values()
        )
        texts = (*shown, *(asked.text for asked in self.discord.asked.values()))
        return {id: text for text in texts for id in _ERROR_ID.findall(text)}

    @contextmanager
    def breaking_storage(self) -> Iterator[None]:
        """Allows answers with an error id inside the block. Anywhere else, one fails the run."""
        earlier = self.errors().keys()
        yield
        self.expected_errors |= self.errors().keys() - earlier

    @asynccontextmanager
    async def playing(self, channels: list[Channel], pause: float) -> AsyncIterator[list[Move]]:
        """Plays at random during the block, and yields the list to which each move is added."""

        async def play(channel: Channel) -> None:
            while not over:
                await asyncio.sleep(self.chance.uniform(0, 2 * pause))
                if self.discord.is_connected():
                    move = await self.players.move(channel, self.kind_of[channel.id], await self._peek(channel))
                    made.append(move)
                    with suppress(TimeoutError):
                        await move.asked.wait(3 * pause)

        over, made = False, list[Move]()
        tasks = [asyncio.create_task(play(channel)) for channel in channels]
        try:
            yield made
        finally:
            over = True
            await asyncio.gather(*tasks)
            self.moves += made

    async def _peek(self, channel: Channel) -> Fight | None:
        """Returns the stored fight half of the time, and otherwise None.

        At this pace, rate limits leave a channel far behind. Players who only read the channel would nearly always be
        refused.
        """
        if self.chance.random() < 0.5:
            with suppress(SQLAlchemyError, OSError):
                return (await self.record(channel)).fight
        return None

    async def until(self, holds: Callable[[], Awaitable[bool]], seconds: float | None = None) -> bool:
        """Waits for the condition and returns whether it came true. The default timeout is `patience`."""
        give_up = time.monotonic() + (seconds or self.patience)
        while not await holds():
            if time.monotonic() > give_up:
                return False
            await asyncio.sleep(0.05)
        return True

    async def plays_on(self, moves: list[Move], how_many: int, seconds: float | None = None) -> bool:
        """Waits until so many of the moves that `playing` makes from now on have been acknowledged."""
        earlier = len(moves)

        async def has_played() -> bool:
            return sum(was_acknowledged(move.asked) for move in moves[earlier:]) >= how_many

        return await self.until(has_played, seconds)

    async def come_to_rest(self, *, tidy_too: bool = False) -> None:
        """Waits until no deadline is left, every step is marked as shown and, if asked, every old message is tidied.

        Autoplay and rate limits can make that slow, so the timeout counts from the bot's latest call.
        """
        began = time.monotonic()
        while True:
            await asyncio.sleep(0.5)
            async with self.db.read() as conn:
                busy = [row for row in await fights.pending(conn) if row.deadline or row.behind or tidy_too]
            give_up = min(max(began, self.discord.last_call) + self.patience, began + _LONGEST_REST)
            if not busy or time.monotonic() > give_up:
                break
        self.expect(not busy, f"deadlines that never fell, or steps never shown: {busy[:5]}", Check.STUCK)
        if not busy:
            await self.discord.settle()
