"""Learning a new message's id as soon as Discord has answered.

When a post is the last that a rate limit allows, discord.py sleeps until the limit resets, and only then returns. For
those seconds the post would be in the channel and not noted, so that a stop would repeat it.
"""

import asyncio
import json
from collections.abc import Awaitable
from contextlib import suppress
from contextvars import ContextVar

import aiohttp
import discord

_waiting: ContextVar[asyncio.Future[int] | None] = ContextVar("waiting", default=None)


def http_trace() -> aiohttp.TraceConfig:
    """For the client's `http_trace`. It sees each response before discord.py does."""

    async def on_body(_session: object, _context: object, body: aiohttp.TraceResponseChunkReceivedParams) -> None:
        if (id := _waiting.get()) and not id.done():
            # An error has no id.
            with suppress(ValueError, KeyError, TypeError):
                id.set_result(int(json.loads(body.chunk)["id"]))

    trace = aiohttp.TraceConfig()
    trace.on_response_chunk_received.append(on_body)
    return trace


async def report(post: Awaitable[discord.abc.Snowflake], id: asyncio.Future[int]) -> None:
    """Makes the post, in a task of its own. `id` gets the message's id as early as can be, or else the error."""
    _waiting.set(id)
    try:
        sent = await post
        if not id.done():
            id.set_result(sent.id)
    except Exception as error:
        if not id.done():
            id.set_exception(error)
