"""Steadies the chances of a fight's positions by letting each borrow evidence from its neighbours.

A large fight leaves time for only a dozen simulations of each position, and such figures jump about. But an exchange in
which nobody was hurt hardly changes the chance, so the simulations on one side of it say much about the other side.
This is a Kalman smoother, written in counts of fights.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from bot.simulating.totals import Chance
from rules import Encounter

_A_QUIET_EXCHANGE = 0.15
"""How much an exchange changes if it only uses up actions. Taking a fighter from unhurt to down counts as 2."""
_A_TURN_GIVEN_UP = 0.5
_DRIFT_IN_A_FIGHT = 2
"""The variance of all of a fight's changes in the chance p, as a multiple of p(1 - p)."""


def drifts(positions: Sequence[Encounter]) -> list[float]:
    """Returns how far the chance may drift from each position to the next, going by how much happened in between."""
    changes = [_A_QUIET_EXCHANGE + _change(before, after) for before, after in pairwise(positions)]
    return [_DRIFT_IN_A_FIGHT * change / sum(changes) for change in changes]


def smoothed(chances: Sequence[Chance], drift: Sequence[float]) -> list[Chance]:
    """Returns each chance with the fights that it can borrow from earlier and from later positions."""
    earlier, later = _borrowed(chances, drift), list(_borrowed(chances[::-1], drift[::-1]))[::-1]
    return [
        own if own.is_certain else Chance(own.wins + one.wins + other.wins, own.fights + one.fights + other.fights)
        for own, one, other in zip(chances, earlier, later, strict=True)
    ]


def _borrowed(chances: Sequence[Chance], drift: Sequence[float]) -> Iterator[Chance]:
    """Yields what all the positions before each one say about it. Across a drift of 0.1, that is at most 10 fights."""
    yield (carried := Chance())
    for chance, step in zip(chances, drift, strict=False):
        wins, fights = (0, 0) if chance.is_certain else (carried.wins + chance.wins, carried.fights + chance.fights)
        kept = 1 / (1 + step * fights)
        yield (carried := Chance(wins * kept, fights * kept))


def _change(before: Encounter, after: Encounter) -> float:
    def strength(e: Encounter, id: int) -> float:
        fighter = e.fighters.get(id)
        return 2 - fighter.total_damage / fighter.sheet.health if fighter and fighter.in_fight else 0

    wounds = sum(abs(strength(after, id) - strength(before, id)) for id in {*before.fighters, *after.fighters})
    return wounds + _A_TURN_GIVEN_UP * (before.exchanges == after.exchanges and before.turns != after.turns)
