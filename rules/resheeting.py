"""Giving a fighter an edited sheet, without giving back what it has spent or suffered."""

from dataclasses import replace

from rules.bout import Bout
from rules.sheet import MAX_GEAR, Sheet, Weapon, check_name, check_sheet
from rules.state import Fighter
from rules.wounds import take_over


def resheet(bout: Bout, id: int, sheet: Sheet, name: str | None = None) -> None:
    """Wounds and counters stay. So do shots fired, and weapons lost or picked up."""
    fighter = bout.e[id]
    check_name(name := name or fighter.name)
    weapons = _weapons_after_editing(fighter, check_sheet(sheet))
    still_drawn = weapons == fighter.sheet.weapons
    take_over(
        bout,
        fighter.but(
            name=name,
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
    lost = {weapon.name for weapon in before} - carried.keys()
    own = [
        weapon.but(fired=min(carried[weapon.name].fired, weapon.shots)) if weapon.name in carried else weapon
        for weapon in sheet.weapons
        if weapon.name not in lost
    ]
    named = {weapon.name.casefold() for weapon in (*before, *sheet.weapons)}
    picked_up = [weapon.but(slot="stowed") for weapon in carried.values() if weapon.name.casefold() not in named]
    return (*own, *picked_up)[:MAX_GEAR]


def restore_weapons(bout: Bout, id: int) -> None:
    """The fighter's weapons are as on its sheet again, and those that it left lying are gone."""
    bout.change(id, sheet=bout.e[id].own_sheet, brought=None, drawn=None)
    bout.set(dropped=tuple(item for item in bout.e.dropped if item.owner != id))
