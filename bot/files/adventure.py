"""Loads the ready-made adventure, a series of scenes. Each NPC's `counts` says how many appear for each party size."""

import json
from functools import lru_cache
from typing import Any, NamedTuple

from bot import content
from bot.fight.scenes import Scene
from bot.files import scene_file
from rules.model.state import MAX_FIGHTERS


class Chapter(NamedTuple):
    """A scene of the adventure, before its NPC counts are chosen for a party size."""

    id: int
    """The id of its `Scene`, which is negative: chapter 2 has the id -2."""
    name: str
    teaches: str
    ending: str
    """The text to read out when the party has won."""


_JSON = json.loads(content.text("adventure.json"))
TITLE: str = _JSON["title"]
CHAPTERS = {-n: Chapter(-n, x["name"], x["teaches"], x["ending"]) for n, x in enumerate(_JSON["items"], 1)}
USUAL_PARTY = 4


def after(id: int) -> Chapter | None:
    """Returns the chapter after the scene with this id, or None if that scene is the last or not in the adventure."""
    return CHAPTERS.get(id - 1) if id in CHAPTERS else None


@lru_cache(maxsize=32)
def fitted(id: int, party: int) -> Scene:
    """Returns the chapter's scene, with the NPC counts for a party of `party` fighters."""
    chapter = _JSON["items"][-id - 1]
    return with_counts(id, _counts([npc["counts"] for npc in chapter["npcs"]], party))


def with_counts(id: int, counts: list[int]) -> Scene:
    """Returns the chapter's scene with `counts[i]` copies of its NPC number `i`."""
    chapter: dict[str, Any] = _JSON["items"][-id - 1]
    npcs = [
        {"autoplay": "hard", "count": count} | {key: value for key, value in npc.items() if key != "counts"}
        for npc, count in zip(chapter["npcs"], counts, strict=True)
    ]
    document = {"format": scene_file.FORMAT, "version": scene_file.VERSION, "sheets": _JSON["sheets"], "npcs": npcs}
    document |= {key: chapter[key] for key in ("name", "intro", "notes", "map") if key in chapter}
    return scene_file.from_document(document).scene.but(id=id)


def _counts(table: list[list[int]], party: int) -> list[int]:
    """Returns how many of each NPC to use. `table` has a row per NPC and a column per party size.

    For a party larger than the last column is for, that column's counts are scaled up.
    """
    largest = len(table[0])
    if party <= largest:
        return [counts[party - 1] for counts in table]
    last = [counts[-1] for counts in table]
    factor = min(party / largest, (MAX_FIGHTERS - party) / sum(last))
    return [int(count * factor) for count in last]
