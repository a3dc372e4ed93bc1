"""Logs in to Discord without exceeding its rate limit or its daily limit on logins."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import TypeVar

import aiohttp
import discord

from bot.client import Mano
from bot.errors import HostError, in_one_line

T = TypeVar("T")
log = logging.getLogger(__name__)
TOKEN_REJECTED = "Discord rejected DISCORD_TOKEN. Reset it on the developer portal's Bot page, and copy it."
UNREACHABLE = (aiohttp.ClientError, discord.HTTPException, discord.GatewayNotFound, TimeoutError)
_PLENTY_OF_LOGINS = 100


def wait_before_a_start(logins_left: int, reset_after_ms: int, shards: int) -> float:
    """Returns the seconds to wait, so that a crash loop cannot use up the day's logins and get the token reset.

    A start uses one login per shard. When few are left, the remaining starts are spread evenly over the time until the
    limit resets. If there are too few for one start, the bot waits for the reset.
    """
    if logins_left - shards >= _PLENTY_OF_LOGINS:
        return 0
    return reset_after_ms / 1000 / (logins_left // shards + 1)


async def connect(client: Mano, token: str) -> None:
    """Logs in, and stays connected until the client is closed."""
    try:
        await _retry_if_rate_limited(lambda: _log_in(client, token))
        limits = await _retry_if_rate_limited(client.fetch_session_start_limits)
    except (discord.LoginFailure, ValueError):
        raise HostError(TOKEN_REJECTED) from None
    except UNREACHABLE as error:
        raise HostError(f"Discord could not be reached, or did not let the bot in: {in_one_line(error)}") from None
    if seconds := wait_before_a_start(limits.remaining, limits.reset_after, len(client.app.shards)):
        log.warning("Only %s logins are left today, so the bot waits %.0f s to connect.", limits.remaining, seconds)
        await asyncio.sleep(seconds)
    try:
        await client.connect()
    except discord.ConnectionClosed as error:
        raise HostError(
            f"Discord ended the connection for good (code {error.code}). Check the token and the shards."
        ) from None


async def _log_in(client: Mano, token: str) -> None:
    try:
        await client.login(token)
    except discord.RateLimited:
        # Each login opens a new HTTP session, so close this one. That closes its connector too.
        await client.http.close()
        client.http.connector = discord.utils.MISSING
        raise


async def _retry_if_rate_limited(call: Callable[[], Awaitable[T]]) -> T:
    while True:
        try:
            return await call()
        except discord.RateLimited as limited:
            log.warning("Discord asks for a pause, so the bot goes on logging in after %.0f s.", limited.retry_after)
            await asyncio.sleep(limited.retry_after)
