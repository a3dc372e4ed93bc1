"""Scores the attacks that deal harm, apart from manoeuvres."""

from collections.abc import Iterator, Sequence

from rules.actions.missiles import range_penalty
from rules.board.movement import allowance
from rules.combat.counters import price
from rules.model.state import Fighter
from rules.policy import holds
from rules.policy.builds import AttackOption, attack_fraction, build_of
from rules.policy.outlook import PLUS_ONE, Choice, Outlook
from rules.policy.positioning import STAYING, Footing, Positioning
from rules.tactics.auto_actions import stated_distance
from rules.tactics.estimates import chance, defence, situational_margin

PROVOKING = 0.1
"""The cost of letting an enemy strike back now rather than later, as a fraction of the enemy's blow."""
GUARDING = 0.25
"""The fraction of a round's incoming blows to which an attack's +1 defence bonus is expected to apply."""
_SHOOTER_IN_MELEE = 0.6
"""On a map, scales down melee scores for a fighter whose main weapon is a bow or gun, to keep it at a distance."""
_READYING_WEIGHT = 0.7
"""How much the actions needed to draw, load or pick up a weapon again count against a shot's score, from 0 to 1."""


def strikes(outlook: Outlook, positioning: Positioning | None) -> Iterator[Choice]:
    """Yields each affordable attack on each target, made from the best square. Leaves out manoeuvres."""
    e, me = outlook.e, outlook.me
    attacks = [attack for attack in build_of(me.sheet).attack_options if _is_ready(me, attack)]
    shoots = me.sheet.main is not None and me.sheet.main.kind in ("bow", "gun") and positioning is not None
    for target in outlook.targets:
        risk, margins, winning = provoked(outlook, target), {}, None
        for attack in attacks:
            action_type, weapon, plain = attack.action_type, attack.weapon, attack.force
            assert action_type.contest is not None
            footings = _may_strike(outlook, target, attack) and footings_for(outlook, positioning, target, attack)
            if not footings:
                continue
            if (key := (action_type.contest, weapon.reach)) not in margins:
                margins[key] = situational_margin(e, me, target, *key) - defence(target.sheet, action_type.contest)
            margin, kept = attack.skill + margins[key], 1 - _READYING_WEIGHT * (1 - attack_fraction(attack))
            if action_type.contest != "missile" and shoots and not me.hold:
                kept *= _SHOOTER_IN_MELEE
            best, chosen = 0.0, None
            for footing in footings:
                force = plain._replace(power=plain.power + footing.power) if footing.power else plain
                harm = kept * outlook.blow(target, margin + footing.margin, force)
                if harm and (chosen is None or harm + footing.worth > best + chosen.worth):
                    best, chosen = harm, footing
            if chosen is None:
                continue
            choice = Choice(
                best, action_type, weapon, target.id, chosen.square, risk=risk - chosen.worth, second=attack.second
            )
            if action_type.contest == "grapple":
                winning = winning or holds.worth_of_winning(outlook, target)
                worth = (best + chance(margin) * winning.worth) * holds.willingness(me)
                yield choice._replace(worth=worth, then=winning.then)
            else:
                yield choice._replace(worth=best + _guard(outlook, attack)) if action_type.on_declare else choice


def footings_for(
    outlook: Outlook, positioning: Positioning | None, target: Fighter, attack: AttackOption
) -> Sequence[Footing]:
    """Returns the squares that the attack can be made from.

    With no map, the attack always reaches, unless the target has just shot at the fighter from a stated distance.
    """
    if positioning:
        return positioning.footings(target, attack)
    if outlook.e.exchange is None or (distance := stated_distance(outlook.e, outlook.me, target)) is None:
        return (STAYING,)
    if attack.action_type.contest == "missile":
        return [Footing(margin=range_penalty(distance, attack.weapon.range))] if distance <= attack.weapon.range else []
    run = 0 if attack.second else max(allowance(outlook.e, outlook.me))
    return [STAYING] if distance <= run + attack.weapon.reach + 1 else []


def provoked(outlook: Outlook, target: Fighter) -> float:
    """Returns the cost of giving the target a chance to strike back."""
    may_answer = target.unused or target.second_weapon == "unused"
    if outlook.e.exchange or target.surprised or not may_answer:
        return 0
    return PROVOKING * outlook.per_action(target, outlook.me)


def _is_ready(me: Fighter, attack: AttackOption) -> bool:
    action_type = attack.action_type
    if action_type.family == "manoeuvre" or price(me, action_type.cost, attack.second) is None:
        return False
    if action_type.contest == "melee":
        return action_type.key == "quick" or not (
            me.on_ground or (me.hold and action_type.key in ("strategic", "outreaching"))
        )
    if action_type.among and attack.weapon.kind == "bow":
        return (me.drawn == attack.weapon.name) == (action_type.key == "loose")
    return action_type.key != "fire" or attack.weapon.loaded > 0


def _may_strike(outlook: Outlook, target: Fighter, attack: AttackOption) -> bool:
    if attack.action_type.contest == "grapple":
        return holds.may_grapple(outlook, target)
    return attack.action_type.key != "outreaching" or attack.weapon.reach > target.sheet.longest_reach


def _guard(outlook: Outlook, attack: AttackOption) -> float:
    """Scores the +1 defence that a "cautious" or "outreaching" attack gives the attacker."""
    me = outlook.me
    if me.cautious or me.outreaching:
        return 0
    declared = sum(outlook.worth_of(a) - outlook.worth_of(a, -1) for _, a in outlook.declared_on_me())
    return declared + GUARDING * PLUS_ONE * outlook.danger * (0.5 if outlook.e.exchange else 1)
