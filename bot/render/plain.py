"""Converts messages to plain mode: no embeds, and no symbols that a screen reader would spell out."""

from dataclasses import replace

from bot.render.message import CONTENT_LIMIT, Message
from bot.render.text import BELOW, DECORATION, clip, pages

_IN_WORDS = {"🎲": "die ", "❤️": "health ", " · ": ", ", " → ": " to ", BELOW: "\n"}


def is_plain(message: Message) -> bool:
    """Whether the message is already in plain mode: no embed, and no symbols."""
    return message.card is None and in_words(message.content) == message.content


def in_words(text: str) -> str:
    """Removes decorative symbols, and replaces meaningful ones with words."""
    for symbol, words in _IN_WORDS.items():
        text = text.replace(symbol, words)
    return DECORATION.sub("", text)


def plain_pages(message: Message) -> list[Message]:
    """Converts the message to plain mode, split into several if too long. The first has the controls and files."""
    first, *rest = pages(_text_of(message).splitlines(), CONTENT_LIMIT) or [""]
    return [replace(message, content=first, card=None), *map(Message, rest)]


def plain(message: Message) -> Message:
    """Converts the message to plain mode, truncating it to fit one message."""
    return replace(message, content=clip(_text_of(message), CONTENT_LIMIT), card=None)


def _text_of(message: Message) -> str:
    card = message.card
    parts = (card.title and f"**{card.title}**", card.text, card.footer) if card else ()
    return in_words("\n".join(filter(None, (message.content, *parts))))
