"""Picks actions on a fighter's behalf: the one-click strike, automatic reactions, and repeated attacks."""

from collections.abc import Iterable, Iterator
from typing import Literal

from rules.actions.action_type import ActionType
from rules.actions.manoeuvres import manoeuvre_types
from rules.actions.stepping_in import allies_attacked
from rules.board.movement import allowance
from rules.combat.counters import price
from rules.errors import Refusal
from rules.flow.declaring import Prepared, prepare
from rules.flow.options import allowed, attack_types, attempt_on
from rules.flow.targets import legal_targets
from rules.model.sheet import Weapon
from rules.model.state import Action, Encounter, Fighter
from rules.tactics.estimates import expected_harm
from rules.tactics.objectives import is_losing_its_prey, vital_to

ReactionMode = Literal["ask", "ask-if-attacked", "wait-for-me", "pass", "strike-back", "defend-allies"]
AUTOMATIC: tuple[ReactionMode, ...] = ("strike-back", "defend-allies")


def _strongest_first(fighter: Fighter) -> list[tuple[ActionType, Weapon]]:
    memo = fighter.sheet.memo
    if "strikes" not in memo:
        pairs = [pair for pair in attack_types(fighter) if pair[0].word in ("quick", "powerful")]
        # Ties go to a quick attack, which restricts no later action, then to the main weapon (the sort is stable).
        memo["strikes"] = sorted(pairs, key=lambda pair: (-pair[0].strength(pair[1]), pair[0].cost != "quick"))
    strikes: list[tuple[ActionType, Weapon]] = memo["strikes"]
    return strikes


def strike_at(
    e: Encounter, fighter: Fighter, target: Fighter, keep: int = 0, *, wade_in: bool = True
) -> Prepared | None:
    """Returns the strongest attack that costs at most one action, and leaves the fighter `keep` actions in reserve.

    If `wade_in` is False, skips attacks that would take a fighter with a missile weapon into melee.
    """
    distance = stated_distance(e, fighter, target)
    for action_type, weapon in _strongest_first(fighter):
        second = fighter.sheet.is_second(weapon)
        due = price(fighter, action_type.cost, second)
        if due is None or due.actions > 1 or (due.actions and fighter.unused - due.actions < keep):
            continue
        if distance is not None and action_type.contest == "melee":
            run = 0 if second else max(allowance(e, fighter))
            if distance > run + weapon.reach + 1:
                continue
        prepared = allowed(attempt_on(e, fighter, target, action_type, weapon, distance))
        if prepared and (wade_in or not wades_in(prepared)) and not prepared.ends_on_a_hazard:
            return prepared
    return None


def manoeuvres_on(e: Encounter, fighter: Fighter, target: Fighter) -> Iterator[Prepared]:
    """Yields the fighter's manoeuvres that can attack the target now."""
    attempts = (attempt_on(e, fighter, target, *pair) for pair in manoeuvre_types(fighter.sheet, helping=False))
    return filter(None, map(allowed, attempts))


def harm_for_each_action(prepared: Prepared) -> float:
    """Returns the expected harm to all of the action's targets, divided by the actions that it costs."""
    attempt = prepared.attempt
    if not attempt.action_type.contest:
        return 0
    targets = (attempt.target, *(attempt.e[id] for id in prepared.further_targets))
    return sum(expected_harm(attempt._replace(target=x)) for x in targets) / max(1, prepared.price.actions)


def wades_in(prepared: Prepared) -> bool:
    """Returns whether the action takes a fighter whose main weapon is a missile into melee.

    With no map, the fighter is assumed to be at a distance, unless it is in a hold with the target.
    """
    attempt = prepared.attempt
    main = attempt.actor.sheet.main
    if main is None or main.kind == "melee" or attempt.action_type.contest == "missile":
        return False
    if attempt.e.grid or attempt.manoeuvre:
        return prepared.route is not None
    return not attempt.on_partner


def stated_distance(e: Encounter, fighter: Fighter, target: Fighter) -> float | None:
    """With no map, returns the distance that `target` gave when it shot at the fighter in this exchange, if any."""
    for declaration in e.exchange.declared if e.exchange else ():
        if declaration.actor == target.id and declaration.action.target == fighter.id:
            return declaration.action.distance
    return None


def attackers_of(e: Encounter, fighter: int) -> list[Fighter]:
    """Returns who targets `fighter`: among those acting or, in a cover window, among those who interfered."""
    declared = e.exchange.declared if e.exchange else ()
    step = "interfere" if e.phase == "cover" else "act"
    return [e[d.actor] for d in declared if d.step == step and fighter in d.action.targets]


def strike(e: Encounter, fighter: Fighter, keep: int = 0, *, wade_in: bool = True) -> Prepared | None:
    """Picks an attack for the open window: on whoever attacks the fighter or an ally, or else on anyone in reach."""
    assert e.exchange is not None
    victim = e.exchange.wards.get(fighter.id, fighter.id) if e.phase == "cover" else fighter.id
    victims = (*(x.id for x in vital_to(e, fighter.side)), victim, *(x.id for x in allies_attacked(e, fighter)))
    preferred = (attacker for id in victims for attacker in attackers_of(e, id))
    for target in (*preferred, *legal_targets(e, fighter)):
        if not target.in_fight or target.id == fighter.id:
            continue
        if prepared := strike_at(e, fighter, target, keep, wade_in=wade_in):
            return prepared
    return None


def is_called_on(e: Encounter, fighter: Fighter) -> bool:
    """Returns whether the open window concerns the fighter directly.

    It does if it is for cover, if the fighter is attacked, or if a goal hangs on it: the attack is on someone whom the
    side cannot afford to lose, or the side's prey is fleeing.
    """
    if e.exchange is None:
        return False
    attacked = e.exchange.attacked
    if e.phase == "cover" or fighter.id in attacked:
        return True
    return any(x.id in attacked for x in vital_to(e, fighter.side)) or is_losing_its_prey(e, fighter.side)


def reaction(e: Encounter, fighter: Fighter, mode: ReactionMode, keep: int, *, ally_defended: bool) -> Prepared | None:
    """Returns the fighter's automatic attack in the open window under its reaction `mode`, or None.

    `ally_defended` means that someone else has already struck for the ally who is attacked.
    """
    if mode not in AUTOMATIC:
        return None
    defends = mode == "defend-allies" and not ally_defended and bool(allies_attacked(e, fighter))
    called = is_called_on(e, fighter)
    # With no map, a fighter that is attacked or covering is assumed to be in melee already.
    return strike(e, fighter, keep, wade_in=called and e.grid is None) if defends or called else None


def press_attack(e: Encounter, fighter: Fighter, target: Fighter, ways: Iterable[Prepared | None]) -> Prepared | None:
    """Returns the next action of a fighter that is attacking one target, or None if it has none.

    The fighter stands up if it is down. Otherwise it takes the first of `ways` that is not None, or moves closer.
    """
    if fighter.on_ground and not fighter.hold and (standing := if_legal(e, fighter, Action("stand"))):
        return standing
    for way in ways:
        if way:
            return way
    return if_legal(e, fighter, Action("move", toward=target.id)) if e.grid else None


def actions_to_get_ready(e: Encounter, fighter: Fighter) -> Iterator[Prepared]:
    """Yields the legal actions that get the fighter ready to fight: standing up, arming itself, drawing or loading."""
    sheet, main = fighter.sheet, fighter.sheet.main
    wanted = [Action("stand")] if fighter.on_ground and not fighter.hold else []
    if sheet.in_slot("main") is None:
        wanted += [Action("pick-up", weapon=item.weapon.name) for item in e.dropped if item.owner == fighter.id]
        wanted += [Action("wield", weapon=w.name) for w in sheet.weapons if w.slot == "stowed" and not w.natural][:1]
    if main and main.kind == "bow" and fighter.drawn != main.name and not price(fighter, "powerful"):
        wanted.append(Action("draw-bow", weapon=main.name))
    elif main and main.kind == "gun" and not main.loaded:
        wanted.append(Action("load", weapon=main.name))
    return (prepared for action in wanted if (prepared := if_legal(e, fighter, action)))


def if_legal(e: Encounter, fighter: Fighter, action: Action) -> Prepared | None:
    """Returns the action as `Prepared`, or None if the rules would refuse it."""
    try:
        return prepare(e, fighter, action)
    except Refusal:
        return None
