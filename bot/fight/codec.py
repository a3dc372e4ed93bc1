"""Fights, log entries and snapshots as stored text and bytes."""

import zlib
from collections import OrderedDict

from pydantic import TypeAdapter

from bot.fight.entries import LogEntries
from bot.fight.state import ENTRIES, Fight, Snapshot
from rules import Encounter

FIGHT = TypeAdapter(Fight)
SNAPSHOT = TypeAdapter(Snapshot)
_ENCOUNTER = TypeAdapter(Encounter)
_REMEMBERED = 256
# Keyed by the stored text itself, so that it cannot go stale, whoever else writes to the database.
_recent: OrderedDict[str, Fight] = OrderedDict()


def dump_fight(fight: Fight, replacing: str = "") -> str:
    """The encounter has the first line to itself, so that a snapshot can be cut from the stored text."""
    encounter = _ENCOUNTER.dump_json(fight.encounter, exclude_defaults=True).decode()
    rest = FIGHT.dump_json(fight, exclude={"encounter"}, exclude_defaults=True).decode()
    text = f'{{"encounter":{encounter}\n,{rest[1:]}'
    _recent.pop(replacing, None)
    _recent[text] = fight
    if len(_recent) > _REMEMBERED:
        _recent.popitem(last=False)
    return text


def load_fight(text: str) -> Fight:
    return _recent.get(text) or FIGHT.validate_json(text)


def dump_entries(entries: LogEntries) -> str:
    return ENTRIES.dump_json(entries).decode()


def load_entries(text: str) -> LogEntries:
    return ENTRIES.validate_json(text)


def dump_snapshot(snapshot: Snapshot, stored: str = "") -> bytes:
    """`stored` is the text of a fight with the same encounter, if that is at hand."""
    encounter, cut, _ = stored.partition("\n")
    rest = SNAPSHOT.dump_json(snapshot, exclude={"encounter"} if cut else None, exclude_defaults=True)
    if cut:
        rest = encounter.encode() + (b"}" if rest == b"{}" else b"," + rest[1:])
    return zlib.compress(rest, 1)


def load_snapshot(data: bytes) -> Snapshot:
    return SNAPSHOT.validate_json(zlib.decompress(data))
