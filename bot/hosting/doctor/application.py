"""Checks the application's settings on Discord's developer portal, and how many logins are left today."""

from collections.abc import Iterator

import discord

from bot.hosting.doctor.findings import Finding, Findings
from bot.hosting.logging_in import wait_before_a_start
from bot.interactions.requests import NEEDED
from bot.settings import HostSettings

_SERVERS_A_SHARD = 2500


def missing_permissions(permissions: discord.Permissions) -> str:
    """Returns the names of the required permissions that `permissions` lacks, separated by commas."""
    missing = (name for flag, name in NEEDED.items() if not getattr(permissions, flag))
    return "" if permissions.administrator else ", ".join(missing)


async def check_intents(application: discord.AppInfo) -> Findings:
    """Reports any privileged intent that is switched on, since the bot needs none."""
    flags = application.flags
    privileged = {
        "Presence": flags.gateway_presence or flags.gateway_presence_limited,
        "Server Members": flags.gateway_guild_members or flags.gateway_guild_members_limited,
        "Message Content": flags.gateway_message_content or flags.gateway_message_content_limited,
    }
    if needless := ", ".join(name for name, is_on in privileged.items() if is_on):
        yield Finding("note", "intents", f"On, but not needed: {needless}. You can switch that off on the Bot page.")
    else:
        yield Finding("ok", "intents", "No privileged intent is on, and none is needed.")


async def check_install(application: discord.AppInfo) -> Findings:
    """Checks that servers can add the bot, and that interactions will reach it."""
    faults = list(_install_faults(application))
    for fault in faults:
        yield Finding("MEND", "install", fault)
    if not faults:
        yield Finding("ok", "install", "Servers can add the bot, and interactions come through the gateway.")
    if application.user_integration_config:
        yield Finding("note", "install", "User Install is on, but offers no command. Untick it under Installation.")


def _install_faults(application: discord.AppInfo) -> Iterator[str]:
    if application.interactions_endpoint_url:
        yield "An Interactions Endpoint URL is set, so no command reaches the bot. Clear it under General Information."
    if application.bot_require_code_grant:
        yield "Requires OAuth2 Code Grant is on, so the invite link fails. Switch it off on the Bot page."
    for_guilds = application.guild_integration_config
    if application.user_integration_config and not for_guilds:
        yield "Guild Install is off, so no server can add the bot. Tick it under Installation."
    elif link := (for_guilds and for_guilds.oauth2_install_params) or application.install_params:
        if "bot" not in link.scopes:
            yield "Discord's own install link lacks the scope bot. Add it under Installation, Default Install Settings."
        if missing := missing_permissions(link.permissions):
            yield f"Discord's own install link lacks {missing}. Add that under Installation, Default Install Settings."


async def check_gateway(client: discord.Client, settings: HostSettings) -> Findings:
    """Checks how many logins are left today, and whether there are enough shards."""
    recommended, _, logins = await client.http.get_bot_gateway()
    left = f"{logins['remaining']} of {logins['total']} are left today."
    count = settings.shard_count
    our_shards = len(settings.shard_ids or range(count))
    if seconds := wait_before_a_start(logins["remaining"], logins["reset_after"], our_shards):
        advice = f"A start would wait {seconds:.0f} s. Look in the log for why the bot keeps restarting."
        yield Finding("MEND", "logins", f"{left} {advice}")
    else:
        yield Finding("ok", "logins", left)
    shards = f"SHARD_COUNT is {count}, and Discord recommends {recommended}."
    if client.application and client.application.approximate_guild_count > count * _SERVERS_A_SHARD:
        yield Finding("MEND", "shards", f"{shards} Raise it: a shard with over {_SERVERS_A_SHARD} servers is refused.")
    elif count < recommended:
        yield Finding("note", "shards", f"{shards} Raise it before a shard has {_SERVERS_A_SHARD} servers.")
    else:
        yield Finding("ok", "shards", shards)
