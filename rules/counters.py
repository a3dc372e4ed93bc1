"""The pools of counters, and what actions cost."""

from typing import NamedTuple

from rules.errors import Illegal
from rules.state import Cost, Fighter


class Price(NamedTuple):
    actions: int
    second_counter: bool = False


_NOTHING, _ONE, _TWO, _SECOND_COUNTER = Price(0), Price(1), Price(2), Price(0, second_counter=True)


def rebalance(fighter: Fighter) -> Fighter:
    """Moves counters to or from the damage penalty: from used first, and back to used."""
    available = fighter.sheet.speed - fighter.penalty
    if fighter.unused + fighter.used == available:
        return fighter
    unused = min(fighter.unused, available)
    return fighter.but(unused=unused, used=available - unused)


def refill_is_due(fighter: Fighter) -> bool:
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
    """What the action takes from the fighter's counters, or None if it cannot be paid."""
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
        barred = second_weapon or fighter.used_second or not _under_half_health(fighter)
        return _ONE if fighter.unused and not barred else None
    if cost == "full-turn":
        return Price(fighter.unused) if fighter.unused and not fighter.used else None
    return _NOTHING


def cannot_pay(fighter: Fighter, cost: Cost, second_weapon: bool) -> Illegal:
    """Says why `price` gave None."""
    name, powerful = fighter.name, cost == "powerful"
    later = "Actions come back at the end of your own turn."
    if fighter.sheet.speed == 1 and (powerful or fighter.used_powerful) and (second_weapon or fighter.used_second):
        reason = f"At speed 1 or less, {name} cannot take a powerful action and use the second weapon in one round."
    elif not fighter.unused:
        spare = fighter.sheet.second if price(fighter, "quick", True) else None
        hint = f"A quick attack with {spare.name} is still possible." if spare else later
        reason = f"{name} has no unused action. {hint}"
    elif powerful and fighter.sheet.speed == 1:
        reason = f"At speed 1 or less, {name} acts powerfully only while under half damaged. Use a quick action."
    elif powerful:
        reason = f"A powerful action costs 2 actions and {name} has 1. Use a quick action."
    else:
        reason = f"A full-turn action needs all of {name}'s actions, and some are used. {later}"
    return Illegal(reason, "costs")


def pay(fighter: Fighter, cost: Cost, due: Price, second_weapon: bool) -> Fighter:
    return fighter.but(
        unused=fighter.unused - due.actions,
        used=fighter.used + due.actions,
        second_counter_used=fighter.second_counter_used or due.second_counter,
        used_powerful=fighter.used_powerful or cost == "powerful",
        used_second=fighter.used_second or second_weapon,
    )


def _under_half_health(fighter: Fighter) -> bool:
    return 2 * fighter.total_damage < fighter.sheet.health
