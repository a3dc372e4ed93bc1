"""Fights, log entries and snapshots as stored text and bytes.

Nearly every step stores a snapshot of the encounter as it was, whose JSON the step before has just written. So a
fight's text keeps its encounter on a line of its own, and a snapshot reuses that line. Writing it again instead makes
`/attack` 2% slower in `make bench ARGS=answer`.
"""

import zlib
from typing import Any

from cachetools import FIFOCache
from pydantic import TypeAdapter

from bot.fight.entries import LogEntries
from bot.fight.state import ENTRIES, Fight, Snapshot
from rules import Encounter

FIGHT = TypeAdapter(Fight)
SNAPSHOT = TypeAdapter(Snapshot)
_ENCOUNTER = TypeAdapter(Encounter)

# Keyed by the stored text itself, so that it cannot go stale, whoever else writes to the database.
_recently_written: FIFOCache[str, Fight] = FIFOCache(maxsize=256)


def fight_text(fight: Fight) -> str:
    """The fight as JSON."""
    encounter = _ENCOUNTER.dump_json(fight.encounter, exclude_defaults=True).decode()
    return _completed(f'{{"encounter":{encounter}', FIGHT, fight)


def dump_fight(fight: Fight, replacing: str = "") -> str:
    """As `fight_text`, for a step: it is remembered, in place of the text that it is `replacing`. Not for threads."""
    text = fight_text(fight)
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


def dump_snapshot(snapshot: Snapshot, stored: str = "") -> bytes:
    """The snapshot as compressed JSON. `stored` is the text of a fight with the same encounter, if that is at hand."""
    first_line, has_more, _ = stored.partition("\n")
    if has_more:
        return zlib.compress(_completed(first_line, SNAPSHOT, snapshot).encode(), 1)
    return zlib.compress(SNAPSHOT.dump_json(snapshot, exclude_defaults=True), 1)


def load_snapshot(data: bytes) -> Snapshot:
    """Reads what `dump_snapshot` wrote."""
    return SNAPSHOT.validate_json(snapshot_text(data))


def snapshot_text(data: bytes) -> str:
    """The JSON in what `dump_snapshot` wrote."""
    return zlib.decompress(data).decode()


def _completed(first_line: str, adapter: TypeAdapter[Any], value: Fight | Snapshot) -> str:
    """The value's JSON, given a first line that opens the object and holds its encounter."""
    rest = adapter.dump_json(value, exclude={"encounter"}, exclude_defaults=True).decode()
    return first_line + ("\n}" if rest == "{}" else f"\n,{rest[1:]}")
