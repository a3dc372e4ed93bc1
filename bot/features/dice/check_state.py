"""A check and its results so far. One that waits for players is stored, so a new field needs a default."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from rules.model.dice import Modifier, Roll, Score, success_roll


@dataclass(frozen=True)
class Attempt:
    """One character's part in a check."""

    name: str
    level: int
    is_secret: bool
    """Its modifiers are left out of the result."""
    player: int | None
    result: tuple[Score, Score, bool] | None = None


@dataclass(frozen=True)
class Check:
    """What is rolled, against what, and by whom."""

    skill: str
    modifier: int
    resisted: Modifier
    """The difficulty, or the opponent's skill."""
    opponent: str | None
    opponent_is_secret: bool
    attempts: tuple[Attempt, ...]
    down: tuple[str, ...] = ()
    """The names of those who were called on, and cannot roll."""

    @property
    def waiting(self) -> list[Attempt]:
        """Those who have yet to roll."""
        return [attempt for attempt in self.attempts if attempt.result is None]

    def rolled(self, roll: Roll, chosen: Callable[[Attempt], bool]) -> "Check":
        """Returns the check after the `chosen` have rolled, unless they had already."""
        return replace(
            self, attempts=tuple(self._with_result(x, roll) if chosen(x) and not x.result else x for x in self.attempts)
        )

    def _with_result(self, attempt: Attempt, roll: Roll) -> Attempt:
        added = ((self.skill, attempt.level), *[("modifier", self.modifier)] * bool(self.modifier))
        own, other, success = success_roll(roll, added, (self.resisted,))
        own = replace(own, modifiers=None) if attempt.is_secret else own
        other = replace(other, modifiers=None) if self.opponent_is_secret else other
        return replace(attempt, result=(own, other, success))
