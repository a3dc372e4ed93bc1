"""The application: settings, command line, storage, use cases, and what messages look like."""

from typing import TYPE_CHECKING

from rules.model.dice import Roll

if TYPE_CHECKING:
    from bot.client import Mano

__all__ = ["create_bot"]


def create_bot(
    database_url: str, *, roll: Roll | None = None, shard_count: int = 1, shard_ids: list[int] | None = None
) -> "Mano":
    """The whole bot, not yet connected. `roll` gives one six-sided die; by default the system's generator does."""
    # Imported late, so that a simulation's worker and `mano check` start without loading discord.py.
    from bot.client import Mano

    return Mano(database_url, roll, shard_count, shard_ids)
