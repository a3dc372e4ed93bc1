"""Taking the sheets of people who have deleted their data out of a fight."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from bot.fight.state import Fight
from rules import Encounter, Fighter, Sheet, Weapon


def without_forgotten_sheets(fight: Fight) -> Fight:
    """One that is still fighting needs its sheet, and keeps it until it leaves or the fight ends."""
    ids = spared(fight)
    return fight.but(encounter=blanked(fight.encounter, ids)) if ids else fight


def spared(fight: Fight) -> set[int]:
    """The forgotten fighters whose sheets the fight can do without."""
    playing = () if fight.ended else fight.encounter.fighters
    return {id for id, seat in fight.seats.items() if seat.forgotten and id not in playing}


def blanked(e: Encounter, ids: Collection[int]) -> Encounter:
    """These fighters keep only what the log shows anyway: a name, health, counters and wounds."""

    def blank(fighters: Mapping[int, Fighter]) -> dict[int, Fighter]:
        return {
            id: f.but(
                sheet=Sheet(f.name, f.sheet.health, f.sheet.speed, f.sheet.slow), brought=None, drawn=None, plans=()
            )
            if id in ids
            else f
            for id, f in fighters.items()
        }

    dropped = tuple(replace(x, weapon=Weapon(x.weapon.name, 0, 0)) if x.owner in ids else x for x in e.dropped)
    after = e.but(fighters=blank(e.fighters), absent=blank(e.absent), dropped=dropped)
    return e if after == e else after
