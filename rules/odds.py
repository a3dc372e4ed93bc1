"""Exact chances, found by running the engine's own resolver on every way the dice can fall."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import chain, repeat
from typing import NamedTuple

from rules.bout import Bout
from rules.declaring import Prepared, carry_out, declare
from rules.events import Rolled

_ROLLS = [(first, second) for first in range(1, 7) for second in range(1, 7)]


class Odds(NamedTuple):
    hit: Fraction
    damage: Fraction
    stun: Fraction
    """Expected values, after armor and with misses counted."""
    fell: Fraction


def odds(prepared: Prepared) -> Odds:
    """For an action that nobody interferes with."""
    target = prepared.attempt.target
    hit = damage = stun = fell = Fraction(0)
    for weight, bout in _outcomes(prepared, deep=True):
        after = bout.e[target.id]
        hit += weight * _succeeded(bout)
        damage += weight * (after.damage - target.damage)
        stun += weight * (after.stun - target.stun)
        fell += weight * (target.awake and not after.awake)
    return Odds(hit, damage, stun, fell)


def chance_to_hit(prepared: Prepared) -> Fraction:
    return Fraction(sum(_succeeded(bout) for _, bout in _outcomes(prepared, deep=False)), len(_ROLLS))


def _succeeded(bout: Bout) -> bool:
    return next((event.success for event in bout.events if isinstance(event, Rolled)), False)


def _outcomes(prepared: Prepared, *, deep: bool) -> Iterator[tuple[Fraction, Bout]]:
    """With `deep`, a roll that leads to another (keeping one's feet) is followed down each of its 36 ways too."""
    declared = Bout(prepared.attempt.e, lambda: 1)
    declaration = declare(declared, prepared, "act")
    pending: list[tuple[int, ...]] = list(_ROLLS)
    while pending:
        dice = pending.pop()
        bout = Bout(declared.e, chain(dice, repeat(1)).__next__)
        carry_out(bout, declaration)
        if deep and 2 * sum(isinstance(event, Rolled) for event in bout.events) > len(dice):
            pending += [dice + more for more in _ROLLS]
        else:
            yield Fraction(1, 6 ** len(dice)), bout
