"""Fights, log entries and snapshots as stored text and bytes."""

import zlib
from collections import OrderedDict

from pydantic import TypeAdapter

from bot.fight.entries import Entries
from bot.fight.state import ENTRIES, Fight, Snapshot

FIGHT = TypeAdapter(Fight)
SNAPSHOT = TypeAdapter(Snapshot)
_REMEMBERED = 256
# Keyed by the stored text itself, so that it cannot go stale, whoever else writes to the database.
_recent: OrderedDict[str, Fight] = OrderedDict()


def dump_fight(fight: Fight, replacing: str = "") -> str:
    text = FIGHT.dump_json(fight, exclude_defaults=True).decode()
    _recent.pop(replacing, None)
    _recent[text] = fight
    if len(_recent) > _REMEMBERED:
        _recent.popitem(last=False)
    return text


def load_fight(text: str) -> Fight:
    return _recent.get(text) or FIGHT.validate_json(text)


def dump_entries(entries: Entries) -> str:
    return ENTRIES.dump_json(entries).decode()


def load_entries(text: str) -> Entries:
    return ENTRIES.validate_json(text)


def dump_snapshot(snapshot: Snapshot) -> bytes:
    return zlib.compress(SNAPSHOT.dump_json(snapshot, exclude_defaults=True), 1)


def load_snapshot(data: bytes) -> Snapshot:
    return SNAPSHOT.validate_json(zlib.decompress(data))
