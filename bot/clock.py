"""The bot's only clock."""

import discord


def now() -> float:
    """Returns the current Unix time in seconds."""
    return discord.utils.utcnow().timestamp()
