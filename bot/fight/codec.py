"""Serializes fights, log entries and snapshots for the database.

A fight's JSON has the encounter alone on its first line, so that the next step can copy that line into its undo
snapshot. Nearly every step stores a snapshot, and serializing the encounter again makes `/attack` 2% slower in `make
bench ARGS=answer`.
"""

import zlib
from typing import Any, NamedTuple

from cachetools import FIFOCache
from pydantic import TypeAdapter

from bot.fight.entries import LogEntries
from bot.fight.state import ENTRIES, Fight, Snapshot
from rules import Encounter, Fighter

FIGHT = TypeAdapter(Fight)
SNAPSHOT = TypeAdapter(Snapshot)
_ENCOUNTER = TypeAdapter(Encounter)
_FIGHTER = TypeAdapter(Fighter)


class _Serialized(NamedTuple):
    fight: Fight
    fighters: dict[int, str]


# Keyed by the stored JSON, so an entry cannot go stale even if another process writes to the database.
_cache: FIFOCache[str, _Serialized] = FIFOCache(maxsize=256)


def fight_text(fight: Fight) -> str:
    """Returns the fight as JSON, without using the cache."""
    return _to_json(_serialize(fight, None))


def dump_fight(fight: Fight, replacing: str = "") -> str:
    """Returns the fight as JSON and caches it, evicting `replacing`, its previous JSON. Not thread-safe."""
    serialized = _serialize(fight, _cache.pop(replacing, None))
    _cache[text := _to_json(serialized)] = serialized
    return text


def load_fight(text: str) -> Fight:
    """Parses a fight's JSON, or returns the cached fight if `dump_fight` wrote it recently."""
    serialized = _cache.get(text)
    return serialized.fight if serialized else FIGHT.validate_json(text)


def _serialize(fight: Fight, before: _Serialized | None) -> _Serialized:
    """Serializes each fighter, reusing the JSON in `before` for unchanged ones, which is most of them."""

    def text_of(id: int, fighter: Fighter) -> str:
        if before and before.fight.encounter.fighters.get(id) is fighter:
            return before.fighters[id]
        return f'"{id}":{_FIGHTER.dump_json(fighter, exclude_defaults=True).decode()}'

    return _Serialized(fight, {id: text_of(id, fighter) for id, fighter in fight.encounter.fighters.items()})


def _to_json(serialized: _Serialized) -> str:
    fight, fighters = serialized
    rest = _ENCOUNTER.dump_json(fight.encounter, exclude={"fighters"}, exclude_defaults=True).decode()
    members = [f'"fighters":{{{",".join(fighters.values())}}}' if fighters else "", rest[1:-1]]
    return _with_first_line(f'{{"encounter":{{{",".join(filter(None, members))}}}', FIGHT, fight)


def dump_entries(entries: LogEntries) -> str:
    """Returns one step's log entries as JSON, defaults included."""
    return ENTRIES.dump_json(entries).decode()


def load_entries(text: str) -> LogEntries:
    """Parses the result of `dump_entries`."""
    return ENTRIES.validate_json(text)


def dump_snapshot(snapshot: Snapshot, stored: str = "") -> bytes:
    """Returns the snapshot as compressed JSON. Copies the encounter from `stored`, the fight's JSON, if given."""
    first_line, has_more, _ = stored.partition("\n")
    if has_more:
        return _compress(_with_first_line(first_line, SNAPSHOT, snapshot).encode())
    return _compress(SNAPSHOT.dump_json(snapshot, exclude_defaults=True))


def _compress(text: bytes) -> bytes:
    """Compresses with small zlib tables: for a few kilobytes, setting up the default ones costs more than the work."""
    packer = zlib.compressobj(level=1, wbits=12, memLevel=4)
    return packer.compress(text) + packer.flush()


def load_snapshot(data: bytes) -> Snapshot:
    """Parses the result of `dump_snapshot`."""
    return SNAPSHOT.validate_json(snapshot_text(data))


def snapshot_text(data: bytes) -> str:
    """Decompresses the result of `dump_snapshot` to JSON."""
    return zlib.decompress(data).decode()


def _with_first_line(first_line: str, adapter: TypeAdapter[Any], value: Fight | Snapshot) -> str:
    """Returns the JSON of `value`, given its first line: the opening brace and the serialized encounter."""
    rest = adapter.dump_json(value, exclude={"encounter"}, exclude_defaults=True).decode()
    return first_line + ("\n}" if rest == "{}" else f"\n,{rest[1:]}")
