"""The success roll, which every contest in the game comes down to."""

from collections.abc import Callable
from dataclasses import dataclass

Roll = Callable[[], int]
"""Gives one six-sided die."""

Modifier = tuple[str, int]
"""What it is for, and what it adds."""


@dataclass(frozen=True)
class Score:
    """One side of a roll. `modifiers` is None in a copy made for someone who may not know them."""

    die: int
    modifiers: tuple[Modifier, ...] | None = ()

    @property
    def total(self) -> int:
        total = self.die
        for _, amount in self.modifiers or ():
            total += amount
        return total


def beats(attack: Score, defence: Score) -> bool:
    if abs(attack.die - defence.die) == 5:
        return attack.die == 6
    return attack.total > defence.total


def success_roll(roll: Roll, attack: tuple[Modifier, ...], defence: tuple[Modifier, ...]) -> tuple[Score, Score, bool]:
    """The one who tries rolls first and must get more."""
    first, second = Score(roll(), attack), Score(roll(), defence)
    return first, second, beats(first, second)
