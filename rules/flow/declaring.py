"""The stages of an action: `look_up` its names, `prepare` (check) it, `declare` (pay for) it, and `carry_out`."""

from collections.abc import Container
from typing import NamedTuple

from rules.actions import ACTION_TYPES, BY_WORD
from rules.actions.action_type import ActionType, Attempt
from rules.actions.manoeuvres import HELPING, action_type_for, check_use
from rules.actions.stepping_in import STEP_IN, allies_attacked, redirected
from rules.board import movement
from rules.board.ground import is_a_hazard
from rules.combat.counters import Price, cannot_pay, pay, price
from rules.combat.draft import EncounterDraft
from rules.combat.modifiers import MAX_CIRCUMSTANCES
from rules.combat.stakes import possible_stakes
from rules.errors import Illegal, Refusal
from rules.events import Changed, Declared, Lost
from rules.flow.targets import further_targets, route_to_all
from rules.model.grid import SLACK, Allowance, Route, square_name
from rules.model.sheet import Weapon
from rules.model.state import Action, Cost, Declaration, Encounter, Fighter, Role
from rules.refusals import refuse

_LOST_ON_ONE_TARGET = ("target-left", "has-fled", "target-down", "fell-short")


class Prepared(NamedTuple):
    """An `Attempt` that passed its checks, with its price and route. Nothing is paid until it is declared."""

    attempt: Attempt
    cost: Cost
    price: Price
    second_weapon: bool
    allowance: Allowance
    route: Route | None

    @property
    def further_targets(self) -> tuple[int, ...]:
        """The ids of a manoeuvre's targets after the first."""
        return further_targets(self.attempt, self.route.path[-1] if self.route else self.attempt.actor.square)

    @property
    def ends_on_a_hazard(self) -> bool:
        """Whether the move before the action would hurt the actor."""
        return self.route is not None and is_a_hazard(self.attempt.e, self.attempt.actor, self.route.path[-1])


def look_up(e: Encounter, actor: Fighter, action: Action) -> Attempt:
    """Finds the action type, weapon and target that the action names. Raises a `Refusal` if they do not match."""
    types = BY_WORD.get(action.word)
    if types is None:
        raise refuse("no-such-action", word=action.word, choices=", ".join(BY_WORD))
    weapon = _weapon(e, actor, types[0], action.weapon)
    for action_type in types:
        if weapon.kind in action_type.kinds:
            break
    else:
        styles = " or ".join(x.word for x in ACTION_TYPES.values() if x.contest and x.kinds == (weapon.kind,))
        raise refuse("no-such-style", weapon=weapon.name, word=action.word, styles=styles)
    if action_type.key == "draw-and-shoot" and actor.drawn == weapon.name:
        # The bow is already drawn, so only the shot is paid for.
        action_type = ACTION_TYPES["loose"]
        action = action.but(word=action_type.word)
    if action_type.family == "manoeuvre" and (manoeuvre := actor.sheet.manoeuvre(weapon.name)):
        action_type = action_type_for(manoeuvre)
        if manoeuvre.helps:
            return Attempt(e, actor, actor if action.target is None else e[action.target], weapon, action_type, action)
    if action_type is STEP_IN:
        ally = e[action.target] if action.target else next(iter(allies_attacked(e, actor)), actor)
        return Attempt(e, actor, ally, weapon, action_type, action.but(target=ally.id))
    if action.target is None:
        if action_type.contest:
            raise refuse("needs-target")
        return Attempt(e, actor, actor, weapon, action_type, action)
    if not action_type.contest and action_type.family != "improvise":
        raise refuse("takes-no-target")
    if action.target == actor.id:
        raise refuse("own-target", fighter=actor.name)
    return Attempt(e, actor, e[action.target], weapon, action_type, action)


def _weapon(e: Encounter, actor: Fighter, action_type: ActionType, name: str | None) -> Weapon:
    if action_type.among is None:
        return actor.sheet.unarmed
    choices = action_type.among(e, actor)
    for weapon in choices:
        if name is None or weapon.name == name:
            return weapon
    if action_type.family == "manoeuvre" and choices:
        known = ", ".join(weapon.name for weapon in choices)
        raise refuse("no-such-manoeuvre", fighter=actor.name, manoeuvre=name, choices=known)
    if any(weapon.name == name and weapon not in actor.sheet.at_hand for weapon in actor.sheet.weapons):
        raise refuse("weapon-stowed", weapon=name)
    if not choices:
        raise refuse("no-weapon-for-it", fighter=actor.name, lacking=action_type.lacking)
    others = ", ".join(weapon.name for weapon in choices)
    raise refuse("weapon-not-at-hand", fighter=actor.name, weapon=name, choices=others)


def prepare(e: Encounter, actor: Fighter, action: Action, hidden: Container[int] = ()) -> Prepared:
    """Checks and prices the action. Does not check whose turn it is, or anything about a `hidden` target's stats."""
    actor.require_in_fight()
    return prepare_attempt(look_up(e, actor, action), hidden)


def prepare_attempt(attempt: Attempt, hidden: Container[int] = ()) -> Prepared:
    """Like `prepare`, for an action that has been looked up already."""
    e, actor, target, _, action_type, action = attempt
    target.require_present()
    if action_type.when:
        action_type.when(attempt)
    improvised = action_type.family == "improvise"
    if not improvised and not -MAX_CIRCUMSTANCES <= action.modifier <= MAX_CIRCUMSTANCES:
        raise refuse("circumstances-out-of-range")
    if action_type.family == "manoeuvre" or action.others:
        check_use(attempt)
    cost = action.cost if improvised and action.cost else action_type.cost
    second = attempt.with_second_weapon
    due = price(actor, cost, second)
    if due is None:
        raise cannot_pay(actor, cost, second)
    # A refusal costs nothing and would reveal a hidden target's numbers, so those checks wait until resolution.
    for need in action_type.needs if target.id in hidden else action_type.needs + action_type.needs_of_target:
        need(attempt)
    if (second or cost == "free") and (action.says_where or action.charge):
        before = "using the second weapon" if second else "a free action"
        raise refuse("no-move-before", action=before)
    metres = movement.NO_MOVE if second else movement.allowance(e, actor)
    if e.grid is None:
        _check_without_map(attempt, metres)
        return Prepared(attempt, cost, due, second, metres, None)
    return Prepared(attempt, cost, due, second, metres, _route_on_map(attempt, metres, second))


def _check_without_map(attempt: Attempt, metres: Allowance) -> None:
    _, actor, _, _, action_type, action = attempt
    if action.square is not None or action.heading is not None:
        raise refuse("square-without-map")
    if (action_type.family == "move" or action.says_where) and not any(metres):
        raise movement.cannot_move(actor)
    if action.distance is not None and (action_type.contest != "missile" or not action.distance >= 0):
        raise refuse("distance-without-missile")
    if action.charge:
        if action_type.contest != "melee" or action_type.family != "attack" or not action.charge > 0:
            raise refuse("charge-without-melee")
        if action.charge > metres.furthest + SLACK:
            raise refuse("charge-too-long", fighter=actor.name, metres=metres.furthest)


def _route_on_map(attempt: Attempt, metres: Allowance, second: bool) -> Route | None:
    e, actor, target, weapon, action_type, action = attempt
    if action.distance is not None or action.charge:
        raise refuse("map-measures")
    zone = action_type.zone(attempt) if action_type.zone else None
    if second and zone and e.grid and actor.square and not zone.met_from(e.grid, actor.square):
        way_out = movement.barrier_to(e, actor, zone) or ("close-in" if actor.unused else "something-else")
        raise refuse("second-weapon-out-of-reach", way_out, fighter=actor.name, target=target.name, weapon=weapon.name)
    if action.says_where and not any(metres):
        raise movement.cannot_move(actor)
    route = movement.choose_route(e, actor, action, metres, zone)
    if route is None and action_type.family == "move":
        raise movement.would_stay(e, actor, action, metres)
    return route_to_all(attempt, metres, route) if action.others else route


def declare(draft: EncounterDraft, prepared: Prepared, role: Role) -> Declaration:
    """Pays for the action, makes its move and applies any defence bonus. `carry_out` does the rest later."""
    attempt, cost, due, second, metres, route = prepared
    e, actor, target, weapon, action_type, action = attempt
    fighter = pay(actor, cost, due, second)
    if action_type.contest and fighter.evading != "no":
        fighter = fighter.but(evading="no")
    if fighter.drawn and not action_type.keeps_bow_drawn:
        fighter = fighter.but(drawn=None)
    draft.put(action_type.on_declare(fighter, attempt) if action_type.on_declare else fighter)
    if action_type.among and action.weapon is None:
        action = action.but(weapon=weapon.name)
    if action_type.family == "manoeuvre":
        action = action.but(others=prepared.further_targets)
    draft.emit(
        Declared(
            actor.id, role, action_type.key, cost, due.actions, action.target,
            action.weapon if action_type.among else None, second,
            None if e.grid else metres, route.path[-1] if route else None, action.where, action.description,
            actor.id in e.formation and role == "act", modifier=action.modifier, others=action.others or (),
            ward=e.exchange.wards.get(actor.id) if role == "cover" and e.exchange else None,
        )
    )  # fmt: skip
    if route:
        movement.travel(draft, actor.id, route)
        if attempt.may_charge:
            action = action.but(charge=movement.charge_distance(route, target))
    moved = route.length if route else 0
    if action_type.family == "improvise":
        declaration = Declaration(actor.id, role, action_type.key, action, target.in_fight, moved)
        return declaration.but(stakes=None) if len(possible_stakes(e, declaration)) > 1 else declaration
    declaration = Declaration(actor.id, role, action_type.key, action, target.in_fight, moved, action.modifier)
    if action.others:
        return declaration.but(others_down=tuple(id for id in action.others if not e[id].in_fight))
    return declaration


def carry_out(draft: EncounterDraft, declaration: Declaration) -> None:
    """Resolves a declared action. If it is no longer legal, it is lost: no dice are rolled and nothing is refunded.

    An action with several targets resolves against each in turn, and may be lost against only some of them.
    """
    action_type, first = ACTION_TYPES[declaration.deed], declaration.action
    if action_type.resolve is None:
        return
    for action in (first, *(first.but(target=id) for id in first.others)) if first.others else (first,):
        try:
            attempt = _still_legal(draft, declaration, action)
        except Refusal as refusal:
            goes_on = first.others and refusal.code in _LOST_ON_ONE_TARGET
            draft.emit(Lost(declaration.actor, action_type.key, refusal.cause, on=action.target if goes_on else None))
            if not goes_on:
                return
        else:
            attempt = redirected(draft, attempt) if attempt.action_type.contest else attempt
            assert attempt.action_type.resolve is not None
            attempt.action_type.resolve(draft, attempt, declaration)


def _still_legal(draft: EncounterDraft, declaration: Declaration, action: Action) -> Attempt:
    e = draft.e
    actor = e[declaration.actor]
    actor.require_in_fight()
    if declaration.stopped:
        raise refuse("stopped")
    if action.target is not None:
        if action.target not in e.fighters:
            raise refuse("target-left")
        target = e[action.target]
        target.require_present()
        is_first = action is declaration.action
        was_awake = declaration.target_was_awake if is_first else action.target not in declaration.others_down
        if was_awake and not target.in_fight and declaration.deed != HELPING.key:
            raise no_longer_a_target(target)
    attempt = look_up(e, actor, action)
    for need in attempt.action_type.needs + attempt.action_type.needs_of_target:
        need(attempt)
    follows = e.grid and attempt.action_type.zone and attempt.action_type.follows
    return _follow(draft, attempt, declaration) if follows else attempt


def no_longer_a_target(target: Fighter) -> Refusal:
    """Returns the reason why an action on a fighter who has gone down or out is lost."""
    return refuse("target-down", target=target.name, state=target.why_not_in_fight if target.out else "is already down")


def _follow(draft: EncounterDraft, attempt: Attempt, declaration: Declaration) -> Attempt:
    """Chases a target that moved away, with the rest of the actor's move. There is no chase with several targets."""
    e, actor, _, _, action_type, action = attempt
    assert action_type.zone is not None
    zone = action_type.zone(attempt)
    stays = action.others or attempt.with_second_weapon
    left = movement.NO_MOVE if stays else movement.allowance(e, actor).less(declaration.moved)
    try:
        route = movement.approach(e, actor, zone, left, one_square=not (declaration.moved or action.others))
    except Illegal:
        raise refuse("fell-short", target=zone.name) from None
    if route is None:
        return attempt
    if is_a_hazard(e, actor, route.path[-1]):
        raise refuse("fell-short", target=zone.name)
    draft.emit(Changed("followed", actor.id, action.target, square_name(route.path[-1])))
    movement.travel(draft, actor.id, route)
    draft.e[actor.id].require_in_fight()
    return look_up(draft.e, draft.e[actor.id], action)
