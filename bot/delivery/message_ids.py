"""What is stored about the messages that show a fight."""

from dataclasses import dataclass


@dataclass
class MessageIds:
    """Which messages are kept up to date, and what they show. It is stored as JSON, in the column `board`."""

    tracker: int | None = None
    turn_mark: int = 0
    """The step that called for the tracker."""
    window: int | None = None
    window_key: int = 0
    moved_window: int | None = None
    """What is left of the window's first message, which stays for its mentions."""
    prompt: int | None = None
    """The post that has the turn's controls."""
    details: list[int] | None = None
    """The steps of that post's Details button."""
    last: int = 0
    """The bot's last message in the channel."""
