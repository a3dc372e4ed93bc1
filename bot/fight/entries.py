"""Log entries: the engine's events plus the bot's own. They are stored, so never rename a `kind` or `what`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from rules.events import Event
from rules.model.value import Value

Happening = Literal[
    "opened", "ended", "moved", "settings", "paused", "resumed", "idle", "resolved", "out-of-time",
    "away", "gone", "skipped", "benched", "unbenched", "hidden", "revealed", "controller", "order-ended",
    "back", "sheet-gone", "stays-out", "round", "autoplay", "by-hand", "endless", "yields", "gave-way", "declined",
    "called-off", "sprung", "picture", "no-picture", "scene", "read-aloud", "first-gm",
]  # fmt: skip


@dataclass(frozen=True)
class Note(Value):
    """A log entry for something that happened outside the engine, such as a pause."""

    what: Happening
    fighter: int | None = None
    user: int | None = None
    text: str | None = None
    kind: Literal["note"] = "note"


Aspect = Literal[
    "present", "name", "side", "damage", "stun", "awake", "unused", "second-weapon", "square", "on-ground", "surprised",
    "evading", "cautious", "outreaching", "aiming", "drawn", "hold", "may-let-go", "covering", "plans", "effects",
    "effect-terms", "weapons", "sheet", "declared", "circumstances", "stakes", "passed", "numbers",
    "only-if-attacked", "uses",
    "turn", "phase", "order", "standing-order", "map", "terrain", "lying", "entrance", "picture",
]  # fmt: skip
Fact = int | str | tuple[int | str, ...] | None


@dataclass(frozen=True)
class Difference:
    """One change to a fighter, or to the fight if `fighter` is None. The aspect "numbers" masks hidden values."""

    aspect: Aspect
    fighter: int | None
    old: Fact = None
    new: Fact = None


@dataclass(frozen=True)
class Rewound(Value):
    """The log entry for an undo of every step from `since` on, or for a redo of the latest undo.

    `differences` lists what changed. `taken` holds the first few actions in those steps, and `more` counts the rest.
    """

    what: Literal["undo", "redo"]
    since: int
    taken: tuple[Annotated[Event, Field(discriminator="kind")], ...] = ()
    kind: Literal["rewound"] = "rewound"
    more: int = 0
    differences: tuple[Difference, ...] = ()


LogEntry = Event | Note | Rewound
LogEntries = tuple[Annotated[LogEntry, Field(discriminator="kind")], ...]


Log = Sequence[tuple[int, LogEntries]]
"""A fight's steps in order, as pairs of number and entries."""
