"""What every use case shares. All of it may be lost at any moment: the database has what matters."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from weakref import WeakValueDictionary

import discord
from cachetools import FIFOCache

from bot import limits
from bot.background import Background
from bot.delivery.open_menus import OpenMenus
from bot.delivery.publishers import Publishers
from bot.delivery.transport.rate_limit import RateLimiter
from bot.runtime.deadlines import Deadlines
from bot.runtime.quotas import Quota, WorkQueue
from bot.runtime.uploads import Uploads
from bot.store.batches import Batches
from bot.store.connection.database import Database
from rules.model.dice import Roll

_REMEMBERED = 5000


class App:
    """The database, the dice, and what the process keeps in memory. `on_deadline` is called when one is due."""

    def __init__(
        self,
        db: Database,
        roll: Roll,
        client: discord.Client,
        on_deadline: Callable[["App", int, int], Awaitable[None]],
        shard_count: int,
        shard_ids: list[int] | None,
    ) -> None:
        self.db, self.roll, self._shard_count = db, roll, shard_count
        self.shards = frozenset(range(shard_count) if shard_ids is None else shard_ids)
        self.background = Background()
        self.batches = Batches(db, self.background)
        self.menus = OpenMenus(self.background)
        self.deadlines = Deadlines(self.background, partial(on_deadline, self))
        limiter = RateLimiter(len(self.shards) / shard_count)
        self.publishers = Publishers(
            db, self.batches, self.background, limiter, client, self.channel_lock, self.deadlines.note_shown
        )
        self.online_since: dict[int, float] = {}
        """By shard, when it last connected. One that is offline has no entry."""
        self.started_shards: set[int] = set()
        """Those that have been online since the process began."""
        self.seen_interactions: FIFOCache[int, None] = FIFOCache(_REMEMBERED)
        """The ids of the latest interactions, since Discord may deliver one twice."""
        self.typing: FIFOCache[tuple[int, int], tuple[int, float]] = FIFOCache(_REMEMBERED)
        """By channel and user: the window that a command is being typed for, and when it was last heard of."""
        self.simulating: dict[int, float] = {}
        """By server, when the simulation that it has running should end."""
        self.long_work = WorkQueue(4, limits.SECONDS_OF_LONG_WORK)
        """For what may take a minute: campaign files and simulations."""
        self.erasing = WorkQueue(2, limits.SECONDS_OF_LONG_WORK)
        """For deleting someone's data, which nothing else that they have asked for may stand in the way of."""
        self.reading = WorkQueue(2, limits.SECONDS_OF_READING)
        """For what may take seconds: logs, histories and sheet files. It leaves readers of the database free."""
        self.challenges, self.spars = Quota(limits.CHALLENGES), Quota(limits.SPARS)
        self.uploads = Uploads()
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def shard_of(self, server: int) -> int:
        """The shard that the server is on."""
        return (server >> 22) % self._shard_count

    def is_serving(self, server: int | None) -> bool:
        """False until the server's shard is ready, and once the bot is stopping. Direct messages come on shard 0."""
        return self.shard_of(server or 0) in self.started_shards and not self.background.closing

    def channel_lock(self, channel: int) -> asyncio.Lock:
        """The lock that is held for each step of the channel's fight."""
        return self._locks.setdefault(channel, asyncio.Lock())

    def server_lock(self, server: int) -> asyncio.Lock:
        """The lock for changing the server's campaigns and sheets. It is taken before any channel's."""
        # An old server's first channel has the server's own id.
        return self._locks.setdefault(-server, asyncio.Lock())
