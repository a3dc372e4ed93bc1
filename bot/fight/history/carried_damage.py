"""Keeps a fighter's damage consistent with its character's sheet across leaving, returning, undo and redo.

While a character is out of the fight, a GM, a rest or another fight may change its damage. `Seat.outside` sums those
changes. Snapshots store damage without them, so undo reverts only the damage from this fight.
"""

from bot.fight.draft import Draft
from bot.fight.state import Fight, Snapshot
from rules.commands import SetDamage


def own_damage(fight: Fight) -> dict[int, int]:
    """Returns each player character's damage minus the changes made outside this fight, by fighter id."""
    fighters = fight.encounter.fighters
    seats = {id: seat for id, seat in fight.seats.items() if seat.character or seat.outside}
    now = {id: fighters[id].damage if id in fighters else seat.left_with for id, seat in seats.items()}
    return {id: damage - seats[id].outside for id, damage in now.items() if damage is not None}


def damage_at(fight: Fight, snapshot: Snapshot, id: int) -> int | None:
    """Returns the damage that the character would have if the snapshot were restored.

    Returns None if that is unknown, which happens only with data stored by release 1.0.0.
    """
    seat, fighter = fight.seats[id], snapshot.encounter.fighters.get(id)
    own = snapshot.own_damage.get(id, fighter.damage if fighter else seat.joined_with)
    return None if own is None else max(0, own + seat.outside)


def note_return(draft: Draft, id: int, on_the_sheet: int, last_known: int) -> None:
    """Records how a character's damage changed while out of the fight. `last_known` is its damage on leaving."""
    seat = draft.fight.seats[id]
    left_with = last_known if seat.left_with is None else seat.left_with
    draft.update_seat(id, outside=seat.outside + on_the_sheet - left_with, left_with=None)


def change_from_outside(draft: Draft, id: int, damage: int) -> None:
    """Sets a fighter's damage for a reason outside the fight, so that undo does not revert it."""
    draft.update_seat(id, outside=draft.fight.seats[id].outside + damage - draft.encounter[id].damage)
    draft.apply(SetDamage(id, damage))


def note_departures(draft: Draft, snapshot: Snapshot | None = None) -> None:
    """For each fighter that left in this step, records its damage on its seat. On an undo, pass the `snapshot`."""
    for id, fighter in draft.before.encounter.fighters.items():
        if id not in draft.encounter.fighters and draft.fight.seats[id].left_with is None:
            damage = damage_at(draft.fight, snapshot, id) if snapshot else None
            draft.update_seat(id, left_with=fighter.damage if damage is None else damage, taken_out_by=draft.by)
