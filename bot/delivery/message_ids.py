"""What is stored about the messages that show a fight."""

import json
from dataclasses import dataclass, fields


@dataclass(slots=True)
class MessageIds:
    """Which posts have been sent, and which messages are kept up to date. It is JSON in the column `board`."""

    tracker: int | None = None
    turn_mark: int = 0
    """The step that called for the tracker."""
    turn_moment: int = 0
    """The fight's `moment` when that turn was first shown."""
    window: int | None = None
    window_key: int = 0
    moved_tracker: int | None = None
    moved_window: int | None = None
    """What is left of their first messages, which by post stay for their mentions."""
    prompt: int | None = None
    """The post that has the turn's controls."""
    prompt_seq: int = 0
    """The step that it shows."""
    spent: tuple[tuple[int, int], ...] = ()
    """Earlier posts whose controls have yet to be taken off, each with its step."""
    discarded: tuple[int, ...] = ()
    """Messages that have yet to be deleted."""
    answers: tuple[int, ...] = ()
    """Windows and lobbies that went out as answers, and that the publisher has yet to get to."""
    lagging: bool = False
    """The tracker's edit has been put off."""
    last: int = 0
    """The bot's last message in the channel."""
    step: int = 0
    """Every post of the steps before this one has been sent."""
    sent: int = 0
    """How many of this step's posts have been sent. They go out in order."""
    restored: str | None = None
    """After a backup was restored, and until that is shown: the ids that the replaced database had for the channel."""
    salt: str = ""
    """Goes into every nonce. A restore changes it, since the fight then uses some step numbers again."""

    @classmethod
    def read(cls, board: str) -> "MessageIds":
        """From the stored text, which is empty until something has been shown."""
        ids = cls(**json.loads(board or "{}"))
        ids.spent = tuple((id, seq) for id, seq in ids.spent)
        # The publisher that was to get to those answers is gone, and the next one posts them anew.
        ids.discarded, ids.answers = (*ids.discarded, *ids.answers), ()
        return ids

    def write(self) -> str:
        """The text to store, without the fields that have their default."""
        return json.dumps({name: value for name, default in _DEFAULTS if (value := getattr(self, name)) != default})

    def has_sent(self, seq: int, index: int) -> bool:
        """Whether that post of that step has been sent."""
        return (seq, index) < (self.step, self.sent)

    def note_sent(self, seq: int, index: int) -> None:
        """Notes that the post has been sent, and so have all those before it."""
        if not self.has_sent(seq, index):
            self.step, self.sent = seq, index + 1

    def move_on_to(self, seq: int) -> None:
        """Notes that every post of the steps before this one has been sent."""
        if seq > self.step:
            self.step, self.sent = seq, 0


_DEFAULTS = [(field.name, field.default) for field in fields(MessageIds)]
