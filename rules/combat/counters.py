"""Counts a fighter's actions: spending them, refilling them after its turn, and losing them to wounds."""

from typing import NamedTuple

from rules.errors import Refusal
from rules.model.state import Cost, Fighter
from rules.refusals import refuse


class Price(NamedTuple):
    """What an action costs: some of the fighter's ordinary actions, or the second weapon's one extra action."""

    actions: int
    second_counter: bool = False


_NOTHING, _ONE, _TWO, _SECOND_COUNTER = Price(0), Price(1), Price(2), Price(0, second_counter=True)


def rebalance(fighter: Fighter) -> Fighter:
    """Updates action counts after wounds change. Wounds remove spent actions first; healing returns them as spent."""
    available = fighter.sheet.speed - fighter.penalty
    if fighter.unused + fighter.used == available:
        return fighter
    unused = min(fighter.unused, available)
    return fighter.but(unused=unused, used=available - unused)


def refill_is_due(fighter: Fighter) -> bool:
    """Returns whether the fighter gets its actions back after its latest turn. At speed 1/n, only every nth turn."""
    return fighter.turns % fighter.sheet.slow == 0


def refill(fighter: Fighter) -> Fighter:
    return fighter.but(
        unused=fighter.sheet.speed - fighter.penalty,
        used=0,
        second_counter_used=False,
        used_powerful=False,
        used_second=False,
    )


def price(fighter: Fighter, cost: Cost, second_weapon: bool = False) -> Price | None:
    """Returns how many actions, and of which kind, the fighter must spend for this cost, or None if it cannot pay."""
    if cost == "quick":
        if second_weapon:
            if fighter.used_powerful and fighter.sheet.speed == 1:
                return None
            if not fighter.second_counter_used:
                return _SECOND_COUNTER
        return _ONE if fighter.unused else None
    if cost == "powerful":
        if fighter.sheet.speed > 1:
            return _TWO if fighter.unused >= 2 else None
        barred = second_weapon or fighter.used_second or fighter.is_at_half_health
        return _ONE if fighter.unused and not barred else None
    if cost == "full-turn":
        return Price(fighter.unused) if fighter.unused and not fighter.used else None
    return _NOTHING


def cannot_pay(fighter: Fighter, cost: Cost, second_weapon: bool) -> Refusal:
    """Returns the refusal that explains why `price` returned None."""
    name, powerful = fighter.name, cost == "powerful"
    spare = fighter.sheet.second if price(fighter, "quick", True) else None
    if fighter.sheet.speed == 1 and (powerful or fighter.used_powerful) and (second_weapon or fighter.used_second):
        affordable = "quick-action" if powerful else "other-weapon"
        return refuse("powerful-and-second", affordable if fighter.unused else "wait-for-refill", fighter=name)
    if not fighter.unused and spare:
        return refuse("no-action", "second-weapon", fighter=name, spare=spare.name)
    if not fighter.unused:
        return refuse("no-action", "wait-for-refill", fighter=name)
    if powerful:
        code = "too-hurt-for-powerful" if fighter.sheet.speed == 1 else "one-action-short"
        return refuse(code, "quick-action", fighter=name)
    return refuse("full-turn-begun", "wait-for-refill", fighter=name)


def pay(fighter: Fighter, cost: Cost, due: Price, second_weapon: bool) -> Fighter:
    return fighter.but(
        unused=fighter.unused - due.actions,
        used=fighter.used + due.actions,
        second_counter_used=fighter.second_counter_used or due.second_counter,
        used_powerful=fighter.used_powerful or cost == "powerful",
        used_second=fighter.used_second or second_weapon,
    )
