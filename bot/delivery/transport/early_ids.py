"""Reads a new message's id from Discord's response, before discord.py returns it.

When a post uses up a rate limit, discord.py sleeps until the limit resets before it returns. During that sleep the post
would be in the channel but not recorded, so a restart would repeat it.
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
    """Returns the client's `http_trace` hook, which sees each response before discord.py does."""

    async def on_body(_session: object, _context: object, body: aiohttp.TraceResponseChunkReceivedParams) -> None:
        if (id := _waiting.get()) and not id.done():
            # An error response has no id.
            with suppress(ValueError, KeyError, TypeError):
                id.set_result(int(json.loads(body.chunk)["id"]))

    trace = aiohttp.TraceConfig()
    trace.on_response_chunk_received.append(on_body)
    return trace


async def report(post: Awaitable[discord.abc.Snowflake], id: asyncio.Future[int]) -> None:
    """Awaits `post`. Sets the future `id` as soon as the new message's id is seen, or fails it. Run this as a task."""
    _waiting.set(id)
    try:
        sent = await post
        if not id.done():
            id.set_result(sent.id)
    except Exception as error:
        if not id.done():
            id.set_exception(error)
