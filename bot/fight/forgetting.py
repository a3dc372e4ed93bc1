"""Erases from a fight the sheets of users who have deleted their data."""

from collections.abc import Collection
from dataclasses import replace

from bot.fight.state import Fight
from rules import Encounter, Fighter, Sheet


def without_forgotten_sheets(fight: Fight) -> Fight:
    """Blanks the sheets of deleted users. A fighter keeps its sheet until it leaves or the fight ends."""
    ids = sheets_to_erase(fight)
    if not ids:
        return fight
    encounter = with_blank_sheets(fight.encounter, ids)
    if fight.ended or fight.match_is_over:
        # Their dropped weapons are kept until the end, because someone might pick them up.
        encounter = encounter.but(dropped=tuple(item for item in encounter.dropped if item.owner not in ids))
    undo, redo = (
        tuple(replace(point, grant=None) if point.grant and point.grant.fighter in ids else point for point in stack)
        for stack in (fight.undo, fight.redo)
    )
    return fight.but(encounter=encounter, undo=undo, redo=redo)


def sheets_to_erase(fight: Fight) -> set[int]:
    """Returns the ids of deleted users' fighters that are no longer in play: they left, or the fight is over."""
    playing = () if fight.ended or fight.match_is_over else fight.encounter.fighters
    return {id for id, seat in fight.seats.items() if seat.forgotten and id not in playing}


def with_blank_sheets(encounter: Encounter, ids: Collection[int]) -> Encounter:
    """Strips these fighters down to what the log shows anyway: name, health, counters and wounds."""

    def blank(fighter: Fighter) -> Fighter:
        sheet = Sheet(fighter.name, fighter.sheet.health, fighter.sheet.speed, fighter.sheet.slow)
        return fighter.but(sheet=sheet, brought=None, drawn=None, plans=())

    fighters = {id: blank(f) if id in ids else f for id, f in encounter.fighters.items()}
    absent = {id: blank(f) if id in ids else f for id, f in encounter.absent.items()}
    after = encounter.but(fighters=fighters, absent=absent)
    return encounter if after == encounter else after
