"""Statistics over many simulated fights."""

import math
from collections import Counter
from dataclasses import dataclass, field

from rules.policy.simulation import Outcome

_Z = 1.96


@dataclass
class Chance:
    """A side's wins in simulated fights from one position. If that `is_certain`, one fight says it all."""

    wins: float = 0
    fights: float = 0
    is_certain: bool = False

    def add(self, has_won: bool) -> None:
        """Counts one more fight."""
        self.wins, self.fights = self.wins + has_won, self.fights + 1

    @property
    def share(self) -> float:
        """The share of the fights that were won."""
        return self.wins / self.fights if self.fights else 0.5

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% Wilson interval of `share`, within 0 to 1."""
        n, share = self.fights, self.share
        if not n or self.is_certain:
            return (share, share) if n else (0, 1)
        centre = (share + _Z**2 / (2 * n)) / (1 + _Z**2 / n)
        spread = _Z * math.sqrt(share * (1 - share) / n + _Z**2 / (4 * n * n)) / (1 + _Z**2 / n)
        return max(0.0, min(share, centre - spread)), min(1.0, max(share, centre + spread))

    @property
    def margin(self) -> float:
        """The margin of error of `share`, at 95% confidence."""
        low, high = self.interval
        return max(self.share - low, high - self.share) if self.fights else 1


@dataclass
class Totals:
    """Counts wins by side, fights by length in rounds, and how often each fighter ended up down."""

    fights: int = 0
    exchanges: int = 0
    wins: Counter[str | None] = field(default_factory=Counter)
    rounds: Counter[int] = field(default_factory=Counter)
    falls: Counter[int] = field(default_factory=Counter)

    def add(self, outcome: Outcome) -> None:
        """Counts one more fight."""
        self.fights += 1
        self.exchanges += outcome.exchanges
        self.wins[outcome.winner] += 1
        self.rounds[outcome.rounds] += 1
        self.falls.update(outcome.fallen)

    def interval(self, side: str | None) -> tuple[float, float]:
        """Returns the 95% Wilson interval of the side's win rate, within 0 to 1."""
        return Chance(self.wins[side], self.fights).interval

    def margin(self, side: str | None) -> float:
        """Returns the margin of error of the side's win rate, at 95% confidence. It is never zero."""
        return Chance(self.wins[side], self.fights).margin

    def rounds_at(self, share: float) -> int:
        """Returns a quantile of fight length in rounds: a `share` of 0.5 gives the median."""
        return sorted(self.rounds.elements())[min(self.fights - 1, int(share * self.fights))]
