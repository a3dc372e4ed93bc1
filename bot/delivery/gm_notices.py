"""Telling a fight's GM something in private, when the step was not theirs."""

import logging
from contextlib import suppress
from typing import NamedTuple

import discord

from bot.delivery.transport import to_discord
from bot.delivery.transport.channel import DISCORD_ERRORS, InteractionToken
from bot.render.lurker_list import by_direct_message
from bot.render.message import Message
from bot.store.campaigns import Campaign

log = logging.getLogger(__name__)


class GmNotice(NamedTuple):
    """A message that only a GM of this campaign may read."""

    message: Message
    campaign: Campaign


class GmNotices:
    """Writing to the GM in the channel takes an interaction of theirs. Without one, it is a direct message.

    If that fails too, or the bot is killed first, /status and /fights still tell them.
    """

    __slots__ = ("_channel", "_client", "_token", "pending")

    def __init__(self, channel: int, client: discord.Client) -> None:
        self._channel, self._client = channel, client
        self._token: tuple[int, InteractionToken] | None = None
        self.pending: GmNotice | None = None

    def note_token(self, gm: int, token: InteractionToken) -> None:
        """Keeps the GM's latest token."""
        self._token = gm, token

    async def send(self, gm: int) -> None:
        """Sends what is pending, once: to whoever runs the fight if they are still a GM, and else to one who is."""
        if self.pending is None:
            return
        (message, campaign), self.pending = self.pending, None
        if not await self._is_still_a_gm(gm, campaign) and not (gm := campaign.stand_in_for(gm)):
            return
        user, token = self._token or (0, None)
        if token and user == gm and token.alive:
            with suppress(*DISCORD_ERRORS):
                await token.webhook.send(ephemeral=True, **to_discord.for_sending(message))
                return
        try:
            direct = await self._client.create_dm(discord.Object(gm))
            await direct.send(**to_discord.for_sending(by_direct_message(message, self._channel)))
        except DISCORD_ERRORS as error:
            log.info("Could not write to the GM of the fight in channel %s: %s", self._channel, error)

    async def _is_still_a_gm(self, user: int, campaign: Campaign) -> bool:
        """Discord does not tell the bot when a member loses a role, so it has to ask."""
        if user in campaign.gms:
            return True
        if guild := self._client.get_guild(campaign.server):
            with suppress(*DISCORD_ERRORS):
                return campaign.has_gm(user, frozenset(role.id for role in (await guild.fetch_member(user)).roles))
        return False
