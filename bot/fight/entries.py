"""What a step's log holds: the engine's events, and the table's own. Stored, so a `kind` or `what` never changes."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from rules.events import Event
from rules.value import Value

Happening = Literal[
    "opened", "ended", "moved", "settings", "paused", "resumed", "idle", "resolved", "out-of-time",
    "away", "gone", "skipped", "benched", "unbenched", "hidden", "revealed", "controller", "order-ended",
]  # fmt: skip


@dataclass(frozen=True)
class Note(Value):
    what: Happening
    fighter: int | None = None
    user: int | None = None
    text: str | None = None
    kind: Literal["note"] = "note"


@dataclass(frozen=True)
class Rewound(Value):
    """An undo of every step from `since` on, or the redo of the latest undo. `taken` is the gist of those steps."""

    what: Literal["undo", "redo"]
    since: int
    taken: tuple[Annotated[Event, Field(discriminator="kind")], ...] = ()
    kind: Literal["rewound"] = "rewound"


Entry = Event | Note | Rewound
Entries = tuple[Annotated[Entry, Field(discriminator="kind")], ...]
