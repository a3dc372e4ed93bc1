"""Sends, edits and deletes messages in one channel, through interaction tokens where that spares the rate limit."""

import asyncio
import math
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, NamedTuple

import aiohttp
import discord

from bot import clock
from bot.background import Background
from bot.delivery.transport import early_ids, to_discord
from bot.delivery.transport.rate_limit import RateLimiter, Urgency
from bot.render.message import Message
from bot.render.refusals import CANNOT_POST

UNKNOWN_CHANNEL, UNKNOWN_MESSAGE, ARCHIVED, TOO_MANY_EDITS = 10003, 10008, 50083, 30046
DISCORD_ERRORS = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)
"""The errors that a call to Discord can raise without any bug in the bot."""
TOKEN_LIFE = 14 * 60
_TOO_OLD_TO_EDIT = 3600
_RETRY_AFTER_FORBIDDEN = 60
_NOT_THE_MESSAGES_FAULT = (ARCHIVED, TOO_MANY_EDITS, 40060, 40094, 50027, 160005)
"""Error codes. The last four: interaction already answered, too many follow-ups, invalid token, locked thread."""


def is_permanent_rejection(error: Exception) -> bool:
    """Returns whether Discord will always reject this message, for example because AutoMod blocks a word in it."""
    return (
        isinstance(error, discord.HTTPException)
        and error.status in (400, 413)
        and error.code not in _NOT_THE_MESSAGES_FAULT
    )


class InteractionToken(NamedTuple):
    """An interaction's token. Calls through it do not count against Discord's global limit."""

    webhook: discord.Webhook
    expires: float
    is_public: bool
    """Whether the interaction's reply was public. If not, a follow-up shows as a reply to a message nobody can see."""

    @property
    def alive(self) -> bool:
        """Whether the token has not expired."""
        return clock.now() < self.expires


class Channel:
    """One channel's messages. Calls go through an interaction's token where possible, or else the bot's token."""

    def __init__(
        self, channel: discord.PartialMessageable, server: int, limiter: RateLimiter, background: Background
    ) -> None:
        self._channel, self.server, self._limiter, self._background = channel, server, limiter, background
        self.channel_id = channel.id
        self._posting: asyncio.Task[None] | None = None
        self._forbidden_at = self._explained_at = -math.inf
        self.latest_token: InteractionToken | None = None
        self._tokens: dict[int, InteractionToken] = {}

    def remember_token(self, message: int, token: InteractionToken | None) -> None:
        """Remembers the token that can edit the message."""
        if token:
            self._tokens[message] = token

    def keep_tokens_for(self, *messages: int | None) -> None:
        """Forgets the interaction tokens of all messages except these."""
        self._tokens = {id: token for id, token in self._tokens.items() if id in messages}

    def _token_for(self, message: int) -> InteractionToken | None:
        token = self._tokens.get(message)
        return token if token and token.alive else None

    @property
    def _live_token(self) -> InteractionToken | None:
        return self.latest_token if self.latest_token and self.latest_token.alive else None

    @property
    def needs_a_token(self) -> bool:
        """Whether the bot lacks permission here (it got a 403), and so can only post in reply to interactions."""
        return self._forbidden_at > -math.inf

    @property
    def _was_just_forbidden(self) -> bool:
        return clock.now() < self._forbidden_at + _RETRY_AFTER_FORBIDDEN and self._live_token is not None

    def would_queue_to_edit(self, message: int) -> bool:
        """Returns whether editing the message would wait for the rate limit, but a new one could be posted at once."""
        return not self._limiter.has_room and not self._token_for(message) and self._live_token is not None

    async def send(self, message: Message, urgency: Urgency, nonce: str) -> int:
        """Posts the message and returns its id.

        Discord drops a second post with the same `nonce`, unless it is sent as a follow-up to an interaction.
        """
        if self._posting:
            # Wait for the channel's rate limit here, not inside discord.py, so that a shutdown can cancel the post.
            await asyncio.wait([self._posting])
        self._limiter.check_open()
        token = self._live_token
        by_token = token and (token.is_public or self._was_just_forbidden or not self._limiter.has_room)
        if by_token and (id := await self._follow_up(message)):
            return id
        try:
            async with self._limiter.spend(Urgency.WINDOW_OR_PING if message.pings else urgency, self.server):
                id = await self._post(self._channel.send(nonce=nonce, **to_discord.for_sending(message)))
        except discord.Forbidden:
            # For example, in a private thread that the bot was not added to. A follow-up needs no permission.
            self._forbidden_at = clock.now()
            if id := await self._follow_up(message):
                return id
            raise
        self._forbidden_at = -math.inf
        return id

    async def _post(self, call: Awaitable[discord.abc.Snowflake]) -> int:
        id: asyncio.Future[int] = asyncio.get_running_loop().create_future()
        self._posting = self._background.spawn(early_ids.report(call, id))
        self._posting.add_done_callback(self._forget_posting)
        return await id

    def _forget_posting(self, task: asyncio.Task[None]) -> None:
        if self._posting is task:
            self._posting = None

    async def _follow_up(self, message: Message) -> int | None:
        """Posts the message as a follow-up to the latest interaction. Returns its id, or None if that fails."""
        if (token := self._live_token) is None:
            return None
        try:
            if self._was_just_forbidden and clock.now() > self._explained_at + TOKEN_LIFE:
                await token.webhook.send(CANNOT_POST, ephemeral=True)
                self._explained_at = clock.now()
            id = await self._post(token.webhook.send(wait=True, **to_discord.for_sending(message)))
        except discord.HTTPException as error:
            if error.status < 500 and error.status != 429 and not is_permanent_rejection(error):
                self.latest_token = None
            elif self._was_just_forbidden:
                # The token is still good and is the only way to post, so raise and let the publisher handle the error.
                raise
            return None
        self._tokens[id] = token
        return id

    async def edit(
        self, message: int, parts: Callable[[], dict[str, Any]], urgency: Urgency, *, even_if_old: bool = False
    ) -> bool:
        """Edits the message. Returns False if it is deleted, too old or refused, and so has to be posted again.

        Discord limits edits of messages over an hour old, so without a token those are tried only with `even_if_old`.
        """
        self._limiter.check_open()
        if token := self._token_for(message):
            try:
                await token.webhook.edit_message(message, **parts())
            except discord.HTTPException:
                self._tokens.pop(message, None)
            else:
                return True
        is_old = clock.now() - discord.utils.snowflake_time(message).timestamp() > _TOO_OLD_TO_EDIT
        if (is_old and not even_if_old) or self._was_just_forbidden:
            return False
        try:
            async with self._limiter.spend(urgency, self.server):
                await self._channel.get_partial_message(message).edit(**parts())
        except discord.Forbidden:
            if not self._live_token:
                raise
            self._forbidden_at = clock.now()
            return False
        except discord.RateLimited:
            # The limit on editing old messages also comes as a 429. It must not delay new messages.
            if not is_old:
                raise
            return False
        except discord.HTTPException as error:
            if error.code not in (UNKNOWN_MESSAGE, ARCHIVED, TOO_MANY_EDITS) and not is_permanent_rejection(error):
                raise
            return False
        return True

    async def delete(self, message: int, token: InteractionToken | None) -> bool:
        """Tries to delete the message. Returns False if it is still there, for example in an archived thread."""
        if token:
            with suppress(*DISCORD_ERRORS):
                await token.webhook.delete_message(message)
                return True
        if self.needs_a_token:
            return False
        try:
            async with self._limiter.spend(Urgency.DELETE, self.server):
                await self._channel.get_partial_message(message).delete()
        except DISCORD_ERRORS as error:
            return isinstance(error, discord.NotFound)
        return True

    def forget_token(self, message: int) -> InteractionToken | None:
        """Forgets the message's token, and returns it unless it has expired."""
        token = self._token_for(message)
        self._tokens.pop(message, None)
        return token
