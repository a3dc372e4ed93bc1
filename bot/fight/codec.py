"""Fights, log entries and snapshots as stored text and bytes."""

import zlib

from cachetools import FIFOCache
from pydantic import TypeAdapter

from bot.fight.entries import LogEntries
from bot.fight.state import ENTRIES, Fight, Snapshot

FIGHT = TypeAdapter(Fight)
SNAPSHOT = TypeAdapter(Snapshot)

# Keyed by the stored text itself, so that it cannot go stale, whoever else writes to the database.
_recently_written: FIFOCache[str, Fight] = FIFOCache(maxsize=256)


def dump_fight(fight: Fight, replacing: str = "") -> str:
    """The fight as JSON. `replacing` is its text before this step, which will not be loaded again."""
    text = FIGHT.dump_json(fight, exclude_defaults=True).decode()
    _recently_written.pop(replacing, None)
    _recently_written[text] = fight
    return text


def load_fight(text: str) -> Fight:
    """Reads what `dump_fight` wrote."""
    return _recently_written.get(text) or FIGHT.validate_json(text)


def dump_entries(entries: LogEntries) -> str:
    """One step's log entries as JSON, defaults included."""
    return ENTRIES.dump_json(entries).decode()


def load_entries(text: str) -> LogEntries:
    """Reads what `dump_entries` wrote."""
    return ENTRIES.validate_json(text)


def dump_snapshot(snapshot: Snapshot) -> bytes:
    """The snapshot as compressed JSON."""
    return zlib.compress(SNAPSHOT.dump_json(snapshot, exclude_defaults=True), 1)


def load_snapshot(data: bytes) -> Snapshot:
    """Reads what `dump_snapshot` wrote."""
    return SNAPSHOT.validate_json(zlib.decompress(data))
