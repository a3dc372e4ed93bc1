"""Per-user quotas, and queues for slow work. A user who asks too often is told when to try again."""

import math
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from cachetools import LRUCache

from bot import clock, durations, limits
from bot.fair_share import FairShare
from rules import Refusal

_MOST_USERS = 10_000


class Quota:
    """Limits how often each user may do something. Their allowance refills steadily, and may go below zero."""

    def __init__(self, rate: limits.Rate) -> None:
        self._rate = rate
        self._full_at: LRUCache[int, float] = LRUCache(_MOST_USERS)

    def require(self, user: int) -> None:
        """Raises `Refusal` if the user has less than one unit left."""
        wait = self._full_at.get(user, 0) - (self._rate.capacity - 1) / self._rate.per_second - clock.now()
        if wait > 0:
            raise Refusal(
                "You have asked for a lot of that lately, and the bot is shared. "
                f"Try again in {durations.describe(math.ceil(wait))}."
            )

    def spend(self, user: int, amount: float = 1) -> None:
        """Subtracts `amount` from what the user has left."""
        self._full_at[user] = max(self._full_at.get(user, 0), clock.now()) + amount / self._rate.per_second


class WorkQueue:
    """Runs a few slow jobs at once, taking servers in rotation. Each user has a quota of seconds for their jobs."""

    def __init__(self, places: int, seconds: limits.Rate) -> None:
        self._share, self.quota = FairShare(places), Quota(seconds)
        self._under_way: Counter[tuple[int, int]] = Counter()

    @asynccontextmanager
    async def place(self, server: int | None, user: int) -> AsyncIterator[None]:
        """Waits for a free slot. Raises `Refusal` if the user is over quota or too many jobs are already waiting."""
        self.quota.require(user)
        # A direct message has no server, so the user's id is used instead.
        who = server or user, user
        on_the_server = sum(n for (place, _), n in self._under_way.items() if place == who[0])
        if self._under_way[who] >= limits.MAX_QUEUED_OF_A_MEMBER or on_the_server >= limits.MAX_QUEUED_OF_A_SERVER:
            raise Refusal(
                "Several slow requests from here are still waiting their turn. "
                "Try again when those have been answered, usually within a minute."
            )
        self._under_way[who] += 1
        try:
            async with self._share.place(who[0]):
                began = time.perf_counter()
                try:
                    yield
                finally:
                    self.quota.spend(user, time.perf_counter() - began)
        finally:
            self._under_way -= Counter([who])
