"""Compares the slash commands registered with Discord against the commands of this release."""

from typing import Any

import discord

from bot import create_bot
from bot.client import comparable_commands
from bot.hosting.doctor.findings import Finding, Findings

_USER_INSTALL = 1


async def check_commands(client: discord.Client, application: int) -> Findings:
    """Reports registered commands that are missing, extra or different, or that users can install on their account."""
    ours, theirs = (
        comparable_commands(await _local_commands()),
        comparable_commands(await client.http.get_global_commands(application)),
    )
    if not theirs:
        yield Finding("MEND", "commands", "None is registered yet. `mano run` registers them.")
        return
    for_users = {name for name, command in theirs.items() if _USER_INSTALL in command.get("integration_types", ())}
    faults = {
        "Missing": ours.keys() - theirs.keys(),
        "Not from this release": theirs.keys() - ours.keys(),
        "Different": {name for name in ours.keys() & theirs.keys() if ours[name] != theirs[name]} - for_users,
        "Open to user installs": for_users,
    }
    for fault, names in faults.items():
        if names:
            listed = ", ".join(name if " " in name else f"/{name}" for name in sorted(names))
            yield Finding("MEND", "commands", f"{fault}: {listed}. Restart the process that has shard 0.")
    if not any(faults.values()):
        yield Finding("ok", "commands", f"All {len(ours)} are registered as this release has them.")


async def _local_commands() -> list[dict[str, Any]]:
    # This bot never logs in, so it never opens its database.
    async with create_bot("sqlite:///unused.db") as bot:
        await bot.load_cogs()
        return bot.command_payloads()
