"""Log entries: the engine's events plus the bot's own. They are stored, so never rename a `kind` or `what`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from rules.events import Event
from rules.model.value import Value

NoteKind = Literal[
    "opened", "ended", "moved", "settings", "paused", "resumed", "idle", "resolved", "out-of-time",
    "away", "gone", "skipped", "benched", "unbenched", "hidden", "revealed", "controller", "order-ended",
    "back", "sheet-gone", "stays-out", "round", "autoplay", "by-hand", "endless", "yields", "gave-way", "declined",
    "called-off", "sprung", "picture", "no-picture", "scene", "read-aloud", "first-gm", "follows",
    "advice", "reopened", "said", "described", "stalled",
    "fights-as", "wins", "loses", "draws", "no-contest", "unrated", "first-try", "later-try", "abandoned",
]  # fmt: skip
NOTE_TEXTS: dict[NoteKind, str] = {
    "opened": "The encounter is opened.",
    "first-gm": "{user} is now this campaign's GM. Anyone with Manage Server can change that, with /campaign gm.",
    "ended": "The GM ends the encounter.",
    "moved": "The fight goes on in this channel.",
    "settings": "The GM changes the pace: {text}.",
    "paused": "⏸️ The GM pauses play, and the clock with it.",
    "resumed": "▶️ Play resumes.",
    "idle": "⏸️ A whole round passed with no word from anyone, so play is paused. It goes on when anyone acts.",
    "resolved": "The GM closes the window.",
    "out-of-time": "⏱️ {who} ran out of time.",
    "away": "💤 {who} let two windows run out, and is not waited for until its player does anything.",
    "gone": "💤 {user} is away: not waited for, and their turns are skipped, until they do anything.",
    "skipped": "💤 {who}'s player is not at the table, so the turn passes.",
    "benched": "{user} is benched: they cannot act in this campaign and are not waited for.",
    "unbenched": "{user} is no longer benched, and can play again.",
    "hidden": "{who}'s numbers are hidden.",
    "revealed": "{who}'s numbers are in the open.",
    "controller": "{who} is now played by {user}.",
    "back": "{user} is back, and is waited for again.",
    "sheet-gone": "{who}'s sheet has been deleted. It fights on as it was, and nothing is kept of it afterwards.",
    "stays-out": "{who} stays out: it is in another fight, or its player has deleted their data.",
    "autoplay": "🤖 The bot plays {who}, at {text}.",
    "by-hand": "The bot no longer plays {who}.",
    "endless": "⏸️ Autoplay has gone on for a long time with no end in sight, and stops until **Resume**.",
    "yields": "🏳️ {who} yields.",
    "gave-way": "It makes way for the next fight.",
    "declined": "{user} declines the duel.",
    "called-off": "{user} calls it off.",
    "sprung": "❗ Out of hiding: {who}.",
    "picture": "The GM lays a picture under the map.",
    "no-picture": "The GM takes the picture from under the map.",
    "scene": "The GM sets a scene.",
    "follows": "🤝 {who} will attack together with {text}, on {text}'s next turn.",
    "advice": "💡 {text}",
    "reopened": "The result no longer stands, and the fight goes on.",
    "order-ended": "{who} cannot repeat that attack.",
    "abandoned": "Nobody has played for a long time, so this fight ends with no result.",
    "fights-as": "{user} fights as {who}, at {text} points.",
    "wins": "🏆 {user} wins, as {who}. {text}",
    "loses": "{user} loses, as {who}. {text}",
    "draws": "{user} draws, as {who}. {text}",
    "no-contest": "No blow was struck, so this counts as neither a win nor a loss, and is not rated.",
    "unrated": "This duel is not rated: {text}.",
    "first-try": "The daily fight: everyone gets this hero and these foes today. This is your first try, so it counts.",
    "later-try": "The daily fight again, for practice. Only your first try counts.",
}
"""What the channel is told for each kind of note. The kinds that are missing here are worded in `narration`."""

SPEECH: tuple[NoteKind, ...] = ("said", "described")
"""The notes whose text a user wrote: with /say, or with the `say` option of an action."""


@dataclass(frozen=True)
class Note(Value):
    """A log entry for something that happened outside the engine, such as a pause."""

    what: NoteKind
    fighter: int | None = None
    user: int | None = None
    text: str | None = None
    kind: Literal["note"] = "note"
    speaker: str | None = None
    """For speech: the name that it was said under. None is the narrator."""


Aspect = Literal[
    "present", "name", "side", "damage", "stun", "awake", "unused", "second-weapon", "square", "on-ground", "surprised",
    "evading", "cautious", "outreaching", "aiming", "drawn", "hold", "may-let-go", "covering", "plans", "effects",
    "effect-terms", "weapons", "sheet", "declared", "circumstances", "stakes", "passed", "numbers",
    "only-if-attacked", "uses", "out", "temper",
    "turn", "phase", "order", "standing-order", "map", "terrain", "lying", "entrance", "picture", "goals", "winner",
]  # fmt: skip
Fact = int | str | tuple[int | str, ...] | None


@dataclass(frozen=True)
class Difference:
    """One thing that an undo or redo changed, such as a fighter's damage. `fighter` is None for the fight itself.

    The aspect "numbers" is used in place of any stat that is secret.
    """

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


def is_note(entry: LogEntry, *kinds: NoteKind) -> bool:
    """Whether the entry is a note of one of these kinds."""
    return isinstance(entry, Note) and entry.what in kinds
