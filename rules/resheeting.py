"""Giving a fighter an edited sheet, without giving back what it has spent or suffered."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest

from rules.bout import Bout
from rules.sheet import MAX_GEAR, Sheet, Weapon, check_name, check_sheet
from rules.state import Fighter
from rules.wounds import store_wounded


def resheet(bout: Bout, id: int, sheet: Sheet, name: str | None = None, damage: int | None = None) -> None:
    """Counters stay, and wounds unless `damage` is given. So do shots fired, and weapons lost or picked up."""
    fighter = bout.e[id]
    check_name(name := name or fighter.name)
    weapons = _weapons_after_editing(fighter, check_sheet(sheet))
    still_drawn = weapons == fighter.sheet.weapons
    # A fight begun by release 1.0.0 has no record of what was lost, so its sheet gives that back.
    regained = {weapon.name for weapon in weapons} - {weapon.name for weapon in fighter.sheet.weapons}
    bout.set(dropped=tuple(x for x in bout.e.dropped if x.owner != id or x.weapon.name not in regained))
    store_wounded(
        bout,
        fighter.but(
            name=name,
            damage=fighter.damage if damage is None else max(0, damage),
            sheet=replace(sheet, weapons=weapons),
            brought=None if weapons == sheet.weapons else sheet.weapons,
            drawn=fighter.drawn if still_drawn else None,
        ),
    )


def _weapons_after_editing(fighter: Fighter, sheet: Sheet) -> tuple[Weapon, ...]:
    before = fighter.own_sheet.weapons
    if sheet.weapons == before:
        return fighter.sheet.weapons
    carried = {weapon.name: weapon for weapon in fighter.sheet.weapons}
    # Unless the edit says what goes in which hand, everything stays where the fighter has put it.
    pairs = list(zip(sheet.weapons, _former_names(before, sheet.weapons), strict=True))
    grips = {weapon.name: (weapon.slot, weapon.hands) for weapon in before}
    rearranged = any((w.slot, w.hands) != grips[old] if old else w.slot != "stowed" for w, old in pairs)
    own = []
    for weapon, old_name in pairs:
        if old_name is None:
            own.append(weapon)
        elif old_name in carried:
            old = carried[old_name]
            own.append(weapon.but(fired=min(old.fired, weapon.shots), slot=weapon.slot if rearranged else old.slot))
    named = {weapon.name.casefold() for weapon in (*before, *sheet.weapons)}
    picked_up = [weapon for weapon in carried.values() if weapon.name.casefold() not in named]
    return (*own, *(weapon.but(slot="stowed") if rearranged else weapon for weapon in picked_up))[:MAX_GEAR]


def _former_names(before: tuple[Weapon, ...], after: tuple[Weapon, ...]) -> Iterator[str | None]:
    """For each weapon, what it was called, or None if it is new. One that differs only in name has been renamed."""
    old_names, new_names = {weapon.name for weapon in before}, {weapon.name for weapon in after}
    for new, old in zip_longest(after, before[: len(after)]):
        renamed = old and old.name not in new_names and old.but(name=new.name) == new
        yield new.name if new.name in old_names else old.name if renamed else None


def restore_weapons(bout: Bout, id: int) -> None:
    """The fighter's weapons are as on its sheet again, and those that it left lying are gone."""
    bout.change(id, sheet=bout.e[id].own_sheet, brought=None, drawn=None)
    bout.set(dropped=tuple(item for item in bout.e.dropped if item.owner != id))
