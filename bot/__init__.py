"""The application around the `rules` engine: settings, command line, storage, use cases and message rendering."""

from typing import TYPE_CHECKING

from rules.model.dice import Roll

if TYPE_CHECKING:
    from bot.client import Mano

__all__ = ["create_bot"]


def create_bot(
    database_url: str, *, roll: Roll | None = None, shard_count: int = 1, shard_ids: list[int] | None = None
) -> "Mano":
    """Builds the bot without connecting. `roll` rolls one six-sided die, by default with the OS's generator."""
    # Imported late, so that a simulation's worker and `mano check` start without loading discord.py.
    from bot.client import Mano

    return Mano(database_url, roll, shard_count, shard_ids)
