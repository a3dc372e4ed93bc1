"""Scores holds, takedowns and disarming for the advantage that they give, apart from any damage or stun."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Literal, NamedTuple

from rules.actions import ACTION_TYPES
from rules.actions.grappling import LEAST_STUN
from rules.combat.counters import price
from rules.model.sheet import half
from rules.model.state import Fighter
from rules.policy.builds import Build, Force, build_of, share_lost
from rules.policy.outlook import PLUS_ONE, Choice, Outlook
from rules.policy.positioning import Footing, Positioning
from rules.tactics.estimates import chance, situational_margin

HOLDING = 0.6
"""How many rounds a hold is expected to last."""
FELLING = 0.7
"""What being thrown costs a fighter, in actions. It is below 1 because the fighter may fight on without getting up."""
DISARMING = 0.7
"""The factor on the score for taking a weapon. It is below 1 because the enemy may have another or take it back."""
STAYING_IN_IT = 1.5
"""How many times a hazard is expected to hurt someone who is pushed onto it, and must spend an action to get off."""
_LEAST_DISARM_CHANCE = 0.25


class AfterWinning(NamedTuple):
    """Whether to hold on or let go after winning a grappling roll, and the score of doing so."""

    worth: float
    then: Literal["hold", "let-go"]


def has_hands(fighter: Fighter) -> bool:
    """Returns whether the fighter would take another's weapon. A beast, with only claws or the like, would not."""
    weapons = fighter.sheet.weapons if fighter.brought is None else fighter.brought
    return not weapons or not all(weapon.natural for weapon in weapons)


def willingness(fighter: Fighter) -> float:
    """Returns a multiplier for grappling scores. It is below 1 if armed and not in a hold, to favour weapons."""
    return 0.75 if fighter.sheet.held and not fighter.hold else 1


def may_grapple(outlook: Outlook, target: Fighter) -> bool:
    """Returns whether `outlook.me` can grapple the target: no third fighter holds either, or is about to."""
    if hold := outlook.me.hold:
        return hold.partner == target.id
    return target.hold is None and not outlook.is_being_grappled(target)


def worth_of_hold(outlook: Outlook, partner: Fighter, position: str) -> float:
    """Returns how much better it is to be in a hold with `partner`, in this position, than to be free."""
    me = outlook.me
    between = outlook.in_a_round(me, partner) + outlook.in_a_round(partner, me)
    helpers = sum(outlook.in_a_round(ally, partner) for ally in outlook.allies) / len(outlook.enemies)
    others = outlook.danger - outlook.in_a_round(partner, me) / (1 + len(outlook.allies))
    lead = {"dominant": 1, "neutral": 0, "inferior": -1}[position]
    return HOLDING * PLUS_ONE * (lead * between + helpers - 2 * others)


def _worth_now(outlook: Outlook) -> float:
    hold = outlook.me.hold
    return worth_of_hold(outlook, outlook.e[hold.partner], hold.position) if hold else 0


def worth_of_winning(outlook: Outlook, target: Fighter) -> AfterWinning:
    """Returns whether the fighter should hold on or let go if it wins a grappling roll, and what that scores."""
    held = worth_of_hold(outlook, target, "dominant") if target.side != outlook.me.side else 0
    return AfterWinning(max(0, held) - _worth_now(outlook), "hold" if held > 0 else "let-go")


def wants_to_let_go(outlook: Outlook) -> bool:
    """Returns whether the fighter may leave its hold for free, and is better off out of it."""
    hold = outlook.me.hold
    if hold is None or hold.way_out != "let-go" or not outlook.enemies:
        return False
    return outlook.e[hold.partner].side == outlook.me.side or _worth_now(outlook) < 0


def techniques(outlook: Outlook, reaches: Callable[[Fighter], Footing | None]) -> Iterator[Choice]:
    """Yields each useful push, throw, disarm, reversal and escape that the fighter can pay for."""
    e, me = outlook.e, outlook.me
    if not me.unused:
        return
    powerful = price(me, "powerful") is not None
    for target in outlook.targets:
        if not may_grapple(outlook, target):
            continue
        margin = me.sheet.grapple - target.sheet.grapple + situational_margin(e, me, target, "grapple", me.sheet.reach)
        if margin < -2 and not me.hold:
            continue
        if (footing := reaches(target)) is None:
            continue
        for word, worth, then in _techniques_on(outlook, target, margin + footing.margin, powerful):
            if worth > 0:
                yield Choice(
                    worth * willingness(me), ACTION_TYPES[word], None, target.id, footing.square, then, -footing.worth
                )


def pushes_into_hazards(outlook: Outlook, positioning: Positioning) -> Iterator[Choice]:
    """Yields a push on each target that can be pushed onto a hazard, from the best square for that."""
    e, me = outlook.e, outlook.me
    for target in outlook.targets if me.unused else ():
        squares = positioning.to_push_onto_a_hazard(target) if may_grapple(outlook, target) else {}
        if not squares:
            continue
        square = max(squares, key=positioning.worth)
        margin = me.sheet.grapple - target.sheet.grapple + situational_margin(e, me, target, "grapple", me.sheet.reach)
        wins = chance(margin - max(0, target.sheet.power - me.sheet.power))
        falls = sum(worth for word, worth, _ in _techniques_on(outlook, target, margin, False) if word == "push")
        worth = falls + wins * outlook.still_up(target) * STAYING_IN_IT * outlook.hazard(target, squares[square])
        move = None if square == me.square else square
        yield Choice(worth, ACTION_TYPES["push"], None, target.id, move, "let-go", -positioning.worth(square))


def _techniques_on(
    outlook: Outlook, target: Fighter, margin: int, powerful: bool
) -> Iterator[tuple[str, float, Literal["hold", "let-go"]]]:
    me, up = outlook.me, outlook.still_up(target)
    freed = -_worth_now(outlook)
    if not target.on_ground:
        takedown = margin - max(0, target.sheet.power - me.sheet.power)
        down = up * FELLING * outlook.per_action(target, me) * (target.sheet.speed > target.penalty)
        thrown = outlook.blow(target, takedown, Force(half(me.sheet.power), 2, LEAST_STUN)) + chance(takedown) * down
        yield "push", thrown * (1 - chance(target.sheet.agility)) + chance(takedown) * freed, "let-go"
        if powerful:
            yield "throw", thrown + chance(takedown) * freed, "let-go"
    disarms = chance(margin + me.sheet.free_hands - 3)
    if powerful and target.sheet.held and has_hands(me) and disarms >= _LEAST_DISARM_CHANCE:
        winning = worth_of_winning(outlook, target)
        gain = up * _worth_of_disarming(outlook, target) + winning.worth
        yield "disarm", disarms * gain, winning.then
    if me.hold and me.hold.way_out == "escape":
        yield "escape", chance(margin) * freed, "let-go"
        if powerful and me.hold.position == "inferior":
            winning = worth_of_winning(outlook, target)
            yield "reversal", chance(margin + 1) * winning.worth, winning.then


def _worth_of_disarming(outlook: Outlook, target: Fighter) -> float:
    """Scores disarming the target: higher if the fighter has a free hand to keep the weapon, which otherwise drops."""
    build = build_of(target.sheet)
    weaker = 1 - outlook.threat(target.but(sheet=_disarmed(build).sheet)) / outlook.threat(target)
    if weaker <= 0:
        return 0
    picking_up = outlook.per_action(target, outlook.me)
    if not outlook.me.sheet.free_hands:
        return picking_up
    easier = min(2, target.sheet.parrying_weapon.combat - _disarmed(build).sheet.parrying_weapon.combat)
    left = outlook.weight(target) * (1 - share_lost(build, target.total_damage))
    return DISARMING * left * (1 - (1 - weaker) / (1 + PLUS_ONE * easier))


@lru_cache(maxsize=256)
def _disarmed(build: Build) -> Build:
    sheet = build.sheet
    return build_of(replace(sheet, weapons=tuple(x for x in sheet.weapons if x is not sheet.held[0])))
