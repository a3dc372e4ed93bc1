"""What is stored about the messages that show a fight."""

import json
from dataclasses import dataclass


@dataclass
class MessageIds:
    """Which messages are kept up to date, and what they show. It is stored as JSON, in the column `board`."""

    tracker: int | None = None
    turn_mark: int = 0
    """The step that called for the tracker."""
    window: int | None = None
    window_key: int = 0
    moved_tracker: int | None = None
    moved_window: int | None = None
    """What is left of their first messages, which by post stay for their mentions."""
    prompt: int | None = None
    """The post that has the turn's controls."""
    prompt_seq: int = 0
    """The step that it shows."""
    lagging: bool = False
    """The tracker's edit has been put off."""
    last: int = 0
    """The bot's last message in the channel."""
    restored: str | None = None
    """After a backup was restored, and until that is shown: the ids that the replaced database had for the channel."""

    @classmethod
    def read(cls, board: str) -> "MessageIds":
        """From the stored text, which is empty until something has been shown."""
        return cls(**json.loads(board or "{}"))
