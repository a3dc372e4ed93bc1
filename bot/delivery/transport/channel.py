"""Sending, editing and deleting in one channel, by the cheapest way that works."""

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
from bot.render.refusals import NOT_LET_IN

UNKNOWN_CHANNEL, UNKNOWN_MESSAGE, ARCHIVED, TOO_MANY_EDITS = 10003, 10008, 50083, 30046
DISCORD_ERRORS = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)
"""All that a call to Discord may raise when nothing is wrong with the bot."""
TOKEN_LIFE = 14 * 60
_TOO_OLD_TO_EDIT = 3600
_TRY_AGAIN_AFTER_A_REFUSAL = 60
_NOT_THE_MESSAGES_FAULT = (ARCHIVED, TOO_MANY_EDITS, 40060, 40094, 50027, 160005)
"""The others are a second answer to an interaction, too many follow-ups, a dead token and a locked thread."""


def is_refused_for_good(error: Exception) -> bool:
    """Whether Discord will never take the message as it is, as when AutoMod blocks one of its words."""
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
    """Its reply is public, so a follow-up will not seem to answer a message that nobody else can see."""

    @property
    def alive(self) -> bool:
        """Whether it can still be used."""
        return clock.now() < self.expires


class Channel:
    """One channel's messages. It goes through an interaction's token when it has one, and otherwise by id."""

    def __init__(
        self, channel: discord.PartialMessageable, server: int, limiter: RateLimiter, background: Background
    ) -> None:
        self._channel, self.server, self._limiter, self._background = channel, server, limiter, background
        self._posting: asyncio.Task[None] | None = None
        self._refused_at = self._explained_at = -math.inf
        self.latest_token: InteractionToken | None = None
        self._tokens: dict[int, InteractionToken] = {}

    @property
    def channel_id(self) -> int:
        """Discord's id for the channel."""
        return self._channel.id

    def remember_token(self, message: int, token: InteractionToken | None) -> None:
        """Notes the token through which the message can be edited."""
        if token:
            self._tokens[message] = token

    def keep_tokens_for(self, *messages: int | None) -> None:
        """Forgets the tokens of all other messages."""
        self._tokens = {id: token for id, token in self._tokens.items() if id in messages}

    def has_token_for(self, message: int | None) -> bool:
        """Whether the message can be edited through a token."""
        return bool(message and self._token_for(message))

    def _token_for(self, message: int) -> InteractionToken | None:
        token = self._tokens.get(message)
        return token if token and token.alive else None

    @property
    def _live_token(self) -> InteractionToken | None:
        return self.latest_token if self.latest_token and self.latest_token.alive else None

    @property
    def needs_a_token(self) -> bool:
        """Whether Discord has refused a call by id, and taken no post by id since."""
        return self._refused_at > -math.inf

    @property
    def _is_refused(self) -> bool:
        """Whether Discord has just refused a call by id, and there is a token to go on with."""
        return clock.now() < self._refused_at + _TRY_AGAIN_AFTER_A_REFUSAL and self._live_token is not None

    def would_queue_to_edit(self, message: int) -> bool:
        """Whether an edit would wait for the rate limit, while a new follow-up could go at once."""
        return not self._limiter.has_room and not self._token_for(message) and self._live_token is not None

    async def send(self, message: Message, urgency: Urgency, nonce: str) -> int:
        """Posts the message, and returns its id. Discord drops a second post by id with the same `nonce`."""
        if self._posting:
            # Waiting out the channel's limit here, and not inside discord.py, lets a stop call the post off.
            await asyncio.wait([self._posting])
        self._limiter.check_open()
        token = self._live_token
        by_token = token and (token.is_public or self._is_refused or not self._limiter.has_room)
        if by_token and (id := await self._follow_up(message)):
            return id
        try:
            async with self._limiter.spend(Urgency.WINDOW_OR_PING if message.pings else urgency, self.server):
                id = await self._post(self._channel.send(nonce=nonce, **to_discord.for_sending(message)))
        except discord.Forbidden:
            # As in a private thread that the bot has not been added to. An interaction's token needs no permission.
            self._refused_at = clock.now()
            if id := await self._follow_up(message):
                return id
            raise
        self._refused_at = -math.inf
        return id

    async def _post(self, call: Awaitable[discord.abc.Snowflake]) -> int:
        """Returns the new message's id as soon as Discord has given it."""
        id: asyncio.Future[int] = asyncio.get_running_loop().create_future()
        self._posting = self._background.spawn(early_ids.report(call, id))
        self._posting.add_done_callback(self._forget_posting)
        return await id

    def _forget_posting(self, task: asyncio.Task[None]) -> None:
        if self._posting is task:
            self._posting = None

    async def _follow_up(self, message: Message) -> int | None:
        """Posts the message through the latest token, if that works."""
        if (token := self._live_token) is None:
            return None
        try:
            if self._is_refused and clock.now() > self._explained_at + TOKEN_LIFE:
                await token.webhook.send(NOT_LET_IN, ephemeral=True)
                self._explained_at = clock.now()
            id = await self._post(token.webhook.send(wait=True, **to_discord.for_sending(message)))
        except discord.HTTPException as error:
            if error.status < 500 and error.status != 429 and not is_refused_for_good(error):
                self.latest_token = None
            elif self._is_refused:
                # There is no other way in, and there is nothing wrong with the token.
                raise
            return None
        self._tokens[id] = token
        return id

    async def edit(
        self, message: int, parts: Callable[[], dict[str, Any]], urgency: Urgency, *, however_old: bool = False
    ) -> bool:
        """Edits the message. False if it is gone, past editing or refused, so that it has to be posted anew.

        Discord allows only a few edits of messages over an hour old, so those are tried only `however_old`.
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
        if is_old and not however_old:
            return False
        if self._is_refused:
            return False
        try:
            async with self._limiter.spend(urgency, self.server):
                await self._channel.get_partial_message(message).edit(**parts())
        except discord.Forbidden:
            if not self._live_token:
                raise
            self._refused_at = clock.now()
            return False
        except discord.RateLimited:
            # The limit on editing old messages comes as a 429, and must not hold up the new ones.
            if not is_old:
                raise
            return False
        except discord.HTTPException as error:
            if error.code not in (UNKNOWN_MESSAGE, ARCHIVED, TOO_MANY_EDITS) and not is_refused_for_good(error):
                raise
            return False
        return True

    async def delete(self, message: int, token: InteractionToken | None) -> bool:
        """Deletes the message, if it can. False if it is still there, as in a thread that has been archived."""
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
        """Forgets the message's token, and returns it if it is still alive."""
        token = self._token_for(message)
        self._tokens.pop(message, None)
        return token
