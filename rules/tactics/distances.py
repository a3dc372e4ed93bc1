"""Turns a distance that a player states, in a fight with no map, into a range penalty or a charge."""

import math

from rules.actions.melee import RUN_UP
from rules.board.movement import allowance
from rules.flow.declaring import Prepared
from rules.model.state import Encounter, Fighter
from rules.tactics.auto_actions import if_legal

_MOST_CHARGES = 8


def at_distance(prepared: Prepared, metres: int) -> Prepared | None:
    """Returns the attack as made from `metres` away, or None if it cannot reach. A melee attack becomes a charge."""
    e, actor, _, weapon, action_type, action = prepared.attempt
    if action_type.contest == "missile":
        return if_legal(e, actor, action.but(distance=metres))
    run = 0 if prepared.second_weapon else allowance(e, actor).furthest
    if metres > run + weapon.reach + 1:
        return None
    return if_legal(e, actor, action.but(charge=min(run, metres - 1))) if action_type.family == "attack" else prepared


def distance_thresholds(e: Encounter, fighter: Fighter) -> list[int]:
    """Returns the distances, in metres, at which the fighter's bonus for charging or penalty for range changes."""
    charges = range(RUN_UP + 2, int(allowance(e, fighter).furthest) + 2)
    found = {*charges[: _MOST_CHARGES - 1], *charges[-1:]}
    if missile := next((weapon for weapon in fighter.sheet.at_hand if weapon.kind != "melee"), None):
        found |= {math.ceil(missile.range * tenths / 10) for tenths in range(1, 10)}
    return sorted(found)
