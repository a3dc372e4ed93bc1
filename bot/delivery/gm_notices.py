"""Sends a fight's GM a private notice about a step that someone else took."""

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
    """Sends the GM notices: as an ephemeral reply to a recent interaction of theirs, or else by direct message.

    If both fail, or the bot is killed first, the GM can still find out from /status and /fights.
    """

    __slots__ = ("_channel", "_client", "_token", "pending")

    def __init__(self, channel: int, client: discord.Client) -> None:
        self._channel, self._client = channel, client
        self._token: tuple[int, InteractionToken] | None = None
        self.pending: GmNotice | None = None

    def note_token(self, gm: int, token: InteractionToken) -> None:
        """Remembers the GM's latest interaction token."""
        self._token = gm, token

    async def send(self, gm: int) -> None:
        """Sends the pending notice, with no retry. If user `gm` is no longer a GM, another GM gets it."""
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
        """Fetches the user's roles if needed, because Discord does not tell the bot when a member loses a role."""
        if user in campaign.gms:
            return True
        if guild := self._client.get_guild(campaign.server):
            with suppress(*DISCORD_ERRORS):
                return campaign.has_gm(user, frozenset(role.id for role in (await guild.fetch_member(user)).roles))
        return False
