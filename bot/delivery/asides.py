"""Telling a fight's GM something in private, when the step was not theirs."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

import discord

from bot.delivery import to_discord
from bot.delivery.channel import DISCORD_ERRORS, InteractionToken
from bot.render.message import Message
from bot.render.replies.lurkers import by_direct_message

log = logging.getLogger(__name__)

OpenDirectMessages = Callable[[discord.abc.Snowflake], Awaitable[discord.abc.Messageable]]


class Asides:
    """Writing to the GM in the channel takes an interaction of theirs. Without one, it is a direct message.

    If that fails too, or the bot is killed first, /status and /fights still tell them.
    """

    __slots__ = ("_channel", "_open_direct", "_token", "pending")

    def __init__(self, channel: int, open_direct: OpenDirectMessages) -> None:
        self._channel, self._open_direct = channel, open_direct
        self._token: tuple[int, InteractionToken] | None = None
        self.pending: Message | None = None

    def note_token(self, gm: int, token: InteractionToken) -> None:
        """Keeps the GM's latest token."""
        self._token = gm, token

    async def send(self, gm: int) -> None:
        """Sends what is pending, once."""
        message, self.pending = self.pending, None
        if message is None:
            return
        user, token = self._token or (0, None)
        if token and user == gm and token.alive:
            with suppress(*DISCORD_ERRORS):
                await token.webhook.send(ephemeral=True, **to_discord.for_sending(message))
                return
        try:
            direct = await self._open_direct(discord.Object(gm))
            await direct.send(**to_discord.for_sending(by_direct_message(message, self._channel)))
        except DISCORD_ERRORS as error:
            log.info("Could not write to the GM of the fight in channel %s: %s", self._channel, error)
