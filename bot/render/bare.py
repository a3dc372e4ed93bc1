"""What is posted in place of a message that Discord refuses, as a server's word filter may."""

from bot.controls.channel import OneTapButton, SlipFreeButton, TakeOverButton
from bot.render.message import Button, Message
from bot.render.text import mention

_REFUSED = "Discord refused this message, perhaps for a word that the server blocks. /status shows the fight."
_LABELS = {SlipFreeButton: "Slip free", TakeOverButton: "Take over"}
"""For the buttons whose own labels have a name in them."""


def without_users_text(message: Message) -> Message:
    """The message's mentions and buttons, with nothing that a user wrote. Attack does what the one-tap attacks did."""
    rows = (
        tuple(_without_names(button) for button in row if not isinstance(button.control, OneTapButton))
        for row in message.rows
        if isinstance(row, tuple)
    )
    content = " ".join((*map(mention, message.pings), _REFUSED))
    return Message(content, rows=tuple(filter(None, rows)), pings=message.pings)


def _without_names(button: Button) -> Button:
    return Button(_LABELS.get(type(button.control), button.label), button.control, button.style)
