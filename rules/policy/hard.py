"""The `hard` level of autoplay: scores every choice, and takes the best after subtracting its cost.

A fighter spends all its actions on its own turn, because they refill when that turn ends. An action spent at any other
time has a cost: what it would have scored if saved for the fighter's turn, discounted for the wait.
"""

import math
from collections import defaultdict
from collections.abc import Iterator

from rules.actions import ACTION_TYPES
from rules.actions.action_type import Attempt
from rules.actions.stepping_in import STEP_IN, stepping_in_for
from rules.combat.counters import pay, price
from rules.flow.declaring import Prepared
from rules.flow.targets import legal_targets
from rules.model.state import Encounter, Fighter
from rules.policy import holds, manoeuvres
from rules.policy.builds import AttackOption, Force, Rates, build_of
from rules.policy.outlook import Choice, Outlook
from rules.policy.positioning import Footing, Positioning
from rules.policy.strikes import footings_for, provoked, strikes
from rules.policy.untargeted import untargeted_actions
from rules.tactics.auto_actions import if_legal, is_called_on, stated_distance
from rules.tactics.objectives import has_had_its_last_turn

PATIENCE = 0.7
"""The factor on the score of an attack that is saved for the fighter's own turn instead of made now."""
PATIENCE_IN_FORMATION = 0.9
"""Replaces `PATIENCE` when planning an attack for an ally's turn. Higher, since the ally's move is not known yet."""
_STEPS_IN_UNTIL_ROUND = 6
"""After this round a fighter strikes if it can, since taking blows for an ally never ends a fight."""


def act(e: Encounter, fighter: Fighter, target: Fighter | None = None) -> Prepared | None:
    """Returns the next action of the fighter's turn, or None to end the turn. A `target` rules out other enemies."""
    outlook = Outlook(e, fighter, [target] if target else None)
    if not outlook.enemies:
        return None
    positioning = Positioning(outlook) if e.grid else None
    choices = list(_attacks(outlook, positioning))
    if positioning and positioning.is_partial and not choices:
        choices = list(_attacks(outlook, positioning := Positioning(outlook, all_of_them=True)))
    in_reach = positioning is None or any(not choice.second for choice in choices) or _has_a_shot(outlook, positioning)
    choices += untargeted_actions(outlook, positioning, out_of_reach=not in_reach)
    choices += manoeuvres.helping(outlook) if in_reach else ()
    choices = [choice for choice in choices if choice.worth > 0]
    return _first_legal(outlook, _by_gain(fighter, choices, _best_rates(choices), least=-math.inf))


def answer(e: Encounter, fighter: Fighter) -> Prepared | None:
    """Returns the fighter's answer to the open window, or None to pass."""
    targets = [other for other in legal_targets(e, fighter) if other.in_fight and other.side != fighter.side]
    outlook = Outlook(e, fighter, targets)
    if not outlook.enemies:
        return None
    positioning = Positioning(outlook) if e.grid else None
    choices = list(_attacks(outlook, positioning))
    if choices or is_called_on(e, fighter) or fighter.on_ground:
        choices += untargeted_actions(outlook, positioning, out_of_reach=False)
    if e.round <= _STEPS_IN_UNTIL_ROUND or not any(choice.target for choice in choices):
        choices += _stepping_in(outlook)
    choices = [choice for choice in choices if choice.worth > 0]
    if not choices:
        return None
    patience = 0 if has_had_its_last_turn(e, fighter) else PATIENCE
    return _first_legal(outlook, _by_gain(fighter, choices, _own_turn_rates(outlook).times(patience)))


def _stepping_in(outlook: Outlook) -> Iterator[Choice]:
    """Yields stepping in for each ally whom the side cannot afford to lose, scored by the next blow on that ally."""
    coming: dict[int, list[Attempt]] = defaultdict(list)
    for attempt in outlook.declared_on_the_vital():
        coming[attempt.target.id].append(attempt)
    for ally, attempts in coming.items():
        for attempt in attempts[len(stepping_in_for(outlook.e, ally)) :][:1]:
            saved = outlook.worth_of(attempt) - outlook.worth_of(attempt._replace(target=outlook.me))
            yield Choice(saved, STEP_IN, target=ally)


def in_formation(e: Encounter, fighter: Fighter) -> Prepared | None:
    """Returns the attack to plan for an ally's turn, or None if none is worth its cost."""
    outlook = Outlook(e, fighter)
    positioning = Positioning(outlook) if e.grid else None
    # All the plans of an exchange are checked again at once, which would be too slow with long moves.
    if not outlook.enemies or (positioning and positioning.is_partial):
        return None
    choices = [*strikes(outlook, positioning), *manoeuvres.attacking(outlook, positioning)]
    return _first_legal(outlook, _by_gain(fighter, choices, _own_turn_rates(outlook).times(PATIENCE_IN_FORMATION)))


def _has_a_shot(outlook: Outlook, positioning: Positioning) -> bool:
    """Returns whether the fighter's main weapon is a bow or gun that would reach an enemy once drawn or loaded."""
    me = outlook.me
    shots = (
        x
        for x in build_of(me.sheet).attack_options
        if x.weapon == me.sheet.main and x.action_type.key in ("loose", "fire")
    )
    return any(positioning.footings(x, shot) and outlook.per_action(me, x) for shot in shots for x in outlook.targets)


def _attacks(outlook: Outlook, positioning: Positioning | None) -> Iterator[Choice]:
    yield from strikes(outlook, positioning)
    yield from manoeuvres.attacking(outlook, positioning)
    grip = AttackOption(ACTION_TYPES["hold"], outlook.me.sheet.unarmed, 0, Force(0), False)

    def reaches(target: Fighter) -> Footing | None:
        best = max(footings_for(outlook, positioning, target, grip), key=lambda x: (x.margin, x.worth), default=None)
        return best and best._replace(worth=best.worth - provoked(outlook, target))

    yield from holds.techniques(outlook, reaches)
    if positioning and positioning.grid.has("hazard"):
        yield from holds.pushes_into_hazards(outlook, positioning)


def _best_rates(choices: list[Choice]) -> Rates:
    best = {"quick": 0.0, "powerful": 0.0, "second": 0.0}
    # A manoeuvre may have only one use, so it does not show what the remaining actions are worth.
    for choice in (choice for choice in choices if choice.action_type.family != "manoeuvre"):
        if choice.target is not None or choice.action_type.key in ("draw-bow", "load"):
            if choice.action_type.cost == "quick" and choice.second:
                best["second"] = max(best["second"], choice.worth)
            best[choice.action_type.cost] = max(best[choice.action_type.cost], choice.worth)
    return Rates(**best)


def _own_turn_rates(outlook: Outlook) -> Rates:
    """Returns the best scores that the fighter's attacks would have on its own turn."""
    each = [outlook.rates(outlook.me, enemy) for enemy in outlook.enemies]
    return Rates(*map(max, zip(*each, strict=True)))


def _by_gain(fighter: Fighter, choices: list[Choice], rates: Rates, least: float = 0) -> list[Choice]:
    """Returns the choices that gain more than `least`, best first. Gain is score minus risk and the actions' value."""
    costs: dict[tuple[str, bool], float] = {}
    gains = []
    for choice in choices:
        if (key := (choice.action_type.cost, choice.second)) not in costs:
            due = price(fighter, choice.action_type.cost, choice.second)
            after = due and pay(fighter, choice.action_type.cost, due, choice.second)
            costs[key] = _worth_of_counters(fighter, rates) - _worth_of_counters(after, rates) if after else math.inf
        if (gain := choice.worth - choice.risk - costs[key]) > least:
            gains.append((gain, choice))
    # Ties go to the heavier attack, which saves the quick ones for finishing an enemy off.
    gains.sort(key=lambda pair: (-round(pair[0], 9), -pair[1].worth))
    return [choice for _, choice in gains]


def _worth_of_counters(fighter: Fighter, rates: Rates) -> float:
    """Returns the total score of the attacks that the fighter's remaining actions can pay for."""
    second = fighter.second_weapon == "unused" and price(fighter, "quick", True) is not None
    return rates.of_counters(fighter.sheet.speed, fighter.unused, second, price(fighter, "powerful") is not None)


def _first_legal(outlook: Outlook, choices: list[Choice]) -> Prepared | None:
    e, me = outlook.e, outlook.me
    for choice in choices:
        action = choice.action
        if e.grid is None and choice.action_type.contest == "missile" and choice.target:
            action = action.but(distance=stated_distance(e, me, e[choice.target]))
        if prepared := if_legal(e, me, action):
            return prepared
    return None
