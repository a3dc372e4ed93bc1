"""What a fight is fought for: each side's goals, how one of them decided it, and the events that a GM has prepared."""

from dataclasses import dataclass
from typing import Literal

from rules.model.grid import Area
from rules.model.value import Value

GoalKind = Literal["survive", "defeat", "escape", "protect"]

MAX_GOALS = 100
MAX_TRIGGERS = 20
MAX_TRAP_DAMAGE = 10**9
LAST_ROUND = 99
"""The latest round that a goal or a trigger can name."""


@dataclass(frozen=True)
class Goal(Value):
    """One side's goal, such as `Goal("Party", "defeat", fighter=3, rounds=4)`: defeat fighter 3 before round 4 ends."""

    side: str
    kind: GoalKind
    fighter: int | None = None
    """A negative id stands for a fighter who has yet to join. See `Join.stands_for`."""
    rounds: int | None = None
    """The round whose end wins a "survive" goal, and loses a "defeat" or "escape" goal."""


@dataclass(frozen=True)
class Verdict(Value):
    """How a goal, or the GM, decided the fight. It stands even if play goes on."""

    why: Literal["met", "down", "fled", "late", "named"]
    """The goal was met; or it was lost, because its fighter is down or has fled or time ran out; or the GM chose."""
    winner: str | None
    """None if a side lost and several others are left."""
    round: int
    goal: Goal | None = None


@dataclass(frozen=True)
class Trigger(Value):
    """What commands call an event: something that happens once, when the one condition that is set comes true.

    A negative id stands for a fighter who has yet to join. See `Join.stands_for`.
    """

    round: int | None = None
    hurt: int | None = None
    """The fighter who must be at half health or less."""
    down: int | None = None
    area: tuple[Area, ...] = ()
    side: str = ""
    """The side, one of whose fighters must enter `area`."""
    say: str = ""
    reveal: tuple[int, ...] = ()
    """Those who are to join once it has happened. The engine only keeps the list: the caller brings them in."""
    damage: int = 0
    """Dealt to whoever entered `area`."""
    happened: bool = False
