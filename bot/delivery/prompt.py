"""The result or announcement that has the turn's controls while it is the channel's last message."""

from collections.abc import Callable
from functools import partial
from typing import Any

from bot.controls.general import DetailsButton
from bot.delivery import to_discord
from bot.delivery.channel import Channel
from bot.delivery.message_ids import MessageIds
from bot.delivery.rate_limit import Urgency
from bot.fight.visible import View
from bot.render.message import Message
from bot.render.results import Post, details_row, with_turn_controls

Edit = Callable[[], dict[str, Any]]


class Prompt:
    """Keeps that post's controls up to date, and takes them off it once they are spent.

    Its text is known only in memory. After a restart its controls are still changed, and its text is left as it is.
    """

    def __init__(self, encounter_id: int, ids: MessageIds, channel: Channel) -> None:
        self._encounter_id, self._ids, self._channel = encounter_id, ids, channel
        self._post: Post | None = None
        self._seq = 0
        """The step that its controls were made for."""
        self._fingerprint: int | None = None
        self._spent: dict[int, Edit] = {}

    @property
    def is_a_result(self) -> bool:
        """Whether a result has the controls."""
        return self._post.is_result if self._post else self._ids.details is not None

    def note(self, id: int, post: Post, seq: int) -> None:
        """Notes a message of step `seq`. If it has the turn's controls, those of the last such are spent."""
        if post.with_controls:
            self._retire()
            details = [[x.first, x.last] for x in post.message.controls if isinstance(x, DetailsButton)]
            self._ids.prompt, self._ids.details = id, next(iter(details), None)
            self._post, self._seq, self._fingerprint = post, seq, hash(post.with_controls)

    def note_out_of_date(self) -> None:
        """Has the next refresh edit the post, even if nothing on it has changed."""
        self._seq, self._fingerprint = 0, None

    def forget(self) -> None:
        """Notes that no post has the controls."""
        self._ids.prompt = self._ids.details = self._post = None

    def without_controls(self) -> Edit:
        """The edit that leaves the post as it is to stay."""
        return self._edit_to(self._as_it_stays(), 0)

    async def refresh(self, view: View, seq: int, drawing: int) -> bool:
        """Takes spent controls off, and brings the present ones up to step `seq`. False if their post is gone."""
        id = self._ids.prompt
        if id and (id != self._ids.last or view.fight.window or view.fight.ended):
            self._retire()
        for spent, edit in list(self._spent.items()):
            await self._channel.edit(spent, edit, Urgency.TRACKER, however_old=True)
            del self._spent[spent]
        if id is None or self._ids.prompt is None or self._seq == seq:
            return True
        message = with_turn_controls(view, self._as_it_stays())
        if hash(message) != self._fingerprint and not await self._channel.edit(
            id, self._edit_to(message, drawing), Urgency.RESULT, however_old=True
        ):
            self.forget()
            return False
        self._seq, self._fingerprint = seq, hash(message)
        return True

    def _retire(self) -> None:
        if self._ids.prompt:
            self._spent[self._ids.prompt] = self.without_controls()
            self.forget()

    def _as_it_stays(self) -> Message:
        if self._post:
            return self._post.message
        steps = self._ids.details
        return Message(rows=(details_row(DetailsButton(self._encounter_id, *steps)),) if steps else ())

    def _edit_to(self, message: Message, drawing: int) -> Edit:
        if self._post:
            return partial(to_discord.for_editing, message, drawing, keep_files=True)
        return partial(to_discord.controls_only, message.rows, drawing)
