"""The ready-made adventure. It is written as scenes' files are, but an NPC has `counts`, one for each size of party."""

import json
from functools import lru_cache
from typing import Any, NamedTuple

from bot import content
from bot.fight.scenes import Scene
from bot.files import scene_file
from rules.model.state import MAX_FIGHTERS


class Chapter(NamedTuple):
    """One of its scenes, before it is fitted to a party."""

    id: int
    """As a `Scene`'s: its number with a minus sign."""
    name: str
    teaches: str
    ending: str
    """What is read out when the party has won."""


_WRITTEN = json.loads(content.text("adventure.json"))
TITLE: str = _WRITTEN["title"]
CHAPTERS = {-n: Chapter(-n, x["name"], x["teaches"], x["ending"]) for n, x in enumerate(_WRITTEN["items"], 1)}
USUAL_PARTY = 4


def after(id: int) -> Chapter | None:
    """The chapter that follows the scene with this id, if that is one of the adventure's."""
    return CHAPTERS.get(id - 1) if id in CHAPTERS else None


@lru_cache(maxsize=32)
def fitted(id: int, party: int) -> Scene:
    """The scene for a party of that size."""
    written = _WRITTEN["items"][-id - 1]
    return with_counts(id, _counts([npc["counts"] for npc in written["npcs"]], party))


def with_counts(id: int, counts: list[int]) -> Scene:
    """The scene with so many of each of its NPCs."""
    written: dict[str, Any] = _WRITTEN["items"][-id - 1]
    npcs = [
        {"autoplay": "hard", "count": count} | {key: value for key, value in npc.items() if key != "counts"}
        for npc, count in zip(written["npcs"], counts, strict=True)
    ]
    document = {"format": scene_file.FORMAT, "version": scene_file.VERSION, "sheets": _WRITTEN["sheets"], "npcs": npcs}
    document |= {key: written[key] for key in ("name", "intro", "notes", "map") if key in written}
    return scene_file.from_document(document).scene.but(id=id)


def _counts(table: list[list[int]], party: int) -> list[int]:
    """Past the end of the table its last column grows in proportion, as far as a fight has room."""
    largest = len(table[0])
    if party <= largest:
        return [counts[party - 1] for counts in table]
    last = [counts[-1] for counts in table]
    factor = min(party / largest, (MAX_FIGHTERS - party) / sum(last))
    return [int(count * factor) for count in last]
