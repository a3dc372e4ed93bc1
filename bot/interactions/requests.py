"""Builds a `Request` from an interaction: who sent it, where, and what permissions they and the bot have there."""

from functools import lru_cache, partial
from typing import Any

import discord

from bot import names
from bot.core.request import Request
from bot.delivery.transport.channel import DISCORD_ERRORS
from bot.runtime.app import App

NEEDED = {
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "embed_links": "Embed Links",
    "attach_files": "Attach Files",
    "send_messages_in_threads": "Send Messages in Threads",
    "create_public_threads": "Create Public Threads",
}
_FOR_A_NEW_THREAD = "create_public_threads", "send_messages_in_threads"
_IN_ANY_CHANNEL = "view_channel", "embed_links", "attach_files"
_MOST_SEARCH_RESULTS = 100
_LONGEST_MEMBER_NAME = 32


def app_of(interaction: discord.Interaction) -> App:
    """Returns the `App` of the bot that received the interaction."""
    app: App = interaction.client.app  # type: ignore[attr-defined]
    return app


def roles_of(user: discord.User | discord.Member) -> frozenset[int]:
    """Returns the member's role ids from the interaction. `Member.roles` is empty until the server is cached."""
    return frozenset((*user._roles, user.guild.id)) if isinstance(user, discord.Member) else frozenset()


@lru_cache(maxsize=256)
def _missing(permissions: int, *wanted: str) -> tuple[str, ...]:
    has = discord.Permissions(permissions)
    lacking = (name for flag, name in NEEDED.items() if flag in wanted and not getattr(has, flag))
    return () if has.administrator else tuple(lacking)


def _place_for_a_thread(channel: Any) -> int | None:
    """Only a text channel takes a thread with no first message. A match from a private thread must not go public."""
    if isinstance(channel, discord.Thread):
        channel = None if channel.is_private() else channel.parent
    return channel.id if channel and channel.type is discord.ChannelType.text else None


def server_has_role(guild: discord.Guild | None, role: int) -> bool:
    """Whether the role exists. Assumes that it does during an outage, or until the server's roles are cached."""
    return guild is None or guild.unavailable or guild.get_role(role) is not None or len(guild.roles) == 0


def can_view(interaction: discord.Interaction, channel_id: int) -> bool:
    """Whether the sender is known to be able to read the channel.

    Returns False when in doubt: the bot cannot see archived threads, or who has been added to a private thread.
    """
    if channel_id == interaction.channel_id:
        return True
    channel = interaction.guild and interaction.guild.get_channel_or_thread(channel_id)
    place = channel.parent if isinstance(channel, discord.Thread) else channel
    if not place or not isinstance(interaction.user, discord.Member):
        return False
    may = place.permissions_for(interaction.user)
    is_private = isinstance(channel, discord.Thread) and channel.is_private()
    return may.view_channel and (may.manage_threads or not is_private)


async def find_members(guild: discord.Guild | None, who: int | str) -> dict[int, bool] | None:
    """Implements `Request.find_members`. Neither call needs a privileged intent, and no member is cached."""
    if guild is None:
        return None
    try:
        found = await (_with_id(guild, who) if isinstance(who, int) else _with_name(guild, who))
    except (*DISCORD_ERRORS, discord.ConnectionClosed):
        return None
    return {member.id: member.bot for member in found}


async def _with_id(guild: discord.Guild, user: int) -> list[discord.Member]:
    try:
        # Discord answers a number that is too large for an id with an error, and not with "unknown member".
        return [await guild.fetch_member(user)] if 0 < user < 2**63 else []
    except discord.NotFound:
        return []


async def _with_name(guild: discord.Guild, name: str) -> list[discord.Member]:
    if len(name) > _LONGEST_MEMBER_NAME:
        return []
    # discord.py searches only over the gateway, and Discord matches prefixes.
    found = await guild.query_members(name, limit=_MOST_SEARCH_RESULTS, cache=False)
    if len(found) == _MOST_SEARCH_RESULTS:
        # The list was cut short and may lack a namesake, so the name could be anyone's.
        return found
    return [x for x in found if names.key(name) in (names.key(own or "") for own in (x.name, x.nick, x.global_name))]


def request_of(interaction: discord.Interaction, **more: Any) -> Request:
    """Builds the request for the interaction. `more` sets further `Request` fields."""
    thread = interaction.channel if isinstance(interaction.channel, discord.Thread) else None
    may, bot_may = interaction.permissions, interaction.app_permissions.value
    return Request(
        app_of(interaction),
        interaction.id,
        interaction.guild_id,
        interaction.channel_id or 0,
        thread.parent_id if thread else None,
        interaction.user.id,
        roles_of(interaction.user),
        may.manage_guild or may.administrator,
        _missing(bot_may, *_IN_ANY_CHANNEL, "send_messages_in_threads" if thread else "send_messages"),
        interaction.message is not None,
        lambda channel: bool(interaction.guild and interaction.guild.get_channel_or_thread(channel)),
        partial(server_has_role, interaction.guild),
        partial(can_view, interaction),
        thread is not None and thread.owner_id == interaction.user.id,
        find_members=partial(find_members, interaction.guild),
        user_name=interaction.user.display_name,
        in_bots_thread=thread is not None and thread.owner_id == getattr(interaction.client.user, "id", None),
        threads_go_in=_place_for_a_thread(interaction.channel),
        missing_for_a_thread=_missing(bot_may, *_FOR_A_NEW_THREAD),
        **more,
    )


def submitted(data: Any) -> dict[str, str]:
    """Returns the values of a submitted form, by field key."""
    inputs = [inner for outer in data["components"] for inner in outer.get("components") or [outer["component"]]]
    return {item["custom_id"]: item.get("value") or "\n".join(item.get("values") or ()) for item in inputs}
