"""Applies an edited sheet to a fighter in mid-fight, without undoing what it has spent, lost or suffered."""

from collections.abc import Sequence
from dataclasses import replace

from rules.combat.belongings import match_edited_weapons, picked_up, reclaim, weapon_id, with_unique_name
from rules.combat.draft import EncounterDraft
from rules.combat.wounds import store_wounded
from rules.events import Changed
from rules.model.sheet import MAX_GEAR, Sheet, Weapon, check_name, check_sheet
from rules.model.state import Dropped, Fighter


def apply_sheet(
    draft: EncounterDraft, id: int, sheet: Sheet, name: str | None = None, damage: int | None = None
) -> None:
    """Gives the fighter a new sheet. Keeps its counters, shots fired, lost and picked-up weapons, and wounds.

    `damage`, if given, replaces its damage. A weapon that is new on the sheet is taken from anyone else who has it.
    """
    fighter = draft.e[id]
    check_name(name := name or fighter.name)
    earlier = match_edited_weapons(fighter.own_sheet.weapons, check_sheet(sheet).weapons)
    pairs = [(_with_its_id(new, old, fighter), old) for new, old in zip(sheet.weapons, earlier, strict=True)]
    added = [new for new, old in pairs if old is None]
    # A fight begun by release 1.0.0 has no weapon ids and no record of lost weapons, so match by name as well.
    by_name = (new.but(id="") for new in added if fighter.brought is None)
    reclaim(draft, id, {weapon_id(weapon, id) for weapon in (*added, *by_name)})
    own, rearranged = _own_after_editing(fighter, pairs)
    own_ids = {weapon_id(weapon, id) for weapon in own}
    others = [weapon for weapon in picked_up(fighter) if weapon_id(weapon, id) not in own_ids]
    sheet = replace(sheet, weapons=tuple(new for new, _ in pairs))
    equipped = _equipped(draft, fighter, sheet, own, others, stow_others=rearranged)
    drawn = fighter.drawn if equipped.sheet.weapons == fighter.sheet.weapons else None
    store_wounded(
        draft, equipped.but(name=name, damage=fighter.damage if damage is None else max(0, damage), drawn=drawn)
    )


def _with_its_id(new: Weapon, old: Weapon | None, fighter: Fighter) -> Weapon:
    """Returns the edited weapon `new` with the id of `old`, the same weapon before the edit.

    If the edit added the weapon, it gets an unused id, even if it has the name that another weapon used to have.
    """
    if old:
        id = weapon_id(old, fighter.id)
    else:
        id, taken = weapon_id(new, fighter.id), {weapon_id(weapon, fighter.id) for weapon in fighter.own_sheet.weapons}
        while id in taken:
            id += "+"
    return new if id == weapon_id(new, fighter.id) else new.but(id=id)


def _own_after_editing(fighter: Fighter, pairs: list[tuple[Weapon, Weapon | None]]) -> tuple[list[Weapon], bool]:
    """Returns the edited sheet's weapons that the fighter has not lost, and whether the edit changed slots or hands.

    If the edit changed neither, each weapon stays in the slot where the fighter put it.
    """
    carried = {weapon_id(weapon, fighter.id): weapon for weapon in fighter.sheet.weapons}
    rearranged = any((w.slot, w.hands) != (old.slot, old.hands) if old else w.slot != "stowed" for w, old in pairs)
    own = []
    for weapon, old in pairs:
        if now := carried.get(weapon_id(weapon, fighter.id)):
            own.append(weapon.but(fired=min(now.fired, weapon.shots), slot=weapon.slot if rearranged else now.slot))
        elif old is None:
            own.append(weapon)
    return own, rearranged


def restore_weapons(draft: EncounterDraft, id: int) -> None:
    """Gives the fighter back the weapons on its sheet, even if dropped or taken. Stows any others it picked up."""
    fighter = draft.e[id]
    own = fighter.own_sheet.weapons
    reclaim(draft, id, {weapon_id(weapon, id) for weapon in own})
    draft.put(_equipped(draft, fighter.but(drawn=None), fighter.own_sheet, own, picked_up(fighter), stow_others=True))


def _equipped(
    draft: EncounterDraft,
    fighter: Fighter,
    sheet: Sheet,
    own: Sequence[Weapon],
    others: Sequence[Weapon],
    *,
    stow_others: bool,
) -> Fighter:
    """Returns the fighter with `sheet`, carrying its `own` weapons and the `others` that it picked up.

    Any of `others` that would exceed `MAX_GEAR` fall to the ground.
    """
    weapons = list(own)
    for other in others:
        weapon = other.but(slot="stowed") if stow_others else other
        if len(weapons) < MAX_GEAR:
            weapons.append(with_unique_name(weapon, weapons))
        else:
            draft.set(dropped=(*draft.e.dropped, Dropped(weapon, fighter.id, fighter.square)))
            draft.emit(Changed("dropped-weapon", fighter.id, text=weapon.name, square=fighter.square))
    is_as_brought = not others and tuple(weapons) == sheet.weapons
    return fighter.but(sheet=replace(sheet, weapons=tuple(weapons)), brought=None if is_as_brought else sheet.weapons)
