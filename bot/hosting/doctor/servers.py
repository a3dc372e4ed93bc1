"""Checks the bot's permissions on each of its servers."""

from collections.abc import AsyncIterator, Mapping
from typing import Any

import discord

from bot.client import invite_link
from bot.hosting.doctor.application import missing_permissions
from bot.hosting.doctor.findings import Finding, Findings

_PAGE = 200


async def check_servers(client: discord.Client, application: int) -> Findings:
    """Checks the permissions that the bot's roles give it. A single channel can still deny them."""
    invite, seen, permitted = invite_link(application), 0, 0
    async for server in _servers(client):
        seen += 1
        if missing := missing_permissions(discord.Permissions(int(server["permissions"]))):
            fault = f"In “{server['name']}” ({server['id']}) the bot lacks {missing}."
            advice = f"Its admin can grant that, or add the bot again with {invite}&guild_id={server['id']}"
            yield Finding("MEND", "servers", f"{fault} {advice}")
        else:
            permitted += 1
    if not seen:
        yield Finding("note", "servers", f"The bot is on no server yet. Invite it with {invite}")
    elif permitted:
        yield Finding("ok", "servers", f"The bot has its permissions on {permitted} of {seen}.")


async def _servers(client: discord.Client) -> AsyncIterator[Mapping[str, Any]]:
    """Yields each server as raw JSON, because discord.py's `fetch_guilds` drops the permissions."""
    after = None
    while True:
        page = await client.http.get_guilds(_PAGE, after=after, with_counts=False)
        for server in page:
            yield server
        if len(page) < _PAGE:
            return
        after = max(int(server["id"]) for server in page)
