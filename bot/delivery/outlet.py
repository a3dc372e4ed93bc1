"""Sending, editing and deleting in one channel, by the cheapest way that works."""

from collections.abc import Callable
from typing import Any, NamedTuple

import aiohttp
import discord

from bot import clock
from bot.delivery import wire
from bot.delivery.budget import Budget, Urgency
from bot.render.message import Message

UNKNOWN_CHANNEL, UNKNOWN_MESSAGE, ARCHIVED, TOO_MANY_EDITS = 10003, 10008, 50083, 30046
TROUBLE = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)
"""All that a call to Discord may raise when nothing is wrong with the bot."""
TOKEN_LIFE = 14 * 60
_TOO_OLD_TO_EDIT = 3600


class Hook(NamedTuple):
    """An interaction's token. Calls through it do not count against the budget."""

    webhook: discord.Webhook
    expires: float
    tidy: bool
    """Its reply is public, so a follow-up will not seem to answer a message that nobody else can see."""

    @property
    def alive(self) -> bool:
        return clock.now() < self.expires


class Outlet:
    def __init__(self, channel: discord.PartialMessageable, budget: Budget) -> None:
        self._channel, self._budget = channel, budget
        self.latest: Hook | None = None
        self._hooks: dict[int, Hook] = {}

    @property
    def channel_id(self) -> int:
        return self._channel.id

    def adopt(self, message: int, hook: Hook | None) -> None:
        if hook:
            self._hooks[message] = hook

    def keep_only(self, *messages: int | None) -> None:
        self._hooks = {id: hook for id, hook in self._hooks.items() if id in messages}

    def _hook_for(self, message: int) -> Hook | None:
        hook = self._hooks.get(message)
        return hook if hook and hook.alive else None

    def would_queue_to_edit(self, message: int) -> bool:
        """While a new message could go at once, as a follow-up."""
        return not self._budget.has_room and not self._hook_for(message) and bool(self.latest and self.latest.alive)

    async def send(self, message: Message, urgency: Urgency, nonce: str) -> int:
        hook = self.latest
        if hook and hook.alive and (hook.tidy or not self._budget.has_room):
            try:
                followup = await hook.webhook.send(wait=True, **wire.for_sending(message))
            except discord.HTTPException:
                self.latest = None
            else:
                self._hooks[followup.id] = hook
                return int(followup.id)
        async with self._budget.spend(Urgency.WINDOW_OR_PING if message.pings else urgency):
            return (await self._channel.send(nonce=nonce, **wire.for_sending(message))).id

    async def edit(self, message: int, parts: Callable[[], dict[str, Any]], urgency: Urgency) -> bool:
        """False if the message is gone or past editing, so that it has to be posted anew."""
        if hook := self._hook_for(message):
            try:
                await hook.webhook.edit_message(message, **parts())
            except discord.HTTPException:
                self._hooks.pop(message, None)
            else:
                return True
        if clock.now() - discord.utils.snowflake_time(message).timestamp() > _TOO_OLD_TO_EDIT:
            return False
        try:
            async with self._budget.spend(urgency):
                await self._channel.get_partial_message(message).edit(**parts())
        except discord.HTTPException as error:
            if error.code not in (UNKNOWN_MESSAGE, ARCHIVED, TOO_MANY_EDITS):
                raise
            return False
        return True

    async def delete(self, message: int, hook: Hook | None) -> None:
        """Only tidying: a message that stays behind does no harm, since its buttons know when they are stale."""
        try:
            if hook:
                await hook.webhook.delete_message(message)
            else:
                async with self._budget.spend(Urgency.DELETE):
                    await self._channel.get_partial_message(message).delete()
        except TROUBLE:
            pass

    def release(self, message: int) -> Hook | None:
        hook = self._hook_for(message)
        self._hooks.pop(message, None)
        return hook
