"""With no map the table judges how far off a target is. This turns its word into a range penalty or a charge."""

import math

from rules.actions.melee import RUN_UP
from rules.board.movement import allowance
from rules.flow.declaring import Prepared
from rules.model.state import Encounter, Fighter
from rules.tactics.auto_actions import if_legal

_MOST_CHARGES = 8


def from_afar(prepared: Prepared, metres: int) -> Prepared | None:
    """The attack on a target that is so far off, or None if it would not get there. In melee it is a charge."""
    e, actor, _, weapon, action_type, action = prepared.attempt
    if action_type.contest == "missile":
        return if_legal(e, actor, action.but(distance=metres))
    run = 0 if prepared.second_weapon else allowance(e, actor).furthest
    if metres > run + weapon.reach + 1:
        return None
    return if_legal(e, actor, action.but(charge=min(run, metres - 1))) if action_type.family == "attack" else prepared


def telling_distances(e: Encounter, fighter: Fighter) -> list[int]:
    """The distances in whole metres at which the fighter's charge grows, or its first missile weapon gets worse."""
    charges = range(RUN_UP + 2, int(allowance(e, fighter).furthest) + 2)
    found = {*charges[: _MOST_CHARGES - 1], *charges[-1:]}
    if missile := next((weapon for weapon in fighter.sheet.at_hand if weapon.kind != "melee"), None):
        found |= {math.ceil(missile.range * tenths / 10) for tenths in range(1, 10)}
    return sorted(found)
