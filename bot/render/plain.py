"""Any message for the plain display: with no embed, and none of the symbols that a screen reader would spell out."""

import re
from dataclasses import replace

from bot.render.counters import SIDE_SHAPES
from bot.render.message import CONTENT_LIMIT, Message
from bot.render.text import BELOW, clip, pages

_DECORATIONS = re.compile(f"[⚔↩🛡🗡💥💫⏳⏰▶⏸⏱⚖🏁💤🤖🏳⏪⏩🛏✗❗{''.join(SIDE_SHAPES)}]\ufe0f?[ \u00a0]?")
_IN_WORDS = {"🎲": "die ", " · ": ", ", " → ": " to ", BELOW: "\n"}


def is_plain(message: Message) -> bool:
    """Whether the message is already as the plain display would have it."""
    return message.card is None and in_words(message.content) == message.content


def in_words(text: str) -> str:
    """The text without decorations, and with words for the symbols that mean something."""
    for symbol, words in _IN_WORDS.items():
        text = text.replace(symbol, words)
    return _DECORATIONS.sub("", text)


def plain_pages(message: Message) -> list[Message]:
    """The message with its card as text, on as many messages as that needs. The first has the controls and files."""
    first, *rest = pages(_text_of(message).splitlines(), CONTENT_LIMIT) or [""]
    return [replace(message, content=first, card=None), *map(Message, rest)]


def plain(message: Message) -> Message:
    """As `plain_pages`, for a message that has to stay one."""
    return replace(message, content=clip(_text_of(message), CONTENT_LIMIT), card=None)


def _text_of(message: Message) -> str:
    card = message.card
    parts = (card.title and f"**{card.title}**", card.text, card.footer) if card else ()
    return in_words("\n".join(filter(None, (message.content, *parts))))
