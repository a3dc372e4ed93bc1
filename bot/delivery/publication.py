"""The data that a committed step passes to its fight's publisher."""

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
    """What the bot replied to an interaction. `message` is the reply's id, if it was a public `AnswerMessage`."""

    token: InteractionToken | None = None
    message: int | None = None
    edited: bool = False
    """True if the answer was an `AnswerEdit`."""


class AnswerMessage(NamedTuple):
    """A public message that can answer the interaction: the step's first post, a new window, or the lobby."""

    message: Message
    is_first_post: bool = False


class AnswerEdit(NamedTuple):
    """An edit that takes the tracker and controls off the pressed message, and doubles as the reply to the press."""

    message_id: int
    edit_args: Callable[[], dict[str, Any]]


@dataclass
class Publication:
    """What to show in the channel for step `seq`. Unposted earlier steps, up to step `after`, are posted first."""

    view: View
    seq: int
    after: int
    posts: list[Post] = field(default_factory=list)
    answered: asyncio.Future[InteractionAnswer] | None = None
    """Resolves once the interaction has been answered. The publisher sends none of the step's posts until then."""
    answer_message: AnswerMessage | None = None
    wait_for_earlier_posts: Callable[["Publication", float], Awaitable[None]] | None = None
    """Waits up to the given seconds for earlier steps' posts to go out. If they do not, clears `answer_message`."""
    has_missed_steps: bool = False
    answer_edit: AnswerEdit | None = None
    was_access_denied: bool = False
    """True if Discord had been refusing the fight's messages. The user is then told so."""
    keep_gm_token: bool = False
    """Whether to keep the GM's interaction token, to ask them privately about their lurkers later."""
    gm_notice: GmNotice | None = None
    """Sent to the GM after the step has been shown in the channel."""
    repost_controls: bool = False
    """True if another message was posted below the fight's, so that the controls must be reposted at the bottom."""
    new_window: int | None = None
    """The id of the window or lobby message that was sent as the reply, until it is copied to `MessageIds`."""
