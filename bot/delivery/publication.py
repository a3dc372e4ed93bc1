"""What a committed step hands over to be shown."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from bot.delivery.gm_notices import GmNotice
from bot.delivery.transport.channel import InteractionToken
from bot.fight.visible import View
from bot.render.message import Message
from bot.render.results import Post


class InteractionAnswer(NamedTuple):
    """How an interaction was answered. `message` is the answer's id, if it showed the publication's `lead`."""

    token: InteractionToken | None = None
    message: int | None = None
    edited: bool = False
    """The answer was the publication's `press`."""


class Lead(NamedTuple):
    """What an interaction may be answered with: the first new post, else the new window, else the lobby."""

    message: Message
    is_a_post: bool = False
    """It is the first of the step's posts."""


class Press(NamedTuple):
    """The edit that takes the spent controls off the message that was pressed. As the answer, it costs no call."""

    message: int
    parts: Callable[[], dict[str, Any]]
    fingerprint: int = 0
    """For the tracker, the hash of what it then shows."""


@dataclass
class Publication:
    """What to show for step `seq`. Steps up to `after` that were never shown are first read from the log."""

    view: View
    seq: int
    after: int
    posts: list[Post] = field(default_factory=list)
    answered: asyncio.Future[InteractionAnswer] | None = None
    """Set once the interaction has been answered. Nothing is posted before that."""
    lead: Lead | None = None
    wait_to_lead: Callable[["Publication", float], Awaitable[None]] | None = None
    """Waits some seconds at most for the earlier posts to be sent and noted. If they are not, it takes `lead` away."""
    follows_a_gap: bool = False
    """Earlier steps have yet to be read from the log and shown."""
    press: Press | None = None
    """What a press on one of the channel's messages may be answered with."""
    was_locked_out: bool = False
    """Discord had been refusing the fight's messages, which the caller is to be told."""
    is_the_gms: bool = False
    """The step is the GM's, in a fight that may later have something to tell them in private."""
    for_the_gm: GmNotice | None = None
    """What to tell them, once the channel has been shown the step."""
    is_buried: bool = False
    """Something that is not the fight's has been posted in its channel."""
    drawing: int = 0
    """If not 0, the select of targets is to be drawn again, with this number."""
    new_window: int | None = None
    """The window or lobby that the interaction was answered with, until the publisher takes it over."""

    @property
    def is_only_a_result(self) -> bool:
        """Whether it shows an exchange that had no window, after which the turn goes on."""
        return any(post.with_controls for post in self.posts) and all(post.is_result for post in self.posts)
