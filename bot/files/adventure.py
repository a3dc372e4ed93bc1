"""Loads the ready-made adventure, a series of scenes.

Each is written like a scene file. But an NPC's `count` may be a list, with a number for each party size from 1 up. And
a sheet may have `lasts_rounds`, which adds as much health as the party takes off it in that many rounds.
"""

import json
from collections.abc import Sequence
from functools import lru_cache
from itertools import cycle, islice
from typing import Any, NamedTuple

from bot import content
from bot.fight.scenes import Scene
from bot.files import ready_sheets, scene_file, scene_format
from bot.files.sheets import sheet_files
from rules import Sheet
from rules.model.sheet import BOUNDS
from rules.model.state import MAX_FIGHTERS
from rules.policy.builds import harm_in_a_round


class Chapter(NamedTuple):
    """A scene of the adventure, before it is fitted to a party size."""

    id: int
    """The id of its `Scene`, which is negative: chapter 2 has the id -2."""
    name: str
    teaches: str
    ending: str
    """The text to read out when the party has won."""
    advice: str
    """What would have helped, if the party has lost."""

    @property
    def place(self) -> str:
        """Where it comes in the adventure, as "2 of 5"."""
        return f"{-self.id} of {len(CHAPTERS)}"


_JSON = json.loads(content.text("adventure.json"))
TITLE: str = _JSON["title"]
CHAPTERS = {-n: Chapter(-n, *(x[key] for key in Chapter._fields[1:])) for n, x in enumerate(_JSON["items"], 1)}
USUAL_PARTY = 4
_LARGEST_LISTED = 6


def after(id: int) -> Chapter | None:
    """Returns the chapter after the scene with this id, or None if that scene is the last or not in the adventure."""
    return CHAPTERS.get(id - 1) if id in CHAPTERS else None


def stand_ins(size: int) -> tuple[Sheet, ...]:
    """Returns a party of ready-made heroes, to fit a scene to when only the party's size is known."""
    return tuple(ready_sheets.HEROES[name].sheet for name in islice(cycle(ready_sheets.FIRST_HEROES), size))


@lru_cache(maxsize=32)
def fitted(id: int, party: tuple[Sheet, ...]) -> Scene:
    """Returns the chapter's scene, fitted to the party."""
    return scene_from(_JSON["items"][-id - 1], party).but(id=id)


def scene_from(chapter: dict[str, Any], party: Sequence[Sheet]) -> Scene:
    """Builds a scene from a chapter's JSON."""
    counts = _counts([npc.get("count", 1) for npc in chapter["npcs"]], len(party))
    npcs = [{"autoplay": "hard"} | npc | {"count": count} for npc, count in zip(chapter["npcs"], counts, strict=True)]
    if len(party) > _LARGEST_LISTED:
        # A crowd is placed last, or it might take every square that a smaller group is to stand on.
        npcs.sort(key=lambda npc: npc["count"])
    sheets = [_with_health_for(party, **fields) for fields in chapter["sheets"]]
    document = {"format": scene_format.FORMAT, "version": scene_format.VERSION, "sheets": sheets, "npcs": npcs}
    document |= {key: chapter[key] for key in ("name", "intro", "notes", "map", "goals", "events") if key in chapter}
    return scene_file.from_document(document).scene


def _counts(rows: list[int | list[int]], size: int) -> list[int]:
    """Returns how many there are of each NPC. For a party larger than the lists are for, their last numbers grow."""
    growing = sum(row[-1] for row in rows if isinstance(row, list))
    room = MAX_FIGHTERS - size - sum(row for row in rows if isinstance(row, int))
    factor = min(max(1, size / _LARGEST_LISTED), room / max(1, growing))
    listed = min(size, _LARGEST_LISTED) - 1
    return [row if isinstance(row, int) else row[listed] and max(1, int(row[listed] * factor)) for row in rows]


def _with_health_for(party: Sequence[Sheet], lasts_rounds: float = 0, **fields: Any) -> dict[str, Any]:
    if not lasts_rounds:
        return fields
    sheet = sheet_files.read_objects([fields]).entries[0].sheet
    more = round(lasts_rounds * sum(harm_in_a_round(hero, sheet) for hero in party))
    return fields | {"health": min(sheet.health + more, BOUNDS["health"][1])}
