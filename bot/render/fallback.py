"""The fallback for a message that Discord rejects, for example because of a server's word filter."""

from bot.controls.channel import (
    CoverAllyButton,
    FollowAllyButton,
    OneTapButton,
    SlipFreeButton,
    StrikeButton,
    TakeOverButton,
)
from bot.render.message import Button, Message
from bot.render.text import mention

_REFUSED = "Discord refused this message, perhaps for a word that the server blocks. /status shows the fight."
_LABELS = {
    CoverAllyButton: "Cover an ally",
    FollowAllyButton: "Attack with an ally",
    SlipFreeButton: "Slip free",
    StrikeButton: "Strike",
    TakeOverButton: "Take over",
}
"""Replacements for the button labels that contain a fighter's name."""


def without_users_text(message: Message) -> Message:
    """Returns the message with only its mentions and fixed-label buttons, in case a user's words got it rejected."""
    rows = []
    for row in message.rows:
        if isinstance(row, tuple):
            kept = (button for button in row if not isinstance(button.control, OneTapButton))
            rows.append(tuple(Button(_LABELS.get(type(x.control), x.label), x.control, x.style) for x in kept))
    content = " ".join((*map(mention, message.pings), _REFUSED))
    return Message(content, rows=tuple(filter(None, rows)), pings=message.pings)
