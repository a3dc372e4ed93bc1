"""Lists what a fighter may do now. Menus, automatic reactions and simulated fighters all use this module."""

from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import chain

from rules.actions import ACTION_TYPES
from rules.actions.action_type import ActionType, Attempt
from rules.actions.manoeuvres import manoeuvre_types
from rules.actions.stepping_in import STEP_IN, allies_attacked
from rules.board.movement import can_meet
from rules.combat.counters import price
from rules.errors import Refusal
from rules.flow.declaring import Prepared, prepare, prepare_attempt
from rules.flow.targets import legal_targets
from rules.model.sheet import Square, Weapon
from rules.model.state import Action, Encounter, Fighter, Role
from rules.refusals import refuse

_TARGETED = [each for each in ACTION_TYPES.values() if each.contest and each.family != "manoeuvre"]
_UNTARGETED = [each for each in ACTION_TYPES.values() if each.family == "act" and each is not STEP_IN]


def has_an_action(e: Encounter, fighter: Fighter) -> bool:
    """Returns whether the fighter has an action left, counting its second weapon's extra one only if it can be used."""
    if fighter.unused:
        return fighter.in_fight
    second = fighter.sheet.second
    if second is None or not fighter.in_fight or price(fighter, "quick", True) is None:
        return False
    targets = [other for other in legal_targets(e, fighter) if e.phase != "turn" or other.side != fighter.side]
    if any(any(attacks(e, fighter, target, [second])) for target in targets):
        return True
    return any(
        option.second_weapon and option.attempt.action_type.key != "unload" for option in other_actions(e, fighter)
    )


def may_answer(e: Encounter, among: Container[int] | None = None) -> list[Fighter]:
    """Returns the fighters who may still act in the open window, in turn order. `among` limits it to those ids."""
    exchange, holder = e.exchange, e.holder
    if exchange is None or holder is None:
        return []
    answered = {declaration.actor for declaration in exchange.declared}.union(exchange.passed)
    left = [e.fighters[id] for id in e.order if id not in answered and (among is None or id in among)]
    if e.phase == "cover":
        called = [fighter for fighter in left if fighter.id in exchange.wards]
    else:
        called = [fighter for fighter in left if fighter.side != holder.side or fighter.id in exchange.attacked]
    return [fighter for fighter in called if not fighter.surprised and has_an_action(e, fighter)]


def may_act(e: Encounter) -> list[Fighter]:
    """Returns the fighters who may declare an action now: the turn holder, or those who may answer the window."""
    if e.phase == "turn":
        return [e.holder] if e.holder and e.holder.in_fight else []
    return may_answer(e)


def role_for(e: Encounter, fighter: Fighter) -> Role:
    """Returns whether the fighter would now "act", "interfere" or "cover". Raises a `Refusal` if it may do none."""
    name, holder, exchange = fighter.name, e.holder, e.exchange
    if holder is None:
        raise refuse("not-started")
    fighter.require_in_fight()
    if exchange is None:
        if fighter.id != holder.id:
            way_out = "wait-to-interfere" if holder.side != fighter.side else "cover-or-plan"
            raise refuse("not-your-turn", way_out, holder=holder.name, fighter=name)
        return "act"
    if fighter.id in exchange.passed or any(d.actor == fighter.id for d in exchange.declared):
        raise refuse("already-answered", fighter=name)
    if fighter.surprised:
        raise refuse("surprised", fighter=name)
    if e.phase == "cover":
        if fighter.id not in exchange.wards:
            raise refuse("not-covering-them", holder=holder.name)
        return "cover"
    if fighter.side == holder.side and fighter.id not in exchange.attacked:
        raise refuse("not-the-opposition", fighter=name, holder=holder.name)
    return "interfere"


def check_action(e: Encounter, fighter: Fighter, action: Action) -> tuple[Prepared, Role]:
    """Runs every check on a declaration: who may act, whom they may target, and the action itself."""
    role = role_for(e, fighter)
    if role != "act" and action.word != STEP_IN.word and (aimed_at := set(action.targets) - {fighter.id}):
        allowed = legal_targets(e, fighter)
        if aimed_at - {other.id for other in allowed}:
            for id in aimed_at & e.fighters.keys():
                e[id].require_present()
            code = "target-not-acting" if role == "interfere" else "target-not-interfering"
            raise refuse(code, allowed=", ".join(other.name for other in allowed))
    return prepare(e, fighter, action, e.hidden), role


def allowed(attempt: Attempt) -> Prepared | None:
    """Returns the attempt as `Prepared`, or None if the rules would refuse it."""
    e, actor, _, _, action_type, action = attempt
    second = attempt.with_second_weapon
    # These two cheap tests reject most illegal attempts without the cost of building a refusal.
    if price(actor, action_type.cost, second) is None:
        return None
    try:
        if e.grid and action_type.zone:
            zone = action_type.zone(attempt)
            square = action.square or (actor.square if second else None)
            if not (zone.met_from(e.grid, square) if square else can_meet(e, actor, zone)):
                return None
        return prepare_attempt(attempt)
    except Refusal:
        return None


def attack_types(fighter: Fighter, weapons: Sequence[Weapon] | None = None) -> Iterator[tuple[ActionType, Weapon]]:
    """Yields an (action type, weapon) pair for each of the fighter's attacks, including manoeuvres and grappling."""
    for weapon in weapons or fighter.sheet.at_hand:
        yield from ((each, weapon) for each in _TARGETED if each.among and weapon.kind in each.kinds)
    if weapons is None:
        yield from manoeuvre_types(fighter.sheet, helping=False) if fighter.sheet.manoeuvres else ()
        yield from ((action_type, fighter.sheet.unarmed) for action_type in _TARGETED if not action_type.among)


def attempt_on(
    e: Encounter,
    fighter: Fighter,
    target: Fighter,
    action_type: ActionType,
    weapon: Weapon,
    distance: float | None = None,
) -> Attempt:
    """Builds an attack on the target directly, without the name look-ups of `look_up`."""
    name = weapon.name if action_type.among else None
    action = Action(action_type.word, target.id, name, distance=distance if action_type.contest == "missile" else None)
    return Attempt(e, fighter, target, weapon, action_type, action)


def attacks(
    e: Encounter,
    fighter: Fighter,
    target: Fighter,
    weapons: Sequence[Weapon] | None = None,
    *,
    square: Square | None = None,
) -> Iterator[Prepared]:
    """Yields the attacks, including grappling, that the fighter can afford and reach with, whoever's turn it is.

    With a `square`, yields those possible after moving there. If the target is an ally, helping manoeuvres come first.
    """
    pairs = attack_types(fighter, weapons)
    if fighter.sheet.manoeuvres and weapons is None and target.side == fighter.side:
        pairs = chain(manoeuvre_types(fighter.sheet, helping=True), pairs)
    if fighter.in_fight:
        yield from _legal((attempt_on(e, fighter, target, *pair) for pair in pairs), square)


def other_actions(e: Encounter, fighter: Fighter, *, square: Square | None = None) -> Iterator[Prepared]:
    """Like `attacks`, for actions that are no attack. Leaves out moving and improvising, which need more input."""

    def attempts() -> Iterator[Attempt]:
        for ally in allies_attacked(e, fighter):
            yield attempt_on(e, fighter, ally, STEP_IN, fighter.sheet.unarmed)
        for action_type, weapon in manoeuvre_types(fighter.sheet, helping=True):
            yield Attempt(e, fighter, fighter, weapon, action_type, Action(action_type.word, weapon=weapon.name))
        for action_type in _UNTARGETED:
            if action_type.among is None:
                yield Attempt(e, fighter, fighter, fighter.sheet.unarmed, action_type, Action(action_type.word))
                continue
            # If several weapons share a name, the name means the first of them.
            first = {weapon.name: weapon for weapon in reversed(action_type.among(e, fighter))}
            for weapon in reversed(first.values()):
                yield Attempt(e, fighter, fighter, weapon, action_type, Action(action_type.word, weapon=weapon.name))

    if fighter.in_fight:
        yield from _legal(attempts(), square)


def can_reach_anyone(e: Encounter, fighter: Fighter) -> bool:
    """Returns whether the fighter can attack any legal target. With no map, every target counts as in reach."""
    targets = [target for target in legal_targets(e, fighter) if target.in_fight]
    return any(e.grid is None or any(attacks(e, fighter, target)) for target in targets)


def is_pointless(prepared: Prepared) -> bool:
    """Returns whether a legal action is useless: a trip or throw of someone on the ground, or drawing a drawn bow."""
    _, actor, target, weapon, action_type, _ = prepared.attempt
    if action_type.key == "draw-and-shoot":
        return actor.drawn == weapon.name
    return action_type.key in ("trip", "throw") and target.on_ground


def _legal(attempts: Iterable[Attempt], square: Square | None) -> Iterator[Prepared]:
    if square:
        attempts = (attempt._replace(action=attempt.action.but(square=square)) for attempt in attempts)
    return (prepared for attempt in attempts if (prepared := allowed(attempt)))
