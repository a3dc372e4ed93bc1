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
    """How an interaction was answered. `message` is the answer's id, if the answer was an `AnswerMessage`."""

    token: InteractionToken | None = None
    message: int | None = None
    edited: bool = False
    """True if the answer was an `AnswerEdit`."""


class AnswerMessage(NamedTuple):
    """A public message that can answer the interaction: the step's first post, a new window, or the lobby."""

    message: Message
    is_first_post: bool = False


class AnswerEdit(NamedTuple):
    """An edit that removes stale controls from the pressed message. Used as the answer, it saves an API call."""

    message_id: int
    edit_args: Callable[[], dict[str, Any]]
    tracker_hash: int = 0
    """If the message is the tracker: its hash after the edit."""


@dataclass
class Publication:
    """What to show for step `seq`. Any unshown steps up to step `after` are first rebuilt from the log."""

    view: View
    seq: int
    after: int
    posts: list[Post] = field(default_factory=list)
    answered: asyncio.Future[InteractionAnswer] | None = None
    """Resolves once the interaction has been answered. The publisher sends none of the step's posts until then."""
    answer_message: AnswerMessage | None = None
    wait_for_earlier_posts: Callable[["Publication", float], Awaitable[None]] | None = None
    """Waits up to the given seconds for earlier posts to be sent and saved. On failure, drops the `AnswerMessage`."""
    has_missed_steps: bool = False
    """True if earlier steps still have to be rebuilt from the log and shown."""
    answer_edit: AnswerEdit | None = None
    was_access_denied: bool = False
    """True if Discord had been refusing the fight's messages. The user is then told so."""
    keep_gm_token: bool = False
    """True if the GM took the step and the fight has lurkers, so that a GM notice may need this token later."""
    gm_notice: GmNotice | None = None
    """Sent to the GM after the step has been shown in the channel."""
    repost_controls: bool = False
    """True if another message was posted below the fight's, so that the controls must be reposted at the bottom."""
    select_version: int = 0
    """If not 0, the target select gets a new id made from this number, so that the same pick can be sent again."""
    new_window: int | None = None
    """The id of the window or lobby that answered the interaction, until the publisher has recorded it."""

    @property
    def is_only_a_result(self) -> bool:
        """Whether the step only posts results, and the turn continues with its controls on the last result."""
        return any(post.with_controls for post in self.posts) and all(post.is_result for post in self.posts)
