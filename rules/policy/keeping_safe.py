"""Actions that are not meant to hurt anyone: running for a way out, keeping away, escorting, and holding out."""

import math

from rules.board.exits import ways_out_for
from rules.board.movement import NEARBY, Zone, allowance, reachable, where_is, without_hazards
from rules.combat.counters import price, refill
from rules.flow.declaring import Prepared
from rules.model.grid import SLACK
from rules.model.sheet import Square
from rules.model.state import Action, Encounter, Fighter
from rules.policy.outlook import Outlook
from rules.policy.wayfinding import metres_to_go
from rules.tactics import objectives
from rules.tactics.auto_actions import if_legal

_FAR_ENOUGH = 8
"""A fighter that keeps away from enemies is content at this many metres."""
_SAVED_BY_EVADING = 0.5
"""Roughly the fraction of the coming harm that +2 defence prevents."""


def run(e: Encounter, fighter: Fighter) -> Prepared | None:
    """Returns the next action on the way out of the fight, or None if there is no way or nothing to pay with."""
    if hold := fighter.hold:
        return if_legal(e, fighter, Action(hold.way_out, hold.partner if hold.way_out == "escape" else None))
    if fighter.on_ground:
        return if_legal(e, fighter, Action("stand"))
    fleeing = if_legal(e, fighter, Action("flee"))
    if fleeing or e.grid is None or not fighter.unused:
        return fleeing
    zones = [(Zone("", square, 0), 1.0) for square in sorted(ways_out_for(e, fighter))]
    left, here = metres_to_go(e, fighter, zones) if zones else {}, where_is(fighter)
    nearer = [x for x in reachable(e, fighter, allowance(e, fighter)) if left.get(x, math.inf) < left.get(here, 0)]
    best = min(without_hazards(e, fighter, nearer), key=left.__getitem__, default=None)
    return best and if_legal(e, fighter, Action("move", square=best))


def away_from_enemies(e: Encounter, fighter: Fighter) -> Square | None:
    """Returns a square within one move that is further from the nearest enemy, or None if there is no need or way."""
    if e.grid is None or fighter.hold:
        return None
    threats = [where_is(enemy) for enemy in objectives.enemies(e, fighter) if enemy.temper != "bystander"]
    within = reachable(e, fighter, allowance(e, fighter).at_most(NEARBY))

    def distance(square: Square) -> float:
        return min(_FAR_ENOUGH, *(math.dist(square, threat) for threat in threats), math.inf)

    best = max(without_hazards(e, fighter, within), key=lambda square: (distance(square), -within[square].length))
    must_move = where_is(fighter) not in without_hazards(e, fighter, within)
    return best if must_move or distance(best) > distance(where_is(fighter)) + SLACK else None


def evade_to_hold_out(e: Encounter, fighter: Fighter) -> Prepared | None:
    """Returns evading, if the side only has to survive and attacks would not weaken the enemy enough in time."""
    rounds = objectives.rounds_to_hold_out(e, fighter.side)
    if not rounds or fighter.evading == "declared" or price(fighter, "full-turn") is None:
        return None
    outlook = Outlook(e, fighter)
    if not outlook.enemies or any(other.id != fighter.id for other in objectives.vital_to(e, fighter.side)):
        return None
    saved_by_attacking = rounds * max(outlook.in_a_round(fighter, enemy) for enemy in outlook.enemies)
    return if_legal(e, fighter, Action("evade")) if saved_by_attacking < _SAVED_BY_EVADING else None


def escort(e: Encounter, fighter: Fighter) -> Prepared | None:
    """Returns a move that keeps the fighter by an ally whom the side cannot afford to lose, if one is needed."""
    ally = next((x for x in objectives.vital_to(e, fighter.side) if x.id != fighter.id), None)
    if ally is None or e.grid is None or fighter.hold:
        return None
    here, there = where_is(fighter), where_is(ally)
    # An ally who is running is about to be further on.
    ahead = run(e, refill(ally)) if objectives.must_escape(e, ally) else None
    ahead_at = ahead.route.path[-1] if ahead and ahead.route else there
    within = without_hazards(e, fighter, reachable(e, fighter, allowance(e, fighter).at_most(NEARBY)))
    beside = [x for x in within if e.grid.side_by_side(x, there) and x != ahead_at]
    if ahead is None and objectives.must_escape(e, ally) and (ways := ways_out_for(e, ally)):
        # The ally is hemmed in, so make way.
        way = min(ways, key=lambda square: math.dist(square, there))
        behind = [square for square in beside if math.dist(square, way) >= math.dist(there, way)]
        beside = behind or [x for x in within if x not in ways and not e.grid.side_by_side(x, there)]
    best = min(beside, key=lambda square: (round(math.dist(square, ahead_at), 6), square != here), default=None)
    if best == here:
        return None
    moving = if_legal(e, fighter, Action("move", square=best) if best else Action("move", toward=ally.id))
    return None if moving is None or moving.ends_on_a_hazard else moving
