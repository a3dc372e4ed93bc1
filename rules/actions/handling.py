"""Moving, evading, posture, and taking weapons in and out of hand."""

import math
from collections.abc import Sequence

from rules.actions.action_type import ActionType, Attempt, standing
from rules.board.movement import Zone, arms_reach
from rules.combat.belongings import taken_from, with_unique_name
from rules.combat.draft import EncounterDraft
from rules.events import Changed, Did
from rules.model.grid import square_name
from rules.model.sheet import MAX_GEAR, Sheet, Slot, Weapon
from rules.model.state import Declaration, Dropped, Encounter, Fighter
from rules.refusals import refuse


def free_slot(sheet: Sheet, weapon: Weapon, wanted: Slot | None = None, *, its_own: bool = False) -> Slot | None:
    """Returns a slot to wield the weapon in, or None. Pass `its_own` if the weapon is already on the sheet.

    A slot that holds a natural weapon counts as free, because a natural weapon is usable without a slot.
    """
    others = [held for held in sheet.held if not (its_own and held.name == weapon.name)]
    if sum(held.hands for held in others) + weapon.hands > 2:
        return None
    taken = {held.slot for held in others} | ({weapon.slot} if its_own else set())
    slots: tuple[Slot, ...] = (wanted,) if wanted else ("main", "second")
    return next((slot for slot in slots if slot not in taken), None)


def take_in_hand(draft: EncounterDraft, fighter: int, weapon: Weapon, slot: Slot, *, its_own: bool = False) -> None:
    """Puts the weapon in the slot, stowing whatever was there. Unless `its_own`, also adds the weapon to the sheet."""
    weapons = draft.e[fighter].sheet.weapons
    for other in weapons:
        if other.slot == slot != "stowed":
            draft.swap_weapon(fighter, other, other.but(slot="stowed"))
    if its_own:
        draft.swap_weapon(fighter, weapon, weapon.but(slot=slot))
    else:
        draft.swap_weapon(fighter, None, with_unique_name(weapon.but(slot=slot), weapons))


def _slot_for(attempt: Attempt) -> Slot:
    sheet, weapon, wanted = attempt.actor.sheet, attempt.weapon, attempt.action.slot
    its_own = attempt.action_type.key == "wield"
    if its_own and weapon.slot != "stowed" and wanted in (None, weapon.slot):
        raise refuse("already-wielded", weapon=weapon.name, slot=weapon.slot)
    if not its_own and len(sheet.weapons) >= MAX_GEAR:
        raise refuse("carries-too-much", fighter=attempt.actor.name, most=MAX_GEAR)
    slot = free_slot(sheet, weapon, wanted, its_own=its_own)
    if slot is None:
        held = " or ".join(other.name for other in sheet.held if other is not weapon)
        raise refuse("no-free-hand", fighter=attempt.actor.name, weapon=weapon.name, held=held)
    return slot


def _has_a_slot(attempt: Attempt) -> None:
    _slot_for(attempt)


def _wield(draft: EncounterDraft, attempt: Attempt, declaration: Declaration) -> None:
    take_in_hand(draft, attempt.actor.id, attempt.weapon, _slot_for(attempt), its_own=True)
    draft.emit(Did(attempt.actor.id, "wield", attempt.weapon.name))


def _stow(draft: EncounterDraft, attempt: Attempt, declaration: Declaration) -> None:
    draft.swap_weapon(attempt.actor.id, attempt.weapon, attempt.weapon.but(slot="stowed"))
    draft.emit(Did(attempt.actor.id, "stow", attempt.weapon.name))


def within_grasp(e: Encounter, fighter: Fighter) -> list[Dropped]:
    """Returns the weapons to pick up: dropped, or held by a fallen enemy. If several share a name, only the nearest."""

    def effort(item: Dropped) -> tuple[float, bool]:
        return math.dist(item.square, fighter.square) if item.square and fighter.square else 0, item.owner != fighter.id

    fallen = (
        other for other in e.fighters.values() if not other.awake and other.out != "fled" and other.side != fighter.side
    )
    held = [Dropped(weapon, other.id, other.square) for other in fallen for weapon in other.sheet.held]
    listed = [*sorted(e.dropped, key=effort), *sorted(held, key=effort)]
    named = dict.fromkeys(item.weapon.name for item in listed)
    return [min((item for item in listed if item.weapon.name == name), key=effort) for name in named]


def _lying(attempt: Attempt) -> Dropped:
    return next(item for item in within_grasp(attempt.e, attempt.actor) if item.weapon.name == attempt.weapon.name)


def _within_arms_reach(attempt: Attempt) -> Zone:
    square = _lying(attempt).square or attempt.actor.square
    assert square is not None
    metres = arms_reach(attempt.actor.sheet)
    name = square_name(square)
    return Zone(f"{attempt.weapon.name} on {name}", square, metres, heading=f"square {name}")


def _pick_up(draft: EncounterDraft, attempt: Attempt, declaration: Declaration) -> None:
    item, dropped = _lying(attempt), list(draft.e.dropped)
    if item in dropped:
        dropped.remove(item)
        draft.set(dropped=tuple(dropped))
        draft.emit(Did(attempt.actor.id, "pick-up", item.weapon.name))
    else:
        draft.swap_weapon(item.owner, item.weapon, None)
        draft.emit(Changed("took-weapon", attempt.actor.id, item.owner, item.weapon.name))
    take_in_hand(draft, attempt.actor.id, taken_from(item.owner, item.weapon), _slot_for(attempt))


def _change_posture(draft: EncounterDraft, attempt: Attempt, declaration: Declaration) -> None:
    draft.change(attempt.actor.id, on_ground=attempt.action_type.key == "lie-down")
    draft.emit(Did(attempt.actor.id, attempt.action_type.key))


def _on_the_ground(attempt: Attempt) -> None:
    if not attempt.actor.on_ground:
        raise refuse("already-standing", fighter=attempt.actor.name)


def _evade(fighter: Fighter, attempt: Attempt) -> Fighter:
    return fighter.but(evading="declared")


def _stowed_first(e: Encounter, fighter: Fighter) -> Sequence[Weapon]:
    return sorted(fighter.sheet.weapons, key=lambda weapon: (weapon.slot != "stowed", weapon.natural))


TYPES = (
    ActionType("move", "move", "move", "move", "quick", "move and do nothing else"),
    ActionType(
        "evade", "evade", "evade", "act", "full-turn",
        "+2 defence until the end of your next turn, or until you attack; standing only",
        on_declare=_evade, needs=(standing,),
    ),
    ActionType(
        "wield", "wield", "wield", "act", "quick", "take a stowed weapon in hand",
        _wield, needs=(_has_a_slot,), among=_stowed_first, lacking="has no weapon to wield", done="wields {weapon}",
    ),
    ActionType(
        "stow", "stow", "stow", "act", "quick", "put a weapon away",
        _stow, among=lambda e, fighter: fighter.sheet.held, lacking="holds no weapon to stow", done="stows {weapon}",
    ),
    ActionType(
        "pick-up", "pick-up", "pick up", "act", "quick", "take a dropped weapon, or a fallen enemy's, in hand",
        _pick_up, needs=(_has_a_slot,), zone=_within_arms_reach, done="picks up {weapon}",
        among=lambda e, fighter: [item.weapon for item in within_grasp(e, fighter)],
        lacking="finds no weapon on the ground",
    ),
    ActionType(
        "lie-down", "lie-down", "lie down", "act", "quick", "-2 in melee, +2 defence against missiles, half moves",
        _change_posture, needs=(standing,), done="lies down",
    ),
    ActionType(
        "stand", "stand", "stand up", "act", "quick", "get back on your feet",
        _change_posture, needs=(_on_the_ground,), done="stands up",
    ),
)  # fmt: skip
