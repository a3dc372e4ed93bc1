"""Turns the slash commands that a text names into mentions, which fill in the command when they are tapped."""

import re
from collections.abc import Mapping
from dataclasses import replace

from bot.render.message import CARD_LIMIT, CONTENT_LIMIT, Message
from bot.render.text import length

_CODE_OR_COMMAND = re.compile(r"`[^`]*`|(?<![\w/<\\])/([a-z][\w-]*)( [a-z][\w-]*)?")


def with_mentions(message: Message, ids: Mapping[str, int]) -> Message:
    """Writes "/encounter new" as "</encounter new:ID>" in the message's content and in its card's text.

    `ids` is keyed by full command names. A command with no id stays as it is, and so does a text that mentions would
    make too long. Titles, footers, controls and code spans are left alone, since Discord shows no mentions there.
    """
    card = message.card and replace(message.card, text=_mentioned(message.card.text, ids, CARD_LIMIT))
    return replace(message, content=_mentioned(message.content, ids, CONTENT_LIMIT), card=card)


def _mentioned(text: str, ids: Mapping[str, int], limit: int) -> str:
    def mention(found: re.Match[str]) -> str:
        first, second = found[1], found[2] or ""
        if first and first + second in ids:
            return f"</{first}{second}:{ids[first + second]}>"
        return f"</{first}:{ids[first]}>{second}" if first in ids else found[0]

    mentioned = _CODE_OR_COMMAND.sub(mention, text)
    return mentioned if length(mentioned) <= limit else text
