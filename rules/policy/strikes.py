"""The attacks that do harm, and what each is worth."""

from collections.abc import Iterator, Sequence

from rules.actions.missiles import range_penalty
from rules.board.movement import allowance
from rules.combat.counters import price
from rules.model.state import Fighter
from rules.policy import holds
from rules.policy.builds import Way, build_of, upkeep
from rules.policy.ground import STAYING, Footing, Ground
from rules.policy.outlook import ONE_PIP, Choice, Outlook
from rules.tactics.auto_actions import stated_distance
from rules.tactics.estimates import chance, defence, edge

PROVOKING = 0.1
"""How much of a blow it costs to let an enemy strike it now, ahead of one's own, and not later."""
GUARDING = 0.25
"""The part of a round's blows that a guard is expected to meet."""
_ARCHER_BY_HAND = 0.6
"""What a blow by hand counts for on a map, from someone whose main weapon shoots and who would rather keep away."""
_SPENT = 0.7
"""How much it counts that a shot has to be drawn, loaded or picked up again."""


def strikes(outlook: Outlook, ground: Ground | None) -> Iterator[Choice]:
    """Each attack that the fighter can pay for, manoeuvres aside, on each target and from the best square."""
    e, me = outlook.e, outlook.me
    ways = [way for way in build_of(me.sheet).ways if _is_ready(me, way)]
    shoots = me.sheet.main is not None and me.sheet.main.kind in ("bow", "gun") and ground is not None
    for target in outlook.targets:
        risk, edges, keeping = provoked(outlook, target), {}, None
        for way in ways:
            action_type, weapon = way.action_type, way.weapon
            assert action_type.contest is not None
            if not _may_strike(outlook, target, way) or not (footings := footings_for(outlook, ground, target, way)):
                continue
            if (key := (action_type.contest, weapon.reach)) not in edges:
                edges[key] = edge(e, me, target, *key) - defence(target.sheet, action_type.contest)
            margin, kept = way.skill + edges[key], 1 - _SPENT * (1 - upkeep(way))
            if action_type.contest != "missile" and shoots and not me.hold:
                kept *= _ARCHER_BY_HAND
            best, chosen = 0.0, None
            for footing in footings:
                force = way.force._replace(power=way.force.power + footing.power) if footing.power else way.force
                harm = kept * outlook.blow(target, margin + footing.margin, force)
                if harm and (chosen is None or harm + footing.worth > best + chosen.worth):
                    best, chosen = harm, footing
            if chosen is None:
                continue
            choice = Choice(
                best, action_type, weapon, target.id, chosen.square, risk=risk - chosen.worth, second=way.second
            )
            if action_type.contest == "grapple":
                keeping = keeping or holds.worth_of_winning(outlook, target)
                worth = (best + chance(margin) * keeping.worth) * holds.readiness(me)
                yield choice._replace(worth=worth, then=keeping.then)
            else:
                yield choice._replace(worth=best + _guard(outlook, way)) if action_type.on_declare else choice


def footings_for(outlook: Outlook, ground: Ground | None, target: Fighter, way: Way) -> Sequence[Footing]:
    """Where the way reaches the target from. With no map that is anywhere, unless the target has said how far it is."""
    if ground:
        return ground.footings(target, way)
    if outlook.e.exchange is None or (distance := stated_distance(outlook.e, outlook.me, target)) is None:
        return (STAYING,)
    if way.action_type.contest == "missile":
        return [Footing(margin=range_penalty(distance, way.weapon.range))] if distance <= way.weapon.range else []
    run = 0 if way.second else max(allowance(outlook.e, outlook.me))
    return [STAYING] if distance <= run + way.weapon.reach + 1 else []


def provoked(outlook: Outlook, target: Fighter) -> float:
    """What it costs that the target may answer an attack on it."""
    may_answer = target.unused or target.second_weapon == "unused"
    if outlook.e.exchange or target.surprised or not may_answer:
        return 0
    return PROVOKING * outlook.per_action(target, outlook.me)


def _is_ready(me: Fighter, way: Way) -> bool:
    action_type = way.action_type
    if action_type.family == "manoeuvre" or price(me, action_type.cost, way.second) is None:
        return False
    if action_type.contest == "melee":
        return action_type.key == "quick" or not (
            me.on_ground or (me.hold and action_type.key in ("strategic", "outreaching"))
        )
    if action_type.among and way.weapon.kind == "bow":
        return (me.drawn == way.weapon.name) == (action_type.key == "loose")
    return action_type.key != "fire" or way.weapon.loaded > 0


def _may_strike(outlook: Outlook, target: Fighter, way: Way) -> bool:
    if way.action_type.contest == "grapple":
        return holds.may_grapple(outlook, target)
    return way.action_type.key != "outreaching" or way.weapon.reach > target.sheet.longest_reach


def _guard(outlook: Outlook, way: Way) -> float:
    """What the +1 to defence of a cautious or outreaching attack is worth."""
    me = outlook.me
    if me.cautious or me.outreaching:
        return 0
    declared = sum(outlook.worth_of(a) - outlook.worth_of(a, -1) for _, a in outlook.declared_on_me())
    return declared + GUARDING * ONE_PIP * outlook.danger * (0.5 if outlook.e.exchange else 1)
