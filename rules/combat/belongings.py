"""Which weapon is which, so that each is in one place at a time however it is renamed, dropped or taken.

A player character's weapons come with ids. An NPC's have none, since all copies of it share one sheet. They are known
by their fighter and name, such as `3:Axe`, and that is written on the weapon when somebody picks it up.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import count

from rules.combat.draft import EncounterDraft
from rules.events import Changed
from rules.model.sheet import MAX_NAME, Weapon
from rules.model.state import Encounter, Fighter


def weapon_id(weapon: Weapon, carrier: int) -> str:
    """The id of a weapon which that fighter carries, or was the last to carry."""
    return weapon.id or f"{carrier}:{weapon.name}"


def taken_from(carrier: int, weapon: Weapon) -> Weapon:
    """The weapon with its id written on it, so that it keeps that in other hands."""
    return weapon.but(id=weapon_id(weapon, carrier))


def is_lasting(id: str) -> bool:
    """Whether the id is one from a character's sheet, which means something outside the fight too."""
    return bool(id) and ":" not in id


def picked_up(fighter: Fighter) -> list[Weapon]:
    """The weapons that the fighter carries and did not bring."""
    own = {weapon_id(weapon, fighter.id) for weapon in fighter.own_sheet.weapons}
    return [weapon for weapon in fighter.sheet.weapons if weapon_id(weapon, fighter.id) not in own]


def carrying(fighter: Fighter, weapons: Sequence[Weapon]) -> Fighter:
    """The fighter with these weapons in place of those that it carries. A bow stays drawn only if it is among them."""
    return fighter.but(
        sheet=replace(fighter.sheet, weapons=tuple(weapons)),
        brought=fighter.own_sheet.weapons,
        drawn=fighter.drawn if any(weapon.name == fighter.drawn for weapon in weapons) else None,
    )


def under_a_free_name(weapon: Weapon, others: Sequence[Weapon]) -> Weapon:
    """The weapon, with a number after its name if one of the others has that name."""
    taken = {other.name.casefold() for other in others}
    numbered = (weapon.name if n == 1 else f"{weapon.name[: MAX_NAME - 3]} {n}" for n in count(1))
    return weapon.but(name=next(name for name in numbered if name.casefold() not in taken))


def earlier_selves(before: Sequence[Weapon], after: Sequence[Weapon]) -> Iterator[Weapon | None]:
    """For each weapon of an edited sheet: the one that it was before the edit, or None if it is new.

    Without ids to go by, it is the one with the same name, or else one that differs only in name and slot.
    """
    ids, names = {weapon.id for weapon in after if weapon.id}, {weapon.name.casefold() for weapon in after}
    left = list(before)

    def likeness(old: Weapon, new: Weapon) -> int:
        if old.id in ids or (is_lasting(old.id) and new.id):
            return 3 * (old.id == new.id)
        if old.name.casefold() in names:
            return 2 * (old.name.casefold() == new.name.casefold())
        return old.but(name=new.name, slot=new.slot) == new

    for new in after:
        old = max(left, key=lambda old: likeness(old, new), default=None)
        found = old if old and likeness(old, new) else None
        left = [other for other in left if other is not found]
        yield found


def ids_elsewhere(e: Encounter, fighter: int) -> set[str]:
    """The ids of the weapons that lie on the ground, that other fighters carry, or that one has walked off with."""
    carried = [(weapon, other.id) for other in e for weapon in other.sheet.weapons]
    carried += [(weapon, other.id) for other in e.absent.values() for weapon in picked_up(other)]
    lying = {weapon_id(item.weapon, item.owner) for item in e.dropped}
    return lying | {weapon_id(weapon, carrier) for weapon, carrier in carried if carrier != fighter}


def collect(draft: EncounterDraft, fighter: int, ids: Collection[str]) -> None:
    """Takes these weapons off the ground and away from everyone else, for a fighter that is being given them."""
    draft.set(dropped=tuple(item for item in draft.e.dropped if weapon_id(item.weapon, item.owner) not in ids))
    for other in (*draft.e, *draft.e.absent.values()):
        taken = [w for w in other.sheet.weapons if weapon_id(w, other.id) in ids and other.id != fighter]
        if not taken:
            continue
        lighter = carrying(other, [weapon for weapon in other.sheet.weapons if weapon not in taken])
        if other.id in draft.e.fighters:
            draft.put(lighter)
        else:
            draft.set(absent={**draft.e.absent, other.id: lighter})
        for weapon in taken:
            draft.emit(Changed("took-weapon", fighter, other.id, weapon.name))
