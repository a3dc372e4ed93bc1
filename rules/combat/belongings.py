"""Tracks weapons by id, so that each is in only one place even after it is renamed, dropped or taken.

A player character's weapons store their ids. An NPC's cannot, because all copies of the NPC share one sheet. So an
NPC's weapon is known by fighter id and weapon name, such as `3:Axe`, and stores that id only once someone takes it.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import count

from rules.combat.draft import EncounterDraft
from rules.events import Changed
from rules.model.sheet import MAX_NAME, Weapon
from rules.model.state import Encounter, Fighter


def weapon_id(weapon: Weapon, carrier: int) -> str:
    """Returns the weapon's id. `carrier` is the fighter who carries it, or who carried it last."""
    return weapon.id or f"{carrier}:{weapon.name}"


def taken_from(carrier: int, weapon: Weapon) -> Weapon:
    """Returns the weapon with its id stored on it, so that the id stays the same under a new carrier."""
    return weapon.but(id=weapon_id(weapon, carrier))


def is_permanent_id(id: str) -> bool:
    """Returns whether the id comes from a character's sheet, and so is still valid outside the fight."""
    return bool(id) and ":" not in id


def picked_up(fighter: Fighter) -> list[Weapon]:
    """Returns the weapons that the fighter carries but did not bring to the fight."""
    own = {weapon_id(weapon, fighter.id) for weapon in fighter.own_sheet.weapons}
    return [weapon for weapon in fighter.sheet.weapons if weapon_id(weapon, fighter.id) not in own]


def with_unique_name(weapon: Weapon, others: Sequence[Weapon]) -> Weapon:
    """Returns the weapon, renamed like "Axe 2" if one of `others` already has its name."""
    taken = {other.name.casefold() for other in others}
    numbered = (weapon.name if n == 1 else f"{weapon.name[: MAX_NAME - 3]} {n}" for n in count(1))
    return weapon.but(name=next(name for name in numbered if name.casefold() not in taken))


def match_edited_weapons(before: Sequence[Weapon], after: Sequence[Weapon]) -> Iterator[Weapon | None]:
    """Yields, for each weapon in `after`, the matching weapon in `before`, or None if the edit added it.

    Weapons are matched by id, then by name, and then by being equal apart from name and slot.
    """
    ids, names = {weapon.id for weapon in after if weapon.id}, {weapon.name.casefold() for weapon in after}
    left = list(before)

    def likeness(old: Weapon, new: Weapon) -> int:
        if old.id in ids or (is_permanent_id(old.id) and new.id):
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
    """Returns the ids of the weapons that are on the ground, carried by others, or picked up by others who left."""
    carried = [(weapon, other.id) for other in e for weapon in other.sheet.weapons]
    carried += [(weapon, other.id) for other in e.absent.values() for weapon in picked_up(other)]
    lying = {weapon_id(item.weapon, item.owner) for item in e.dropped}
    return lying | {weapon_id(weapon, carrier) for weapon, carrier in carried if carrier != fighter}


def reclaim(draft: EncounterDraft, fighter: int, ids: Collection[str]) -> None:
    """Removes these weapons from the ground and from all other fighters, so that `fighter` can be given them."""
    draft.set(dropped=tuple(item for item in draft.e.dropped if weapon_id(item.weapon, item.owner) not in ids))
    for other in (*draft.e, *draft.e.absent.values()):
        taken = [w for w in other.sheet.weapons if weapon_id(w, other.id) in ids and other.id != fighter]
        if not taken:
            continue
        lighter = other.carrying([weapon for weapon in other.sheet.weapons if weapon not in taken])
        if other.id in draft.e.fighters:
            draft.put(lighter)
        else:
            draft.set(absent={**draft.e.absent, other.id: lighter})
        for weapon in taken:
            draft.emit(Changed("took-weapon", fighter, other.id, weapon.name))
