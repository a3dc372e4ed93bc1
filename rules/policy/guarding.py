"""How an autoplayed guard stays by its ward, and when anyone steps in for an ally."""

import math

from rules.actions.stepping_in import STEP_IN, allies_attacked, stepping_in_for
from rules.board.movement import allowance, reachable, where_is, without_hazards
from rules.flow.declaring import Prepared
from rules.flow.options import attacks
from rules.model.state import Action, Encounter, Fighter
from rules.tactics import objectives
from rules.tactics.auto_actions import attackers_of, harm_for_each_action, if_legal

_ENEMIES_TRIED = 3


def ward_of(e: Encounter, fighter: Fighter) -> Fighter | None:
    """Returns whom a guard protects now: its ward, or else an ally that its side cannot afford to lose."""
    if fighter.temper != "guard":
        return None
    candidates = [*filter(None, [e.fighters.get(fighter.ward or 0)]), *objectives.vital_to(e, fighter.side)]
    return next((x for x in candidates if x.in_fight and x.side == fighter.side and x.id != fighter.id), None)


def step_in(e: Encounter, fighter: Fighter, ally: Fighter) -> Prepared | None:
    """Returns stepping in for the ally, if that is legal and an attack on the ally is still unanswered."""
    if ally not in allies_attacked(e, fighter) or len(stepping_in_for(e, ally.id)) >= len(attackers_of(e, ally.id)):
        return None
    return if_legal(e, fighter, Action(STEP_IN.word, ally.id))


def step_in_for_the_goal(e: Encounter, fighter: Fighter) -> Prepared | None:
    """Returns stepping in for an ally whom the side cannot afford to lose, if there is such a blow to take."""
    return next(filter(None, (step_in(e, fighter, ally) for ally in objectives.vital_to(e, fighter.side))), None)


def beside(e: Encounter, guard: Fighter, ward: Fighter, wanted: Prepared | None) -> Prepared | None:
    """Returns the `wanted` action if it leaves the guard beside its ward, or else the best action that does."""
    if e.grid is None or guard.hold:
        return wanted
    here, there = where_is(guard), where_is(ward)
    if wanted and e.grid.side_by_side(wanted.route.path[-1] if wanted.route else here, there):
        return wanted
    within = without_hazards(e, guard, reachable(e, guard, allowance(e, guard)))
    posts = [square for square in within if e.grid.side_by_side(square, there)]
    nearest = sorted(objectives.enemies(e, guard), key=lambda enemy: math.dist(there, where_is(enemy)))
    blows = (
        blow
        for enemy in nearest[:_ENEMIES_TRIED]
        for post in posts
        for blow in attacks(e, guard, enemy, guard.sheet.at_hand, square=None if post == here else post)
        if blow.attempt.action_type.key != "heave" and (post != here or not blow.route)
    )
    best = max(blows, key=harm_for_each_action, default=None)
    if best and harm_for_each_action(best):
        return best
    if here in posts:
        return None
    going = Action("move", square=posts[0]) if posts else Action("move", toward=ward.id)
    # A guard that cannot get to its ward fights where it is.
    return if_legal(e, guard, going) or wanted
