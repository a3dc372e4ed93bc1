"""What a committed step hands over to be shown."""

import asyncio
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.delivery.channel import InteractionToken
from bot.fight.visible import View
from bot.render.exchange import Post
from bot.render.message import Message


class InteractionAnswer(NamedTuple):
    """How an interaction was answered. `message` is the answer's id, if it showed the publication's `lead`."""

    token: InteractionToken | None = None
    message: int | None = None


@dataclass
class Publication:
    """What to show for step `seq`. Steps up to `after` that were never shown are first read from the log."""

    view: View
    seq: int
    after: int
    posts: list[Post] = field(default_factory=list)
    answered: asyncio.Future[InteractionAnswer] | None = None
    """Set once the interaction has been answered. Nothing is posted before that."""
    lead: Message | None = None
    """What the interaction may be answered with: the first new post, else the new window, else the lobby."""
    was_locked_out: bool = False
    """Discord had been refusing the fight's messages, which the caller is to be told."""
