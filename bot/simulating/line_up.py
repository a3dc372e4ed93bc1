"""Builds the encounter to simulate from command-line arguments."""

import re
from collections.abc import Callable
from itertools import cycle
from pathlib import Path
from typing import get_args

from bot import content, names
from bot.files import ready_sheets
from bot.files.sheets import sheet_files
from bot.files.sheets.sheet_fields import SheetEntry
from rules import Encounter, Invalid, apply
from rules.commands import Command, Join, SetMap
from rules.model.state import MAX_FIGHTERS
from rules.policy import Level


def line_up(
    sides: list[str],
    sheets: list[SheetEntry],
    arena: str | None,
    read: Callable[[Path], list[SheetEntry]] = lambda path: sheet_files.read_path(path).entries,
) -> Encounter:
    """Returns an unstarted encounter with these sides, each written like `Wolf*3, Ogre`.

    A name refers to one of `sheets`, to a ready-made sheet, or to a file, which adds every sheet in it.
    """
    known = {ready.sheet.name: SheetEntry(ready.sheet) for ready in ready_sheets.everyone()}
    known |= {entry.sheet.name: entry for entry in sheets}
    commands: list[Command] = []
    taken: list[str] = []
    for number, side in enumerate(sides, 1):
        for item in side.split(","):
            name, count = re.fullmatch(r"\s*(.*?)(?:\s*\*\s*([0-9]{1,4}))?\s*", item, re.DOTALL).groups()  # type: ignore[union-attr]
            is_file = name.lower().endswith(sheet_files.SUFFIXES)
            entries = read(Path(name)) if is_file else [names.find(name, known.items(), "sheet")]
            if not 0 < len(entries) * int(count or 1) <= MAX_FIGHTERS - len(taken):
                raise Invalid(f"A count is at least 1, and a fight holds at most {MAX_FIGHTERS} fighters.")
            for entry in entries:
                batch = len(taken)
                for _ in range(int(count or 1)):
                    taken.append(names.unused(entry.sheet.name, taken))
                    commands.append(Join(len(taken), entry.sheet, f"Side {number}", taken[-1], entry.damage, batch))
    if arena:
        commands.append(SetMap(names.find(arena, content.ARENAS.items(), "arena")))
    encounter = Encounter()
    for command in commands:
        encounter, _ = apply(encounter, command, int)
    return encounter


def hard_fighters(encounter: Encounter, tactics: str) -> frozenset[int]:
    """Returns the ids of the fighters that play at `hard`. `tactics` is one level, or one per side: `hard,easy`."""
    sides, levels = list(dict.fromkeys(f.side for f in encounter)), tactics.lower().replace(",", " ").split()
    if len(levels) not in (1, len(sides)) or set(levels) - set(get_args(Level)):
        raise Invalid(f"Tactics are easy or hard. Give one for all, or one for each of the {len(sides)} sides.")
    by_side = dict(zip(sides, cycle(levels)))
    return frozenset(fighter.id for fighter in encounter if by_side[fighter.side] == "hard")
