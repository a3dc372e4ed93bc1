"""Manages the turn's buttons and select when they are under a result or an announcement instead of the tracker."""

from collections.abc import Callable
from functools import partial
from typing import Any

from bot.background import Background
from bot.delivery.message_ids import MessageIds
from bot.delivery.transport import to_discord
from bot.delivery.transport.channel import Channel
from bot.delivery.transport.rate_limit import Urgency
from bot.fight.visible import View
from bot.render.message import Message
from bot.render.results import Post, with_turn_controls

Edit = Callable[[], dict[str, Any]]


class TurnControlsPost:
    """Keeps the turn's controls up to date on the post that has them (`ids.prompt`), and removes them when stale."""

    def __init__(self, ids: MessageIds, channel: Channel, background: Background) -> None:
        self._ids, self._channel, self._background = ids, channel, background
        self._post: Post | None = None
        self._seq = 0
        self._hash: int | None = None
        self._final_messages: dict[int, Message] = {}
        """By message id: how each post in `ids.spent` should look once its controls are removed."""

    @property
    def is_a_result(self) -> bool:
        """Whether the controls are on the result of an exchange."""
        return self._post is not None and self._post.is_result

    @property
    def needs_reload(self) -> bool:
        """Whether a post has the controls but its content is not in memory, as after a restart."""
        return self._ids.prompt is not None and self._post is None

    @property
    def to_reload(self) -> list[tuple[int, int]]:
        """(message id, step) of each post that still has controls and whose content is not in memory."""
        ids = self._ids
        spent = [(id, seq) for id, seq in ids.spent if id not in self._final_messages]
        return [*spent, (ids.prompt, ids.prompt_seq)] if ids.prompt and self._post is None else spent

    def reload(self, id: int, post: Post) -> None:
        """Stores the content of a post from `to_reload`, which the caller has rebuilt from the log."""
        if id == self._ids.prompt:
            self._post, self._seq = post, self._ids.prompt_seq
        else:
            self._final_messages[id] = post.message

    def note(self, id: int, post: Post, seq: int) -> None:
        """Records that `post` was sent as message `id`. If it has the turn's controls, the previous post loses them."""
        if post.with_controls:
            self._mark_stale()
            self._ids.prompt, self._ids.prompt_seq = id, seq
            self._post, self._seq, self._hash = post._replace(with_controls=None), seq, hash(post.with_controls)

    def note_out_of_date(self) -> None:
        """Makes the next refresh edit the post, even if nothing on it has changed."""
        self._seq, self._hash = 0, None

    def clear(self) -> None:
        """Records that no post has the controls."""
        self._ids.prompt = self._post = None

    def without_controls(self) -> Edit:
        """Returns the edit that removes the turn's controls from the post."""
        return _edit_to(self._post and self._post.message)

    async def refresh(self, view: View, seq: int, select_version: int) -> None:
        """Removes stale controls from earlier posts, and updates the current controls to match step `seq`."""
        if self._ids.prompt != self._ids.last or self.needs_reload or view.fight.window or view.fight.ended:
            self._mark_stale()
        while self._ids.spent:
            id, _ = self._ids.spent[0]
            await self._channel.edit(id, _edit_to(self._final_messages.get(id)), Urgency.TRACKER, even_if_old=True)
            self._ids.spent = self._ids.spent[1:]
            self._final_messages.pop(id, None)
        if self._ids.prompt is None or self._post is None or self._seq == seq:
            return
        message = await self._background.work_out(
            self._channel.server, view.fight.is_heavy, with_turn_controls, view, self._post.message
        )
        edit = partial(to_discord.for_editing, message, select_version, keep_files=True)
        is_unchanged = hash(message) == self._hash
        if is_unchanged or await self._channel.edit(self._ids.prompt, edit, Urgency.RESULT, even_if_old=True):
            self._seq, self._hash = seq, hash(message)
        else:
            self.clear()

    def _mark_stale(self) -> None:
        if self._ids.prompt:
            self._ids.spent += ((self._ids.prompt, self._ids.prompt_seq),)
            if self._post:
                self._final_messages[self._ids.prompt] = self._post.message
            self.clear()


def _edit_to(message: Message | None) -> Edit:
    return partial(to_discord.for_editing, message, keep_files=True) if message else lambda: {"view": None}
