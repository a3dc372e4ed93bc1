"""The bot's only clock."""

import discord


def now() -> float:
    """Seconds since 1970, UTC."""
    return discord.utils.utcnow().timestamp()
