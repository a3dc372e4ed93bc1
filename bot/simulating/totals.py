"""What many simulated fights add up to."""

import math
from collections import Counter
from dataclasses import dataclass, field

from rules.simulation import Outcome

_Z = 1.96


@dataclass
class Totals:
    fights: int = 0
    exchanges: int = 0
    wins: Counter[str | None] = field(default_factory=Counter)
    rounds: Counter[int] = field(default_factory=Counter)
    falls: Counter[int] = field(default_factory=Counter)

    def add(self, outcome: Outcome) -> None:
        self.fights += 1
        self.exchanges += outcome.exchanges
        self.wins[outcome.winner] += 1
        self.rounds[outcome.rounds] += 1
        self.falls.update(outcome.fallen)

    def margin(self, side: str | None) -> float:
        """To the far end of the 95% Wilson interval, which is not zero for a side that won every time."""
        n, share = self.fights, self.wins[side] / self.fights
        centre = (share + _Z**2 / (2 * n)) / (1 + _Z**2 / n)
        spread = _Z * math.sqrt(share * (1 - share) / n + _Z**2 / (4 * n * n)) / (1 + _Z**2 / n)
        return abs(centre - share) + spread

    def rounds_at(self, share: float) -> int:
        """The length that this share of the fights did not exceed."""
        return sorted(self.rounds.elements())[min(self.fights - 1, int(share * self.fights))]
