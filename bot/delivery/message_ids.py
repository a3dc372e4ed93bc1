"""What is stored about the messages that show a fight."""

import json
from dataclasses import dataclass, fields


@dataclass(slots=True)
class MessageIds:
    """The ids of a fight's messages, and which posts have been sent. Stored as JSON in the column `board`."""

    tracker: int | None = None
    """The lobby, or a tracker that stands by itself."""
    turn_mark: int = 0
    """The last step for which a turn was announced: the turn's first, or the one that reminded its player to act."""
    turn_moment: int = 0
    """`Fight.moment` when the turn was announced. If they differ now, someone has acted since."""
    call: int | None = None
    """The message that announced the turn."""
    window: int | None = None
    window_key: int = 0
    moved_tracker: int | None = None
    moved_window: int | None = None
    """An earlier copy of the window message, cut down to its mentions. `moved_tracker` is the same for the tracker."""
    to_shorten: int | None = None
    """`moved_tracker` or `moved_window`, until it has been cut down."""
    prompt: int | None = None
    """The result or announcement that has the tracker and the turn's controls."""
    prompt_seq: int = 0
    spent: tuple[tuple[int, int], ...] = ()
    """(message id, step) of each earlier post whose tracker and controls still have to be removed."""
    discarded: tuple[int, ...] = ()
    """Messages that still have to be deleted."""
    answers: tuple[int, ...] = ()
    """Ids of window and lobby messages sent as command replies, and not yet stored in `window` or `tracker`."""
    live_answers: tuple[tuple[int, int], ...] = ()
    """(message id, step) of each post with the tracker that was sent as a command reply, until it is in `prompt`."""
    last: int = 0
    """The bot's last message in the channel, or -1 if another message may be below the fight's."""
    step: int = 0
    """The step being sent. All posts of earlier steps have been sent."""
    sent: int = 0
    """How many posts of `step` have been sent. They are sent in order."""
    restored: str | None = None
    """Set by restoring a backup: the JSON of the `MessageIds` that it overwrote. Cleared once the channel is told."""
    salt: str = ""
    """Changed when a backup is restored, so that Discord does not drop posts of reused step numbers as duplicates."""

    @classmethod
    def read(cls, board: str) -> "MessageIds":
        """Parses the stored JSON, which is an empty string until something has been posted."""
        stored = json.loads(board or "{}")
        ids = cls(**{name: stored[name] for name, _ in _DEFAULTS if name in stored})
        # The publisher that had queued the answers is gone. The next one clears them away and posts a new tracker.
        ids.spent, ids.live_answers = tuple((id, seq) for id, seq in (*ids.spent, *ids.live_answers)), ()
        ids.discarded, ids.answers = (*ids.discarded, *ids.answers), ()
        return ids

    def write(self) -> str:
        """Returns the JSON to store, leaving out fields that have their default value."""
        return json.dumps({name: value for name, default in _DEFAULTS if (value := getattr(self, name)) != default})

    def has_sent(self, seq: int, index: int) -> bool:
        """Returns whether post number `index` of step `seq` has been sent."""
        return (seq, index) < (self.step, self.sent)

    def note_sent(self, seq: int, index: int) -> None:
        """Marks post number `index` of step `seq`, and all earlier posts, as sent."""
        if not self.has_sent(seq, index):
            self.step, self.sent = seq, index + 1

    def move_on_to(self, seq: int) -> None:
        """Marks all posts of the steps before `seq` as sent."""
        if seq > self.step:
            self.step, self.sent = seq, 0


_DEFAULTS = [(field.name, field.default) for field in fields(MessageIds)]
