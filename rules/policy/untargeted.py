"""Scores the actions with no target: standing up, arming, drawing, loading, aiming, evading and moving."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from rules.actions import ACTION_TYPES
from rules.actions.handling import free_slot
from rules.actions.missiles import AIM
from rules.board.movement import Zone, arms_reach, reach_of, where_is
from rules.combat.counters import price
from rules.model.sheet import MAX_GEAR, Square, Weapon
from rules.policy.builds import Build, build_of
from rules.policy.holds import has_hands
from rules.policy.outlook import PLUS_ONE, Choice, Outlook
from rules.policy.positioning import Positioning
from rules.policy.wayfinding import metres_to_go
from rules.tactics.estimates import defence

PREPARING = 0.45
"""The score for drawing or loading, as a fraction of the shot's score."""
AIMING = 0.75
"""The chance that the fighter still has its aim when it shoots."""
DODGING = 0.5
"""The factor on the score for dodging a blow. It is below 1 since getting away only delays the enemy."""
_ROUNDS_AHEAD = 2
"""How many rounds a better weapon is expected to be used for."""
_MOST_DROPPED_WEAPONS = 4
_DODGES_UNTIL_ROUND = 6
"""After this round nobody dodges without striking, so that a chase cannot go on for ever."""


def untargeted_actions(outlook: Outlook, positioning: Positioning | None, *, out_of_reach: bool) -> Iterator[Choice]:
    """Yields each useful action with no target. If every enemy is `out_of_reach`, the fighter also moves closer."""
    arming = list(_arming(outlook))
    choices = [*_standing(outlook), *_shooting(outlook, out_of_reach), *_evading(outlook)]
    choices += (choice for choice, square in arming if not (positioning and square))
    choices = [choice for choice in choices if choice.worth > 0]
    if positioning is None:
        yield from choices
        return
    # Picking up a weapon makes its own move, and there is no move before using the second weapon.
    lying = [(choice, square) for choice, square in arming if square]
    yield from (choice for choice, _ in lying)
    yield from (choice for choice in choices if choice.second)
    choices = [choice for choice in choices if not choice.second]
    if out_of_reach:
        yield from _closing_in(outlook, positioning, choices, lying)
    elif choices or _may_run(outlook) or outlook.hazard(outlook.me, positioning.here):
        footing = positioning.safest()
        if footing.square and outlook.hazard(outlook.me, positioning.here):
            choices.append(Choice(1e-6, ACTION_TYPES["move"]))
        dodged = positioning.dodged(footing.square) if footing.square else 0
        if dodged and _may_run(outlook):
            choices.append(Choice(1e-6, ACTION_TYPES["move"]))
        risk = (1 - DODGING * _may_run(outlook)) * dodged - footing.worth
        yield from (choice._replace(square=footing.square, risk=risk) for choice in choices)


def _may_run(outlook: Outlook) -> bool:
    """Returns whether to consider running or evading: only if facing a powerful attack, and with allies left."""
    if not outlook.allies or outlook.e.round > _DODGES_UNTIL_ROUND:
        return False
    return any(attempt.action_type.cost == "powerful" for _, attempt in outlook.declared_on_me())


def _closing_in(
    outlook: Outlook, positioning: Positioning, choices: list[Choice], lying: list[tuple[Choice, Square]]
) -> Iterator[Choice]:
    """Adds a move toward an enemy or a dropped weapon to each of `choices`, and also yields that move by itself.

    If an unconscious fighter blocks the way, yields a push to clear it.
    """
    me = outlook.me
    zones = [(Zone("", square, arms_reach(me.sheet)), choice.worth) for choice, square in lying]
    zones += [
        (Zone("", where_is(x), reach_of(me.sheet.at_hand[0])), outlook.per_action(me, x)) for x in outlook.targets
    ]
    zones = [zone for zone in zones if zone[1]]
    if not (zones and me.unused):
        yield from choices
        return
    left, progress = metres_to_go(outlook.e, me, zones), max(worth for _, worth in zones)
    square = positioning.toward(left, zones[0][0].square)
    if square is None and (shove := positioning.shove(left)):
        yield Choice(progress, ACTION_TYPES["push"], target=shove[0].id, square=shove[1])
    # Evading takes all of a fighter's actions, which costs nothing if it has only one or nowhere to go.
    if (me.unused == 1 if square else positioning.is_under_fire()) and me.evading != "declared":
        choices = [*choices, Choice(1e-6, ACTION_TYPES["evade"])]
    if square is None:
        yield from choices
        return
    for choice in (Choice(0, ACTION_TYPES["move"]), *choices):
        yield choice._replace(worth=choice.worth + progress, square=square)


def _best_action(outlook: Outlook) -> float:
    return max(outlook.per_action(outlook.me, enemy) for enemy in outlook.enemies)


def _standing(outlook: Outlook) -> Iterator[Choice]:
    if outlook.me.on_ground and not outlook.me.hold:
        yield Choice(1.5 * _best_action(outlook) + PLUS_ONE * outlook.danger, ACTION_TYPES["stand"])


def _shooting(outlook: Outlook, out_of_reach: bool) -> Iterator[Choice]:
    me = outlook.me
    for attack in build_of(me.sheet).attack_options:
        if attack.action_type.contest != "missile" or attack.action_type.cost != "quick":
            continue
        weapon = attack.weapon
        shots = [(attack.skill - defence(enemy.sheet, "missile"), enemy) for enemy in outlook.enemies]
        rated = ((outlook.blow(x, n, attack.force), n, x) for n, x in shots)
        shot, margin, enemy = max(rated, key=lambda each: each[0])
        if weapon.kind == "bow" and me.drawn is None:
            # With a target in range and a powerful action to spend, draw-and-shoot is used instead.
            if out_of_reach or not price(me, "powerful"):
                yield Choice(PREPARING * shot, ACTION_TYPES["draw-bow"], weapon, second=attack.second)
        elif weapon.kind == "gun" and weapon.fired:
            wanted = PREPARING * shot / (1 + 3 * weapon.loaded)
            yield Choice(wanted, ACTION_TYPES["load"], weapon, second=attack.second)
            yield Choice(wanted * min(weapon.fired, 4), ACTION_TYPES["reload"], weapon, second=attack.second)
        is_favoured = shot >= outlook.rates(me, enemy).quick and (weapon.kind != "gun" or weapon.loaded)
        if is_favoured and not (me.aiming or me.hold):
            yield Choice(AIMING * (outlook.blow(enemy, margin + AIM, attack.force) - shot), ACTION_TYPES["aim"])


def _evading(outlook: Outlook) -> Iterator[Choice]:
    """Yields evading, but only against a declared attack. Otherwise both sides could evade for ever."""
    if outlook.me.evading == "no" and _may_run(outlook):
        saved = sum(outlook.worth_of(a) - outlook.worth_of(a, -2) for _, a in outlook.declared_on_me())
        yield Choice(DODGING * saved, ACTION_TYPES["evade"])


def _arming(outlook: Outlook) -> Iterator[tuple[Choice, Square | None]]:
    """Yields each wield, stow or pick-up that improves the fighter's weapons. A pick-up comes with the weapon's square.

    Only an unarmed fighter picks up someone else's weapon.
    """
    me, sheet = outlook.me, outlook.me.sheet
    if not me.unused:
        return
    for weapon in sheet.weapons:
        if weapon.slot != "stowed" or weapon.natural:
            continue
        if free_slot(sheet, weapon, its_own=True):
            yield Choice(_gain(outlook, weapon), ACTION_TYPES["wield"], weapon), None
        elif sheet.held and (gain := _gain(outlook, weapon, sheet.held[0]) - _best_action(outlook)) > 0:
            yield Choice(gain / 2, ACTION_TYPES["stow"], sheet.held[0]), None
    if outlook.e.dropped and len(sheet.weapons) < MAX_GEAR:
        takes_any = not sheet.held and has_hands(me)
        lying = sorted(outlook.e.dropped, key=lambda item: item.owner != me.id)
        for item in [item for item in lying if takes_any or item.owner == me.id][:_MOST_DROPPED_WEAPONS]:
            if free_slot(sheet, item.weapon) and (gain := _gain(outlook, item.weapon)) > 0:
                yield Choice(gain, ACTION_TYPES["pick-up"], item.weapon), item.square


def _gain(outlook: Outlook, weapon: Weapon, instead_of: Weapon | None = None) -> float:
    """Scores how much better the fighter would fight with the weapon in hand."""
    me = outlook.me
    if (armed := _armed(build_of(me.sheet), weapon, instead_of)) is None:
        return 0
    after = me.but(sheet=armed.sheet)
    before = max(outlook.in_a_round(me, enemy) for enemy in outlook.enemies)
    more = max(outlook.in_a_round(after, enemy) for enemy in outlook.enemies) - before
    parry = min(2, armed.sheet.parrying_weapon.combat - me.sheet.parrying_weapon.combat)
    once = weapon.kind == "thrown" and not weapon.natural
    return (more + PLUS_ONE * parry * outlook.danger) * (0.5 if once else _ROUNDS_AHEAD)


@lru_cache(maxsize=512)
def _armed(build: Build, weapon: Weapon, instead_of: Weapon | None) -> Build | None:
    """Returns the build with the weapon in hand, or None if no hand is free for it."""
    kept = (x.but(slot="stowed") if x == instead_of else x for x in build.sheet.weapons if x != weapon)
    sheet = replace(build.sheet, weapons=tuple(kept))
    beside_the_main = sheet.in_slot("main") and not sheet.in_slot("second")
    if (slot := free_slot(sheet, weapon, "second" if beside_the_main else None)) is None:
        return None
    others = (x.but(slot="stowed") if x.slot == slot else x for x in sheet.weapons)
    return build_of(replace(sheet, weapons=(*others, weapon.but(slot=slot))))
