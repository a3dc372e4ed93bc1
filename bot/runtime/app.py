"""The state that all use cases share. Losing it is safe, because everything important is in the database."""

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
from bot.delivery.transport.threads import FightThreads
from bot.render.message import Message
from bot.runtime.deadlines import Deadlines
from bot.runtime.quotas import Quota, WorkQueue
from bot.runtime.uploads import Uploads
from bot.store.batches import Batches
from bot.store.connection.database import Database
from bot.store.explained import Explained
from rules.model.dice import Roll

_CACHE_SIZE, _UPDATES_KEPT = 5000, 200


class App:
    """The database, the dice and the in-memory state. `on_deadline` is called when a fight's deadline is due."""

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
        self.explained = Explained(db)
        self.menus = OpenMenus(self.background)
        self.deadlines = Deadlines(self.background, partial(on_deadline, self))
        limiter = RateLimiter(len(self.shards) / shard_count)
        self.threads = FightThreads(client, limiter)
        self.publishers = Publishers(
            db,
            self.batches,
            self.background,
            limiter,
            self.threads,
            client,
            self.channel_lock,
            self.deadlines.note_shown,
        )
        self.online_since: dict[int, float] = {}
        """When each shard last connected. An offline shard has no entry."""
        self.started_shards: set[int] = set()
        """The shards that have connected at least once since the process started."""
        self.command_ids: dict[str, int] = {}
        """Discord's id for each slash command, by its full name, such as "encounter new". Empty until it is known."""
        self.seen_interactions: FIFOCache[int, None] = FIFOCache(_CACHE_SIZE)
        """The ids of the latest interactions, since Discord may deliver one twice."""
        self.typing: FIFOCache[tuple[int, int], tuple[int, float]] = FIFOCache(_CACHE_SIZE)
        """By (channel, user): the opening step of the window they are typing an answer to, and when they last typed."""
        self.updates: FIFOCache[int, tuple[int, Message]] = FIFOCache(_UPDATES_KEPT)
        """By message id: the newest content of a message that several people press, and when it was made."""
        self.simulating: dict[int, float] = {}
        """By server: when its running simulation should end."""
        self.long_work = WorkQueue(4, limits.SECONDS_OF_LONG_WORK)
        """Queue for jobs that may take a minute: importing or exporting a campaign, simulations and reviews."""
        self.erasing = WorkQueue(2, limits.SECONDS_OF_LONG_WORK)
        """Queue for deleting a user's data. It is separate, so that their other requests cannot block a deletion."""
        self.reading = WorkQueue(2, limits.SECONDS_OF_READING)
        """Queue for slow reads, such as logs and sheet files. Runs two at once, leaving database connections free."""
        self.challenges, self.spars = Quota(limits.CHALLENGES), Quota(limits.SPARS)
        self.new_threads = Quota(limits.NEW_THREADS)
        self.speech, self.public_questions = Quota(limits.SPEECH), Quota(limits.PUBLIC_QUESTIONS)
        self.uploads = Uploads()
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._ladder_locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def shard_of(self, server: int) -> int:
        """Returns the shard that the server is on."""
        return (server >> 22) % self._shard_count

    def is_serving(self, server: int | None) -> bool:
        """Returns whether the server's shard has started and the bot is not stopping. Direct messages use shard 0."""
        return self.shard_of(server or 0) in self.started_shards and not self.background.closing

    def channel_lock(self, channel: int) -> asyncio.Lock:
        """Returns the lock that is held during each step of the channel's fight."""
        return self._locks.setdefault(channel, asyncio.Lock())

    def server_lock(self, server: int) -> asyncio.Lock:
        """Returns the lock for changing the server's campaigns and sheets. Take it before any channel lock."""
        # The key is negated because an old server's first channel has the same id as the server.
        return self._locks.setdefault(-server, asyncio.Lock())

    def ladder_lock(self, campaign: int) -> asyncio.Lock:
        """Returns the lock that is held while a duel is rated. Take it after the channel's lock."""
        return self._ladder_locks.setdefault(campaign, asyncio.Lock())
