"""Taking the sheets of people who have deleted their data out of a fight."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from bot.fight.state import Fight
from rules import Encounter, Fighter, Sheet


def without_forgotten_sheets(fight: Fight) -> Fight:
    """The fight with those sheets blanked. One still fighting keeps it until it leaves or the fight ends."""
    ids = sheets_to_erase(fight)
    if not ids:
        return fight
    encounter = blanked(fight.encounter, ids)
    if fight.ended or fight.match_is_over:
        # Until now somebody might have picked them up.
        encounter = encounter.but(dropped=tuple(item for item in encounter.dropped if item.owner not in ids))
    undo, redo = (
        tuple(replace(point, grant=None) if point.grant and point.grant.fighter in ids else point for point in stack)
        for stack in (fight.undo, fight.redo)
    )
    return fight.but(encounter=encounter, undo=undo, redo=redo)


def sheets_to_erase(fight: Fight) -> set[int]:
    """The forgotten fighters whose sheets the fight can do without."""
    playing = () if fight.ended or fight.match_is_over else fight.encounter.fighters
    return {id for id, seat in fight.seats.items() if seat.forgotten and id not in playing}


def blanked(encounter: Encounter, ids: Collection[int]) -> Encounter:
    """The encounter, in which these fighters keep only what the log shows anyway: name, health, counters and wounds."""

    def blank(fighters: Mapping[int, Fighter]) -> dict[int, Fighter]:
        return {
            id: f.but(
                sheet=Sheet(f.name, f.sheet.health, f.sheet.speed, f.sheet.slow), brought=None, drawn=None, plans=()
            )
            if id in ids
            else f
            for id, f in fighters.items()
        }

    after = encounter.but(fighters=blank(encounter.fighters), absent=blank(encounter.absent))
    return encounter if after == encounter else after
