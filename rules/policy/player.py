"""Decides for an autoplayed fighter. Its temper and the goals come first, and its level decides the rest."""

import math
from collections.abc import Container, Sequence

from rules.actions.grappling import pushed_to
from rules.board.exits import has_a_way_out
from rules.board.ground import is_a_hazard
from rules.board.movement import can_get_at, where_is
from rules.commands import Command, Cover
from rules.flow.declaring import Prepared
from rules.model.state import Action, Encounter, Fighter
from rules.policy import Level, easy, guarding, hard, keeping_safe, teamwork
from rules.policy.easy import Pick
from rules.policy.suggestions import suggest
from rules.tactics import objectives
from rules.tactics.auto_actions import attackers_of, if_legal

_LARGEST_FORMATION = 5


def _is_plain(e: Encounter, fighter: Fighter) -> bool:
    return fighter.temper == "wary" and fighter.gives_up == "never" and not e.goals


def act(e: Encounter, fighter: Fighter, level: Level, pick: Pick) -> Prepared | None:
    """Returns the next action of the fighter's turn, or None to end the turn."""
    if _is_plain(e, fighter):
        return _attack(e, fighter, level, pick)
    if fighter.gives_up == "surrenders" and e.is_beaten(fighter):
        return if_legal(e, fighter, Action("surrender"))
    if _wants_to_leave(e, fighter) and (running := keeping_safe.run(e, fighter)):
        return running
    if fighter.temper == "bystander":
        return _keep_away(e, fighter)
    if fighter.temper == "wary" and (evading := keeping_safe.evade_to_hold_out(e, fighter)):
        return evading
    target = _pack_target(e, fighter) if fighter.temper == "pack" else _prey(e, fighter, level)
    chosen = _attack(e, fighter, level, pick, target) if target else None
    chosen = chosen or _attack(e, fighter, level, pick)
    if ward := guarding.ward_of(e, fighter):
        return guarding.beside(e, fighter, ward, chosen)
    if chosen and fighter.temper == "bold":
        return _as_a_big_blow(chosen)
    if level == "hard" and (ally := _escorted(e, fighter)):
        chosen = guarding.beside(e, fighter, ally, chosen)
    if chosen and _gives_up_its_ground(chosen):
        return if_legal(e, fighter, Action("evade"))
    if chosen is None or chosen.attempt.action_type.key == "evade":
        return keeping_safe.escort(e, fighter) or chosen
    return chosen


def advice(e: Encounter, fighter: Fighter, unknown: Container[int] = ()) -> Prepared | None:
    """Returns an action to offer a player before the attacks, if the goal or the ground calls for one.

    That is running, getting off a hazard, pushing an enemy onto one, evading, or keeping up with an ally. An `unknown`
    enemy is judged as an unhurt copy of the fighter, and never pushed.
    """
    if objectives.must_escape(e, fighter):
        return keeping_safe.run(e, fighter)
    if e.grid and is_a_hazard(e, fighter, fighter.square):
        attack = next(iter(suggest(e, fighter, unknown=unknown).by_target), None)
        if stepping_off := easy.off_the_hazard(e, fighter, attack):
            return stepping_off
    if e.grid and e.grid.has("hazard") and not any(x.id in unknown for x in objectives.enemies(e, fighter)):
        best = hard.act(e, fighter)
        if best and _pushes_onto_a_hazard(best):
            return best
    if not e.goals:
        return None
    guessed = {f.id: f.but(sheet=fighter.sheet, damage=0, stun=0) for f in e if f.id in unknown and f.in_fight}
    if evading := keeping_safe.evade_to_hold_out(e.but(fighters={**e.fighters, **guessed}), fighter):
        return evading
    escorting = keeping_safe.escort(e, fighter) if _escorted(e, fighter) else None
    return None if escorting is None or suggest(e, fighter, unknown=unknown).by_target else escorting


def _pushes_onto_a_hazard(chosen: Prepared) -> bool:
    e, actor, target, _, action_type, _ = chosen.attempt
    if action_type.key != "push" or e.grid is None or not target.in_fight:
        return False
    behind = pushed_to(where_is(target), chosen.route.path[-1] if chosen.route else where_is(actor))
    return behind in e.grid and is_a_hazard(e, target, behind) and all(other.square != behind for other in e)


def answer(e: Encounter, fighter: Fighter, level: Level) -> Prepared | None:
    """Returns the fighter's answer to the open window, or None to pass."""
    answering = hard.answer if level == "hard" else easy.answer
    if _is_plain(e, fighter):
        return answering(e, fighter)
    assert e.exchange is not None
    if _wants_to_leave(e, fighter):
        return None
    if fighter.temper == "bystander":
        dodging = Action("evade", square=keeping_safe.away_from_enemies(e, fighter))
        return if_legal(e, fighter, dodging) if fighter.id in e.exchange.attacked and fighter.evading == "no" else None
    if fighter.temper in ("bold", "pack"):
        return None
    if fighter.evading != "no" and objectives.rounds_to_hold_out(e, fighter.side):
        return None
    ward = guarding.ward_of(e, fighter)
    if ward and (stepping_in := guarding.step_in(e, fighter, ward)):
        return stepping_in
    vital = objectives.vital_to(e, fighter.side) if level == "hard" else []
    wards, chosen = [ward] if ward else [x for x in vital if x.id != fighter.id], answering(e, fighter)
    if not (chosen and wards and 0 < chosen.price.actions == fighter.unused) or _may_win(chosen):
        return chosen
    # Keep one action for whoever may need it, unless they need it now.
    cheaper = answering(e, fighter.but(unused=fighter.unused - 1, used=fighter.used + 1))
    if cheaper:
        return if_legal(e, fighter, cheaper.attempt.action)
    return chosen if _is_in_danger(e, wards) else None


def announcements(e: Encounter, fighter: Fighter, level: Level) -> list[Command]:
    """Returns the cover, plans or letting go that the fighter should announce now, between exchanges."""
    if _is_plain(e, fighter):
        return teamwork.announcements(e, fighter) if level == "hard" else []
    if _wants_to_leave(e, fighter) or fighter.temper == "bystander":
        return []
    if level == "hard" and (letting_go := teamwork.letting_go(e, fighter)):
        return letting_go
    if ward := guarding.ward_of(e, fighter):
        return [] if fighter.covering == ward.id else [Cover(fighter.id, ward.id)]
    if fighter.temper == "pack":
        return _join_the_pack(e, fighter)
    return teamwork.announcements(e, fighter) if level == "hard" and fighter.temper != "bold" else []


def ever_announces(fighter: Fighter, level: Level) -> bool:
    """Returns whether the fighter, at this level, is one that covers or plans."""
    return level == "hard" or fighter.temper in ("pack", "guard")


def _wants_to_leave(e: Encounter, fighter: Fighter) -> bool:
    """Returns whether the fighter means to surrender, or means to flee and has a way out."""
    gives_up = fighter.gives_up != "never" and e.is_beaten(fighter)
    if gives_up and fighter.gives_up == "surrenders":
        return True
    slips_away = fighter.temper == "bystander" and ((e.grid and e.grid.has("exit")) or objectives.is_hunted(e, fighter))
    return bool(gives_up or slips_away or objectives.must_escape(e, fighter)) and has_a_way_out(e, fighter)


def _attack(e: Encounter, fighter: Fighter, level: Level, pick: Pick, target: Fighter | None = None) -> Prepared | None:
    if level == "hard":
        return hard.act(e, fighter, target)
    target = target or easy.target_for(e, fighter, pick)
    return easy.act(e, fighter, target) if target else None


def _prey(e: Encounter, fighter: Fighter, level: Level) -> Fighter | None:
    """Returns the enemy to go for whoever else is near. With time to spare, `hard` weighs it against the others."""
    if level == "hard" and not objectives.is_in_a_hurry(e, fighter.side):
        return None
    return _easiest(e, fighter, objectives.prey_of(e, fighter.side))


def _escorted(e: Encounter, fighter: Fighter) -> Fighter | None:
    """Returns an ally to stay beside: one who does not fight and must not fall, if there is no prey to go after."""
    allies = (other for other in objectives.vital_to(e, fighter.side) if other.id != fighter.id)
    helpless = (other for other in allies if other.temper == "bystander" or objectives.must_escape(e, other))
    return None if objectives.prey_of(e, fighter.side) else next(helpless, None)


def _easiest(e: Encounter, fighter: Fighter, enemies: Sequence[Fighter]) -> Fighter | None:
    """Returns the nearest enemy that the fighter can get at, or with no map the one with the least health left."""
    if e.grid is None:
        return min(enemies, key=_health_left, default=None)
    by_distance = sorted(enemies, key=lambda enemy: math.dist(where_is(fighter), where_is(enemy)))
    return next((enemy for enemy in by_distance if can_get_at(e, fighter, enemy)), None)


def _pack_of(e: Encounter, fighter: Fighter) -> list[Fighter]:
    """Returns the fighter and the others of its kind, in turn order."""
    kind = fighter.side, fighter.sheet.name, "pack"
    return [other for other in e if other.in_fight and (other.side, other.sheet.name, other.temper) == kind]


def _pack_target(e: Encounter, fighter: Fighter) -> Fighter | None:
    """Returns the one enemy that the whole pack goes for. While a plan is under way, that is the plan's target."""
    pack = _pack_of(e, fighter)
    plans = (e.formation.get(member.id, ()) for member in pack)
    planned = (e.fighters.get(action.target or 0) for plan in plans for action in plan)
    if target := next((x for x in planned if x and x.in_fight and x.side != fighter.side), None):
        return target
    return _easiest(e, pack[0], objectives.prey_of(e, fighter.side) or objectives.enemies(e, fighter))


def _join_the_pack(e: Encounter, fighter: Fighter) -> list[Command]:
    """Plans all of the fighter's actions for the next turn of the pack, unless that turn is its own."""
    if fighter.surprised or e.has_plans(fighter) or not fighter.unused:
        return []
    pack = _pack_of(e, fighter)
    to_come = [member for member in pack if member.id not in e.turns_begun] or pack
    # Only those after the leader join in. One who has had its turn would spend the actions of its next one.
    if fighter.id == e.turn or fighter not in to_come[1:_LARGEST_FORMATION] or to_come[0].id == e.turn:
        return []
    target = _pack_target(e, fighter)
    return teamwork.as_the_bots(teamwork.all_out(e, fighter, to_come[0].id, target)) if target else []


def _keep_away(e: Encounter, fighter: Fighter) -> Prepared | None:
    if fighter.hold or fighter.on_ground:
        return keeping_safe.run(e, fighter)
    square = keeping_safe.away_from_enemies(e, fighter) if fighter.unused else None
    return square and if_legal(e, fighter, Action("move", square=square))


def _as_a_big_blow(chosen: Prepared) -> Prepared:
    """Returns a half-power melee attack as a powerful one, unless it would be enough as it is or costs nothing."""
    e, fighter, target, weapon, action_type, action = chosen.attempt
    is_light = action_type.contest == "melee" and action_type.power == "half" and chosen.price.actions
    if not is_light or action_type.strength(weapon) >= _health_left(target):
        return chosen
    return if_legal(e, fighter, action.but(word="powerful")) or chosen


def _gives_up_its_ground(chosen: Prepared) -> bool:
    """Returns whether the action only walks toward enemies whom the side could just as well wait for."""
    e, fighter, _, _, action_type, _ = chosen.attempt
    is_waiting = fighter.temper == "wary" and objectives.rounds_to_hold_out(e, fighter.side)
    is_needed = bool(objectives.vital_to(e, fighter.side)) or is_a_hazard(e, fighter, fighter.square)
    return bool(is_waiting) and action_type.family == "move" and not is_needed


def _may_win(chosen: Prepared) -> bool:
    """Returns whether the action could drop the prey, or is the last that the fighter will get to take."""
    e, fighter, target, weapon, action_type, _ = chosen.attempt
    is_prey = target in objectives.prey_of(e, fighter.side)
    return (is_prey and action_type.strength(weapon) >= _health_left(target)) or objectives.has_had_its_last_turn(
        e, fighter
    )


def _is_in_danger(e: Encounter, wards: Sequence[Fighter]) -> bool:
    """Returns whether one of them faces a blow that could take half of the health that it has left."""
    return any(
        2 * max(weapon.power for weapon in attacker.sheet.at_hand) > _health_left(ward)
        for ward in wards
        for attacker in attackers_of(e, ward.id)
    )


def _health_left(fighter: Fighter) -> int:
    return fighter.sheet.health - fighter.total_damage
