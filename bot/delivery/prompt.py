"""The result or announcement that has the turn's controls while it is the channel's last message."""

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


class Prompt:
    """Keeps that post's controls up to date, and takes them off it once they are spent."""

    def __init__(self, ids: MessageIds, channel: Channel, background: Background) -> None:
        self._ids, self._channel, self._background = ids, channel, background
        self._post: Post | None = None
        self._seq = 0
        """The step that its controls were made for."""
        self._fingerprint: int | None = None
        self._as_they_stay: dict[int, Message] = {}
        """By id, what the spent posts are to look like."""

    @property
    def is_a_result(self) -> bool:
        """Whether a result has the controls."""
        return self._post is not None and self._post.is_result

    @property
    def is_forgotten(self) -> bool:
        """Whether there is such a post and only its id is known, as after a restart."""
        return self._ids.prompt is not None and self._post is None

    @property
    def forgotten(self) -> list[tuple[int, int]]:
        """The posts that still have controls and of which only the id is known, each with its step."""
        ids = self._ids
        spent = [(id, seq) for id, seq in ids.spent if id not in self._as_they_stay]
        return [*spent, (ids.prompt, ids.prompt_seq)] if ids.prompt and self._post is None else spent

    def recall(self, id: int, post: Post) -> None:
        """Takes a forgotten post, made again from the log."""
        if id == self._ids.prompt:
            self._post, self._seq = post, self._ids.prompt_seq
        else:
            self._as_they_stay[id] = post.message

    def note(self, id: int, post: Post, seq: int) -> None:
        """Notes a message of step `seq`. If it has the turn's controls, those of the last such are spent."""
        if post.with_controls:
            self._retire()
            self._ids.prompt, self._ids.prompt_seq = id, seq
            self._post, self._seq, self._fingerprint = post._replace(with_controls=None), seq, hash(post.with_controls)

    def note_out_of_date(self) -> None:
        """Has the next refresh edit the post, even if nothing on it has changed."""
        self._seq, self._fingerprint = 0, None

    def note_gone(self) -> None:
        """Notes that no post has the controls."""
        self._ids.prompt = self._post = None

    def without_controls(self) -> Edit:
        """The edit that leaves the post as it is to stay."""
        return _edit_to(self._post and self._post.message)

    async def refresh(self, view: View, seq: int, drawing: int) -> None:
        """Takes spent controls off, and brings the present ones up to step `seq`."""
        if self._ids.prompt != self._ids.last or self.is_forgotten or view.fight.window or view.fight.ended:
            self._retire()
        while self._ids.spent:
            id, _ = self._ids.spent[0]
            await self._channel.edit(id, _edit_to(self._as_they_stay.get(id)), Urgency.TRACKER, however_old=True)
            self._ids.spent = self._ids.spent[1:]
            self._as_they_stay.pop(id, None)
        if self._ids.prompt is None or self._post is None or self._seq == seq:
            return
        message = await self._background.work_out(
            self._channel.server, view.fight.is_heavy, with_turn_controls, view, self._post.message
        )
        edit = partial(to_discord.for_editing, message, drawing, keep_files=True)
        if hash(message) == self._fingerprint or await self._channel.edit(
            self._ids.prompt, edit, Urgency.RESULT, however_old=True
        ):
            self._seq, self._fingerprint = seq, hash(message)
        else:
            self.note_gone()

    def _retire(self) -> None:
        if self._ids.prompt:
            self._ids.spent += ((self._ids.prompt, self._ids.prompt_seq),)
            if self._post:
                self._as_they_stay[self._ids.prompt] = self._post.message
            self.note_gone()


def _edit_to(message: Message | None) -> Edit:
    """Without the message, all that can be done is to take every control off."""
    return partial(to_discord.for_editing, message, keep_files=True) if message else lambda: {"view": None}
