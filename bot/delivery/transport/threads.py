"""Opens a public thread for a match, and archives it afterwards."""

import asyncio
import logging
from collections import Counter
from contextlib import suppress
from typing import Final
from weakref import WeakValueDictionary

import discord

from bot import durations, limits
from bot.delivery.transport.channel import DISCORD_ERRORS
from bot.delivery.transport.rate_limit import RateLimiter, Urgency
from rules import Refusal

log = logging.getLogger(__name__)
_PUBLIC: Final = 11
"""Discord's number for the type of a public thread."""
_ELSEWHERE = "Try again in a minute, or play in a channel that is free."


class FightThreads:
    """Opens a server's threads one at a time, so that waiting for Discord's limit delays none of its fights."""

    def __init__(self, client: discord.Client, limiter: RateLimiter) -> None:
        self._client, self._limiter = client, limiter
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._waiting: Counter[int] = Counter()

    async def open(self, server: int, channel: int, name: str, member: int, *, by_post: bool) -> int:
        """Opens a thread in the channel, adds the member to it, and returns its id. Hold no lock."""
        if self._waiting[server] >= limits.MAX_THREADS_WAITING:
            raise Refusal(f"Many fights on this server are still waiting for a thread. {_ELSEWHERE}")
        self._waiting[server] += 1
        try:
            async with self._locks.setdefault(server, asyncio.Lock()):
                thread = await self._create(server, channel, name, by_post=by_post)
        finally:
            self._waiting -= Counter([server])
        # This only puts the thread in the member's list of channels. They get a link to it anyway.
        with suppress(*DISCORD_ERRORS):
            async with self._limiter.spend(Urgency.RESULT, server):
                await self._client.http.add_user_to_thread(thread, member)
        return thread

    async def _create(self, server: int, channel: int, name: str, *, by_post: bool) -> int:
        try:
            async with self._limiter.spend(Urgency.RESULT, server):
                # Discord itself archives a thread after this many minutes of silence, if its players walk away.
                thread = await self._client.http.start_thread_without_message(
                    channel, name=name, auto_archive_duration=10080 if by_post else 60, type=_PUBLIC
                )
        except discord.Forbidden:
            raise Refusal(
                "This channel is in use, and the bot lacks Create Public Threads here. "
                "Ask a server admin to allow that, or play in a channel that is free."
            ) from None
        except discord.RateLimited as limited:
            wait = durations.in_whole_minutes(limited.retry_after)
            raise Refusal(
                f"Discord allows no new thread here for {wait}. Try again then, or play in a channel that is free."
            ) from None
        except DISCORD_ERRORS as error:
            log.warning("Could not open a thread in channel %s: %s", channel, error)
            raise Refusal(f"This channel is in use, and Discord would not open a thread. {_ELSEWHERE}") from None
        return int(thread["id"])

    async def archive(self, server: int, thread: int) -> None:
        """Archives a thread that the bot opened. If that fails, Discord archives it later."""
        try:
            async with self._limiter.spend(Urgency.DELETE, server):
                await self._client.http.edit_channel(thread, archived=True)
        except (discord.HTTPException, discord.RateLimited) as error:
            log.info("Could not archive thread %s: %s", thread, error)
