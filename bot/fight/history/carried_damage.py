"""Keeping a fighter's damage in step with its character's sheet, through leaving, coming back, undo and redo.

While a character is out of the fight, a GM, a rest or another fight may change its damage. Each seat adds those changes
up in `outside`. A snapshot holds the damage without them, so that going back to it takes back only this fight's part.
"""

from bot.fight.draft import Draft
from bot.fight.state import Fight, Snapshot
from rules.commands import SetDamage


def own_damage(fight: Fight) -> dict[int, int]:
    """For each player character's seat: its damage, less what was done outside this fight."""
    fighters = fight.encounter.fighters
    seats = {id: seat for id, seat in fight.seats.items() if seat.character or seat.outside}
    now = {id: fighters[id].damage if id in fighters else seat.left_with for id, seat in seats.items()}
    return {id: damage - seats[id].outside for id, damage in now.items() if damage is not None}


def damage_at(fight: Fight, snapshot: Snapshot, id: int) -> int | None:
    """What the character's damage comes to on going back to the snapshot. None if 1.0.0 kept no record of it."""
    seat, fighter = fight.seats[id], snapshot.encounter.fighters.get(id)
    own = snapshot.own_damage.get(id, fighter.damage if fighter else seat.joined_with)
    return None if own is None else max(0, own + seat.outside)


def note_return(draft: Draft, id: int, on_the_sheet: int, last_known: int) -> None:
    """The character is in the fight again. `last_known` serves if it is not on record what it left with."""
    seat = draft.fight.seats[id]
    left_with = last_known if seat.left_with is None else seat.left_with
    draft.update_seat(id, outside=seat.outside + on_the_sheet - left_with, left_with=None)


def change_from_outside(draft: Draft, id: int, damage: int) -> None:
    """Gives a character that is in the fight new damage, for a reason that is no part of the fight."""
    draft.update_seat(id, outside=draft.fight.seats[id].outside + damage - draft.encounter[id].damage)
    draft.apply(SetDamage(id, damage))


def note_departures(draft: Draft, snapshot: Snapshot | None = None) -> None:
    """Sets the damage that goes on the sheet of each character that has just left, or that the snapshot lacks."""
    for id, fighter in draft.before.encounter.fighters.items():
        if id not in draft.encounter.fighters and draft.fight.seats[id].left_with is None:
            damage = damage_at(draft.fight, snapshot, id) if snapshot else None
            draft.update_seat(id, left_with=fighter.damage if damage is None else damage, taken_out_by=draft.by)
