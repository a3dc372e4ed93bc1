"""Fights, log entries and snapshots as stored text and bytes.

Nearly every step stores a snapshot of the encounter as it was, whose JSON the step before has just written. So a
fight's text keeps its encounter on a line of its own, and a snapshot reuses that line. Writing it again instead makes
`/attack` 2% slower in `make bench ARGS=answer`.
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


class _Written(NamedTuple):
    """A fight that has been written, and the JSON of each of its fighters."""

    fight: Fight
    fighters: dict[int, str]


# Keyed by the stored text itself, so that it cannot go stale, whoever else writes to the database.
_recently_written: FIFOCache[str, _Written] = FIFOCache(maxsize=256)


def fight_text(fight: Fight) -> str:
    """The fight as JSON."""
    return _text(_written(fight, None))


def dump_fight(fight: Fight, replacing: str = "") -> str:
    """As `fight_text`, for a step: it is remembered, in place of the text that it is `replacing`. Not for threads."""
    written = _written(fight, _recently_written.pop(replacing, None))
    _recently_written[text := _text(written)] = written
    return text


def load_fight(text: str) -> Fight:
    """Reads what `dump_fight` wrote."""
    written = _recently_written.get(text)
    return written.fight if written else FIGHT.validate_json(text)


def _written(fight: Fight, before: _Written | None) -> _Written:
    """A step changes few fighters, and the rest keep the JSON that they had `before`."""

    def text_of(id: int, fighter: Fighter) -> str:
        if before and before.fight.encounter.fighters.get(id) is fighter:
            return before.fighters[id]
        return f'"{id}":{_FIGHTER.dump_json(fighter, exclude_defaults=True).decode()}'

    return _Written(fight, {id: text_of(id, fighter) for id, fighter in fight.encounter.fighters.items()})


def _text(written: _Written) -> str:
    fight, fighters = written
    rest = _ENCOUNTER.dump_json(fight.encounter, exclude={"fighters"}, exclude_defaults=True).decode()
    members = [f'"fighters":{{{",".join(fighters.values())}}}' if fighters else "", rest[1:-1]]
    return _completed(f'{{"encounter":{{{",".join(filter(None, members))}}}', FIGHT, fight)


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
        return _packed(_completed(first_line, SNAPSHOT, snapshot).encode())
    return _packed(SNAPSHOT.dump_json(snapshot, exclude_defaults=True))


def _packed(text: bytes) -> bytes:
    """A snapshot is a few kilobytes, so setting up zlib's usual tables would take longer than the packing."""
    packer = zlib.compressobj(level=1, wbits=12, memLevel=4)
    return packer.compress(text) + packer.flush()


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
