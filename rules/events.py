"""The events that report what a command did. They are stored: never change a `kind`, and give new fields a default.

An optional number is None only in a redacted copy, made for a viewer who may not see the number.
"""

from dataclasses import dataclass
from typing import Literal

from rules.model.dice import Score
from rules.model.goals import Goal, Verdict
from rules.model.grid import Allowance
from rules.model.sheet import Square
from rules.model.state import Cost, Fighter, Role, Stakes
from rules.model.value import Value


@dataclass(frozen=True)
class Tally:
    """A snapshot of a fighter's wounds and of how many actions it has left."""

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
    """The fight began. `dice` has a (fighter, die) pair for each tie-break in the turn order."""

    order: tuple[int, ...]
    dice: tuple[tuple[int, int], ...] = ()
    kind: Literal["started"] = "started"


@dataclass(frozen=True)
class TurnBegan(Value):
    """A turn began. `formation` lists the allies who can carry out a plan in it."""

    fighter: int
    round: int
    formation: tuple[int, ...] = ()
    kind: Literal["turn-began"] = "turn-began"


@dataclass(frozen=True)
class TurnEnded(Value):
    """A turn ended. `why` is "spent" if no action was left. `recovered` is the stun that wore off."""

    fighter: int
    why: Literal["done", "spent", "incapacitated", "skipped"]
    recovered: int | None = 0
    refilled: bool | None = True
    kind: Literal["turn-ended"] = "turn-ended"


@dataclass(frozen=True)
class Stage(Value):
    """The exchange reached a new stage."""

    stage: Literal["opened", "cover", "resolving"]
    kind: Literal["stage"] = "stage"


@dataclass(frozen=True)
class Declared(Value):
    """A fighter declared an action and paid for it. `deed` is the key of the action type."""

    fighter: int
    step: Role
    deed: str
    cost: Cost
    paid: int | None
    """How many actions it cost. 0 if it was free, or used the second weapon's extra action."""
    target: int | None = None
    weapon: str | None = None
    second_weapon: bool = False
    allowance: Allowance | None = None
    """How far the fighter may move. Set only when there is no map."""
    square: Square | None = None
    where: str | None = None
    description: str | None = None
    in_formation: bool = False
    kind: Literal["declared"] = "declared"
    modifier: int | None = 0
    """The modifier that the player claimed for the roll."""
    others: tuple[int, ...] = ()
    """A manoeuvre's targets after the first."""
    ward: int | None = None
    """For cover: the ally who is covered. Release 1.1.0 did not record it."""


@dataclass(frozen=True)
class Passed(Value):
    """A fighter declined to answer the window."""

    fighter: int
    kind: Literal["passed"] = "passed"


@dataclass(frozen=True)
class StakesSet(Value):
    """The GM decided what an improvised action does to the action that it answers: stop it, penalise it, or nothing."""

    fighter: int
    stakes: Stakes
    kind: Literal["stakes-set"] = "stakes-set"


@dataclass(frozen=True)
class Rolled(Value):
    """A roll was made. `deed` is the action type's key, or None for a roll to stay standing.

    `target` is None if the roll was against a fixed difficulty.
    """

    fighter: int
    deed: str | None
    target: int | None
    attack: Score
    defence: Score
    success: bool
    kind: Literal["rolled"] = "rolled"


@dataclass(frozen=True)
class Wounded(Value):
    """A fighter took damage or stun. `by` is the attacker, or None if the GM dealt the wound."""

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
    """The GM removed damage or stun from a fighter."""

    fighter: int
    damage: int | None
    stun: int | None
    kind: Literal["healed"] = "healed"


@dataclass(frozen=True)
class Ticked(Value):
    """An effect, a hazard or a trap hurt a fighter, or an effect healed it. `effect` is None for a secret effect."""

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
    """An action became impossible. Its cost is wasted, unless it was only `planned` and so not yet paid for."""

    fighter: int
    deed: str
    reason: str | None
    planned: bool = False
    kind: Literal["lost"] = "lost"
    on: int | None = None
    """Set if the action has several targets and was lost only against this one."""


@dataclass(frozen=True)
class Closed(Value):
    """The exchange is over. `tallies` has the wounds and remaining actions of everyone who acted or was targeted."""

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
    "fled", "surrendered", "rejoined", "takes-the-blow", "temper",
]  # fmt: skip


@dataclass(frozen=True)
class Changed(Value):
    """A small change to one fighter. `what` says which change, and decides which other fields are set."""

    what: Change
    fighter: int
    other: int | None = None
    text: str | None = None
    number: int | None = None
    kind: Literal["changed"] = "changed"
    square: Square | None = None


@dataclass(frozen=True)
class Called(Value):
    """An announcement about the whole encounter, such as that it is decided."""

    what: Literal["decided", "nobody-awake", "stand-off", "map-made", "map-painted", "map-off", "entrance"]
    text: str | None = None
    kind: Literal["called"] = "called"


@dataclass(frozen=True)
class GoalChanged(Value):
    """The GM set a goal, or removed one."""

    goal: Goal
    removed: bool = False
    kind: Literal["goal-changed"] = "goal-changed"


@dataclass(frozen=True)
class Judged(Value):
    """A goal, or the GM, decided the fight."""

    verdict: Verdict
    kind: Literal["judged"] = "judged"


@dataclass(frozen=True)
class Triggered(Value):
    """An event that the GM prepared has happened, and `text` is to be read out."""

    text: str
    kind: Literal["triggered"] = "triggered"


Event = (
    Started | TurnBegan | TurnEnded | Stage | Declared | Passed | StakesSet | Rolled
    | Wounded | Healed | Did | Lost | Closed | Changed | Called | Ticked | GoalChanged | Judged | Triggered
)  # fmt: skip
