"""What happened, as facts. They are stored, so a `kind` never changes and a new field needs a default.

A number typed as optional is None only in a copy made for someone who may not know it.
"""

from dataclasses import dataclass
from typing import Literal

from rules.model.dice import Score
from rules.model.grid import Allowance
from rules.model.sheet import Square
from rules.model.state import Cost, Fighter, Role, Stakes
from rules.model.value import Value


@dataclass(frozen=True)
class Tally:
    """A fighter's counters at one moment."""

    fighter: int
    unused: int
    used: int
    penalty: int
    second_weapon: Literal["none", "unused", "used"]
    damage: int
    stun: int
    health: int

    @classmethod
    def of(cls, f: Fighter) -> "Tally":
        return cls(f.id, f.unused, f.used, f.penalty, f.second_weapon, f.damage, f.stun, f.sheet.health)


@dataclass(frozen=True)
class Started(Value):
    order: tuple[int, ...]
    dice: tuple[tuple[int, int], ...] = ()
    kind: Literal["started"] = "started"


@dataclass(frozen=True)
class TurnBegan(Value):
    fighter: int
    round: int
    formation: tuple[int, ...] = ()
    kind: Literal["turn-began"] = "turn-began"


@dataclass(frozen=True)
class TurnEnded(Value):
    fighter: int
    why: Literal["done", "spent", "incapacitated", "skipped"]
    recovered: int | None = 0
    refilled: bool | None = True
    kind: Literal["turn-ended"] = "turn-ended"


@dataclass(frozen=True)
class Stage(Value):
    """The exchange moves on."""

    stage: Literal["opened", "cover", "resolving"]
    kind: Literal["stage"] = "stage"


@dataclass(frozen=True)
class Declared(Value):
    fighter: int
    step: Role
    deed: str
    cost: Cost
    paid: int | None
    """Ordinary actions; 0 when the second weapon's counter paid."""
    target: int | None = None
    weapon: str | None = None
    second_weapon: bool = False
    allowance: Allowance | None = None
    """Stated when there is no map."""
    square: Square | None = None
    where: str | None = None
    description: str | None = None
    in_formation: bool = False
    kind: Literal["declared"] = "declared"
    modifier: int | None = 0
    """What the player adds to the roll on their own say-so."""
    others: tuple[int, ...] = ()
    """A manoeuvre's further targets."""


@dataclass(frozen=True)
class Passed(Value):
    fighter: int
    kind: Literal["passed"] = "passed"


@dataclass(frozen=True)
class StakesSet(Value):
    fighter: int
    stakes: Stakes
    kind: Literal["stakes-set"] = "stakes-set"


@dataclass(frozen=True)
class Rolled(Value):
    """`deed` is None for a roll to keep one's feet; `target` is None against a difficulty."""

    fighter: int
    deed: str | None
    target: int | None
    attack: Score
    defence: Score
    success: bool
    kind: Literal["rolled"] = "rolled"


@dataclass(frozen=True)
class Wounded(Value):
    """`by` is None when the GM deals the wound."""

    fighter: int
    damage: int | None
    stun: int | None
    by: int | None = None
    power: int | None = None
    charge: int | None = 0
    sharpness: str | None = None
    armor: str | None = None
    absorbed: int | None = 0
    kind: Literal["wounded"] = "wounded"


@dataclass(frozen=True)
class Healed(Value):
    fighter: int
    damage: int | None
    stun: int | None
    kind: Literal["healed"] = "healed"


@dataclass(frozen=True)
class Ticked(Value):
    """An effect hurt or healed its bearer, at the end of its turn. `effect` is None if that is secret."""

    fighter: int
    effect: str | None
    damage: int | None = 0
    stun: int | None = 0
    heals: bool = False
    kind: Literal["ticked"] = "ticked"


@dataclass(frozen=True)
class Did(Value):
    """An action with no roll took effect."""

    fighter: int
    deed: str
    weapon: str | None = None
    kind: Literal["did"] = "did"


@dataclass(frozen=True)
class Lost(Value):
    """A declared action came to nothing, or a planned one (`planned`) was skipped unpaid."""

    fighter: int
    deed: str
    reason: str | None
    planned: bool = False
    kind: Literal["lost"] = "lost"
    on: int | None = None
    """Of several targets, the one on whom it is lost."""


@dataclass(frozen=True)
class Closed(Value):
    """The exchange is over; these are the counters of those involved."""

    tallies: tuple[Tally, ...]
    kind: Literal["closed"] = "closed"


Change = Literal[
    "joined", "left", "covers", "stops-covering", "planned", "plans-cancelled", "plans-halted",
    "incapacitated", "woke", "fell", "went-down-with", "pushed", "followed", "dragged",
    "holds", "clinched", "let-go", "escaped", "took-weapon", "dropped-weapon", "stopped", "spoiled", "deed-done",
    "side", "surprised", "ready", "actions-set", "second-weapon-set", "laid-down", "stood-up", "position",
    "circumstances", "effect-set", "effect-ended", "sheet-synced", "placed",
    "returned", "renamed", "weapons-restored", "recovered", "brought-together", "hold-broken", "may-let-go",
    "push-blocked", "already-down", "hold-resumed", "plan-dropped",
]  # fmt: skip


@dataclass(frozen=True)
class Changed(Value):
    """Something small about one fighter, with another fighter, a name or a number where it has one."""

    what: Change
    fighter: int
    other: int | None = None
    text: str | None = None
    number: int | None = None
    kind: Literal["changed"] = "changed"
    square: Square | None = None


@dataclass(frozen=True)
class Called(Value):
    """Something about the whole fight."""

    what: Literal["decided", "nobody-awake", "stand-off", "map-made", "map-painted", "map-off", "entrance"]
    text: str | None = None
    kind: Literal["called"] = "called"


Event = (
    Started | TurnBegan | TurnEnded | Stage | Declared | Passed | StakesSet | Rolled
    | Wounded | Healed | Did | Lost | Closed | Changed | Called | Ticked
)  # fmt: skip
