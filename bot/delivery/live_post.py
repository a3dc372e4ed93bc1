"""Keeps track of the post that carries the tracker and the turn's controls, and takes them off earlier posts."""

from collections.abc import Callable
from functools import partial
from typing import Any

from bot.delivery.message_ids import MessageIds
from bot.delivery.transport import to_discord
from bot.delivery.transport.channel import Channel
from bot.delivery.transport.rate_limit import Urgency
from bot.render.message import Message
from bot.render.results import Post

Edit = Callable[[], dict[str, Any]]


class LivePost:
    """The result or announcement that has the tracker now (`ids.prompt`), and those that must lose it (`ids.spent`)."""

    def __init__(self, ids: MessageIds, channel: Channel) -> None:
        self._ids, self._channel = ids, channel
        self.post: Post | None = None
        """The content of `ids.prompt`. None if there is no such post, or after a restart until it is reloaded."""
        self._final_messages: dict[int, Message] = {}
        """By message id: how each post in `ids.spent` should look without the tracker."""

    @property
    def to_reload(self) -> list[tuple[int, int]]:
        """(message id, step) of each post that still has the tracker and whose content is not in memory."""
        ids = self._ids
        spent = [(id, seq) for id, seq in ids.spent if id not in self._final_messages]
        return [*spent, (ids.prompt, ids.prompt_seq)] if ids.prompt and self.post is None else spent

    def reload(self, id: int, post: Post) -> None:
        """Stores the content of a post from `to_reload`, which the caller has rebuilt from the log."""
        if id == self._ids.prompt:
            self.post = post._replace(live=None)
        else:
            self._final_messages[id] = post.final

    def note(self, id: int, post: Post, seq: int) -> None:
        """Records that message `id`, a post of step `seq`, has the tracker in place of any earlier post."""
        self.retire()
        self._ids.live_answers = tuple(answer for answer in self._ids.live_answers if answer[0] != id)
        self._ids.prompt, self._ids.prompt_seq, self.post = id, seq, post._replace(live=None)

    def clear(self) -> None:
        """Records that no post has the tracker."""
        self._ids.prompt = self.post = None

    def retire(self) -> None:
        """Has the next `tidy_up` take the tracker off the post."""
        if self._ids.prompt:
            self.retire_other(self._ids.prompt, self._ids.prompt_seq, self.post)
            self.clear()

    def retire_other(self, id: int, seq: int, post: Post | None = None) -> None:
        """Has the next `tidy_up` take any tracker off message `id`, a post of step `seq`."""
        self._ids.spent += ((id, seq),)
        if post:
            self._final_messages[id] = post.final

    def final_edit(self) -> Edit:
        """Returns the edit that takes the tracker, the map and the turn's controls off the post."""
        return _edit_to(self.post and self.post.final)

    async def tidy_up(self) -> None:
        """Edits each retired post to its final form."""
        while self._ids.spent:
            id, _ = self._ids.spent[0]
            await self._channel.edit(id, _edit_to(self._final_messages.get(id)), Urgency.TRACKER, even_if_old=True)
            self._ids.spent = self._ids.spent[1:]
            self._final_messages.pop(id, None)


def _edit_to(message: Message | None) -> Edit:
    if message is None:
        return lambda: {"view": None, "embed": None, "attachments": []}
    return partial(to_discord.for_editing, message)
