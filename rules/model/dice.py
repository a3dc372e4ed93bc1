"""The success roll, which decides every contest in the game."""

from collections.abc import Callable
from dataclasses import dataclass

Roll = Callable[[], int]
"""A function that rolls one six-sided die."""

Modifier = tuple[str, int]
"""A label and an amount, such as `("aim", 2)`."""


@dataclass(frozen=True)
class Score:
    """One side's die and modifiers. `modifiers` is None in a redacted copy, for a viewer who may not see them."""

    die: int
    modifiers: tuple[Modifier, ...] | None = ()

    @property
    def total(self) -> int:
        total = self.die
        for _, amount in self.modifiers or ():
            total += amount
        return total


def beats(attack: Score, defence: Score) -> bool:
    """Returns whether the attack wins. It needs the higher total, except that a 6 always beats a 1."""
    if abs(attack.die - defence.die) == 5:
        return attack.die == 6
    return attack.total > defence.total


def success_roll(roll: Roll, attack: tuple[Modifier, ...], defence: tuple[Modifier, ...]) -> tuple[Score, Score, bool]:
    """Rolls the attacker's die, then the defender's. Returns both scores and whether the attacker won."""
    first, second = Score(roll(), attack), Score(roll(), defence)
    return first, second, beats(first, second)
