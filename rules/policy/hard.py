"""Good play: of all that the fighter could do, whatever is worth most for what it costs.

Actions refill at the end of a fighter's own turn. On that turn it spends them all. At any other time an action costs
what it would buy then, less something for the wait.
"""

import math
from collections.abc import Iterator

from rules.actions import ACTION_TYPES
from rules.combat.counters import pay, price
from rules.flow.declaring import Prepared
from rules.flow.targets import legal_targets
from rules.model.state import Encounter, Fighter
from rules.policy import holds, manoeuvres
from rules.policy.builds import Force, Rates, Way, build_of
from rules.policy.ground import Footing, Ground
from rules.policy.outlook import Choice, Outlook
from rules.policy.readying import readyings
from rules.policy.strikes import footings_for, provoked, strikes
from rules.tactics.auto_actions import if_legal, is_called_on, stated_distance

PATIENCE = 0.7
"""What an action that is kept for one's own turn is worth, against the same blow now."""
PATIENCE_IN_FORMATION = 0.9
"""The same against a planned blow, which is chosen without knowing what the leader will do."""


def act(e: Encounter, fighter: Fighter) -> Prepared | None:
    """The next action of the fighter's turn, or None to end it."""
    outlook = Outlook(e, fighter)
    if not outlook.enemies:
        return None
    ground = Ground(outlook) if e.grid else None
    choices = list(_attacks(outlook, ground))
    if ground and ground.is_partial and not choices:
        choices = list(_attacks(outlook, ground := Ground(outlook, all_of_them=True)))
    in_reach = ground is None or any(not choice.second for choice in choices) or _has_a_line(outlook, ground)
    choices += readyings(outlook, ground, out_of_reach=not in_reach)
    choices += manoeuvres.helping(outlook) if in_reach else ()
    choices = [choice for choice in choices if choice.worth > 0]
    return _first_legal(outlook, _by_gain(fighter, choices, _best_rates(choices), least=-math.inf))


def answer(e: Encounter, fighter: Fighter) -> Prepared | None:
    """The fighter's answer to the open window, or None to pass."""
    targets = [other for other in legal_targets(e, fighter) if other.in_fight and other.side != fighter.side]
    outlook = Outlook(e, fighter, targets)
    if not outlook.enemies:
        return None
    ground = Ground(outlook) if e.grid else None
    choices = list(_attacks(outlook, ground))
    if choices or is_called_on(e, fighter) or fighter.on_ground:
        choices += readyings(outlook, ground, out_of_reach=False)
    choices = [choice for choice in choices if choice.worth > 0]
    if not choices:
        return None
    return _first_legal(outlook, _by_gain(fighter, choices, _later(outlook).times(PATIENCE)))


def in_formation(e: Encounter, fighter: Fighter) -> Prepared | None:
    """The attack that is worth making on an ally's turn, if there is one."""
    outlook = Outlook(e, fighter)
    ground = Ground(outlook) if e.grid else None
    # A plan is checked again with all the others of its exchange, which for long moves would take too long at once.
    if not outlook.enemies or (ground and ground.is_partial):
        return None
    choices = [*strikes(outlook, ground), *manoeuvres.attacking(outlook, ground)]
    return _first_legal(outlook, _by_gain(fighter, choices, _later(outlook).times(PATIENCE_IN_FORMATION)))


def _has_a_line(outlook: Outlook, ground: Ground) -> bool:
    """Whether the fighter's main weapon shoots, and would reach an enemy if it were drawn or loaded."""
    me = outlook.me
    shots = (x for x in build_of(me.sheet).ways if x.weapon == me.sheet.main and x.action_type.key in ("loose", "fire"))
    return any(ground.footings(x, way) and outlook.per_action(me, x) for way in shots for x in outlook.enemies)


def _attacks(outlook: Outlook, ground: Ground | None) -> Iterator[Choice]:
    yield from strikes(outlook, ground)
    yield from manoeuvres.attacking(outlook, ground)
    grip = Way(ACTION_TYPES["hold"], outlook.me.sheet.unarmed, 0, Force(0), False)

    def reaches(target: Fighter) -> Footing | None:
        best = max(footings_for(outlook, ground, target, grip), key=lambda x: (x.margin, x.worth), default=None)
        return best and best._replace(worth=best.worth - provoked(outlook, target))

    yield from holds.techniques(outlook, reaches)


def _best_rates(choices: list[Choice]) -> Rates:
    best = {"quick": 0.0, "powerful": 0.0, "second": 0.0}
    # A manoeuvre may be good for one use only, so it says nothing of what the other actions will buy.
    for choice in (choice for choice in choices if choice.action_type.family != "manoeuvre"):
        if choice.target is not None or choice.action_type.key in ("draw-bow", "load"):
            if choice.action_type.cost == "quick" and choice.second:
                best["second"] = max(best["second"], choice.worth)
            best[choice.action_type.cost] = max(best[choice.action_type.cost], choice.worth)
    return Rates(**best)


def _later(outlook: Outlook) -> Rates:
    """What the fighter's actions would buy on its own turn."""
    each = [outlook.rates(outlook.me, enemy) for enemy in outlook.enemies]
    return Rates(*map(max, zip(*each, strict=True)))


def _by_gain(fighter: Fighter, choices: list[Choice], rates: Rates, least: float = 0) -> list[Choice]:
    """The choices that gain more than `least` over keeping their counters, the best first."""
    costs: dict[tuple[str, bool], float] = {}
    gains = []
    for choice in choices:
        if (key := (choice.action_type.cost, choice.second)) not in costs:
            due = price(fighter, choice.action_type.cost, choice.second)
            after = due and pay(fighter, choice.action_type.cost, due, choice.second)
            costs[key] = _left(fighter, rates) - _left(after, rates) if after else math.inf
        if (gain := choice.worth - choice.risk - costs[key]) > least:
            gains.append((gain, choice))
    # Of equals the heavier, which leaves the quick ones for finishing.
    gains.sort(key=lambda pair: (-round(pair[0], 9), -pair[1].worth))
    return [choice for _, choice in gains]


def _left(fighter: Fighter, rates: Rates) -> float:
    """What the fighter's unused counters buy."""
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
