"""Sends a fight's posts, and keeps the tracker and the controls on the channel's last message, and on no other.

That message is the window if one is open. Otherwise it is the newest result or announcement, or if something has been
posted below that, a tracker by itself.
"""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import discord

from bot.background import Background
from bot.delivery.delivery_state import DeliveryState
from bot.delivery.live_post import LivePost
from bot.delivery.maps import MapDrawer
from bot.delivery.message_ids import MessageIds
from bot.delivery.publication import AnswerEdit
from bot.delivery.shown_time import ShownTime
from bot.delivery.transport import to_discord
from bot.delivery.transport.channel import Channel, InteractionToken, is_permanent_rejection
from bot.delivery.transport.rate_limit import Urgency
from bot.fight.state import Fight
from bot.fight.visible import View
from bot.render.fallback import without_users_text
from bot.render.live.prompts import called_up
from bot.render.live.tracker import tracker
from bot.render.live.window import mentioned_by_window, window
from bot.render.maps.plan import MapPlan, map_plan
from bot.render.message import Message
from bot.render.refusals import RESTORED
from bot.render.results import Post, live_form, moved_below, turn_step

log = logging.getLogger(__name__)
_MOST_DISCARDED = 10
"""The most ids kept of messages to delete. If deletes keep failing, the oldest is given up on."""
_OTHER_MESSAGE = -1
"""The value of `MessageIds.last` when the channel's last message is not one of the fight's."""


class _Shown(NamedTuple):
    """Hashes of what the message with the tracker shows, used to skip an edit that would change nothing."""

    id: int = 0
    message: int = 0
    picture: int = 0


class LiveMessages:
    """Sends a fight's posts, and edits, reposts or deletes the messages that show its state."""

    def __init__(
        self, state: DeliveryState, channel: Channel, background: Background, shown_time: ShownTime, maps: MapDrawer
    ) -> None:
        self._state, self._channel, self._background = state, channel, background
        self._shown_time, self._maps = shown_time, maps
        self.ids = ids = state.ids
        # Release 1.0.0 did not store `last`.
        ids.last = ids.last or max(ids.tracker or 0, ids.window or 0)
        # Releases before `call` was stored always announced the turn on a tracker.
        ids.call = ids.call or ids.moved_tracker or ids.tracker
        self.live_post = LivePost(ids, channel)
        self._shown = _Shown()
        self._just_sent: tuple[int, Message] | None = None
        """The step and the content of a live post that no refresh has seen yet, which saves rendering it again."""
        self._stripped: int | None = None
        """The last window or tracker that Discord took only without its text and its map."""
        self.deleting: tuple[int, ...] = ()

    def note_message_below(self) -> None:
        """Records that the fight's message may no longer be the channel's last. The next refresh reposts controls."""
        self.ids.last = _OTHER_MESSAGE

    def answer_edit_for(self, view: View, message: int, *, has_posts: bool) -> AnswerEdit | None:
        """Returns the edit that takes the tracker off the pressed post, if a newer message is about to have it."""
        moves_on = has_posts or view.fight.window is not None or view.fight.ended or self._owes_a_call(view)
        if moves_on and message == self.ids.prompt and self.live_post.post:
            return AnswerEdit(message, self.live_post.final_edit())
        return None

    def note_post(self, id: int, post: Post, view: View, seq: int, plan: MapPlan | None = None) -> None:
        """Records that a post of step `seq` was sent as message `id`, with the map `plan` if any."""
        self.ids.last = max(self.ids.last, id)
        self._note_if_live(id, post, view, seq, plan)

    def _note_if_live(self, id: int, post: Post, view: View, seq: int, plan: MapPlan | None) -> None:
        if post.live:
            self.live_post.note(id, post, seq)
            self._shown, self._just_sent = _hashes(id, post.live, plan), (seq, post.live)
            if turn_step(view.fight) == seq:
                self._note_call(id, view)

    def note_window_or_lobby(self, id: int, view: View, message: Message, plan: MapPlan | None = None) -> None:
        """Records message `id` as the new window (or tracker, if no exchange is open), in place of the old one."""
        ids, fight = self.ids, view.fight
        ids.last, ids.answers = max(ids.last, id), tuple(other for other in ids.answers if other != id)
        self._shown = _hashes(id, message, plan)
        if self._owes_a_call(view):
            self._note_call(id, view)
        if not fight.window:
            self._retire_tracker(view)
            ids.tracker = id
            return
        if ids.window and ids.window_key == fight.window_step and mentioned_by_window(fight) and not ids.moved_window:
            ids.moved_window = ids.to_shorten = ids.window
        else:
            self._discard(ids.window)
        if ids.window_key != fight.window_step:
            self._discard(ids.moved_window)
            ids.moved_window = None
        ids.window, ids.window_key = id, fight.window_step

    def _owes_a_call(self, view: View) -> bool:
        """Whether a turn has begun, or a reminder is due, that no message has announced yet."""
        return turn_step(view.fight) > self.ids.turn_mark

    def _note_call(self, id: int, view: View) -> None:
        """Records that message `id` has announced the turn, or reminded its player."""
        ids = self.ids
        ids.call, ids.turn_mark, ids.turn_moment = id, turn_step(view.fight), view.fight.moment
        self._discard(ids.moved_tracker)
        ids.moved_tracker = None

    async def post(self, post: Post, seq: int, index: int, view: View, *, may_be_a_copy: bool = False) -> None:
        """Sends post number `index` of step `seq`, or overwrites the window message that `post.replaces` names.

        `may_be_a_copy` says that an earlier process may have sent it. Discord then returns that message as it was.
        """
        ids, plan = self.ids, await self._plan(view) if post.live else None
        message = await self._with_picture(post.shown, plan)
        if (old := ids.window) and post.replaces == ids.window_key:
            await self._state.wait_until_saved()
            is_rewritten = await self._channel.edit(old, partial(to_discord.for_editing, message), Urgency.RESULT)
            ids.window = None
            if is_rewritten:
                self._note_if_live(old, post, view, seq, plan)
                return
            self._discard(old)
        if id := await self._send(message, Urgency.RESULT, seq, index):
            self.note_post(id, post, view, seq, plan)
            if may_be_a_copy and not post.live:
                self.live_post.retire_other(id, seq, post)
            return
        # Discord may object only to the tracker, such as to the name of someone who took no part in this step.
        for simpler in [post.final] * bool(post.live) + [without_users_text(post.final)]:
            if id := await self._send(simpler, Urgency.RESULT, seq, index):
                ids.last = max(ids.last, id)
                return

    async def refresh(self, view: View, seq: int, *, is_outdated: Callable[[], bool]) -> None:
        """Updates the messages to match `view`. An edit is skipped if `is_outdated()` says that a later step is due."""
        ids, fight = self.ids, view.fight
        if ids.restored is not None:
            await self._clear_after_restore(MessageIds.read(ids.restored))
        self._discard(*ids.discarded)
        if fight.ended:
            self.live_post.retire()
        elif fight.window:
            self.live_post.retire()
            await self._show_window(view, seq, is_outdated)
        elif not await self._update_live_post(view, seq, is_outdated):
            self.live_post.retire()
            await self._show_tracker(view, seq, is_outdated)
        self._shown_time.note(fight)
        await self._tidy_up(view)

    async def _tidy_up(self, view: View) -> None:
        """Deletes or cuts down every message that had the tracker before the one that has it now."""
        ids, fight = self.ids, view.fight
        if fight.ended or not fight.window:
            self._discard(ids.window, ids.moved_window)
            ids.window = ids.moved_window = None
        if fight.ended or fight.window or ids.prompt:
            self._retire_tracker(view)
        if fight.ended:
            self._discard(ids.moved_tracker)
            ids.moved_tracker = None
        if (old := ids.to_shorten) and old in (ids.moved_tracker, ids.moved_window):
            if pings := mentioned_by_window(fight) if old == ids.moved_window else self._unanswered(fight):
                parts = partial(to_discord.for_editing, moved_below(pings))
                await self._channel.edit(old, parts, Urgency.TRACKER, even_if_old=True)
            else:
                self._discard(old)
        ids.to_shorten = None
        await self.live_post.tidy_up()
        self._channel.keep_tokens_for(ids.tracker, ids.window, ids.prompt)

    def _retire_tracker(self, view: View) -> None:
        """Deletes the tracker that stands by itself. If it has an unanswered call, it will be cut down to that."""
        ids = self.ids
        if ids.tracker and ids.tracker == ids.call and self._unanswered(view.fight):
            ids.moved_tracker = ids.to_shorten = ids.tracker
        else:
            self._discard(ids.tracker)
        ids.tracker = None

    def _unanswered(self, fight: Fight) -> tuple[int, ...]:
        """In play by post, returns whoever was notified of the turn and has not acted since."""
        has_acted = fight.moment != (self.ids.turn_moment or fight.turn_mark)
        return called_up(fight) if fight.by_post and not (has_acted or fight.window or fight.ended) else ()

    async def _clear_after_restore(self, newer: MessageIds) -> None:
        """Announces a restore from backup, and clears the messages posted since the backup, which `newer` lists."""
        ids = self.ids
        ids.last = await self._send(Message(RESTORED), Urgency.TRACKER, "restored") or _OTHER_MESSAGE
        for id in (newer.prompt, *(id for id, _ in newer.spent)):
            if id and id != ids.prompt:
                # The backup's log lacks the post's step, so its text stays as it is.
                self.live_post.retire_other(id, 0)
        stale = {newer.tracker, newer.window, newer.moved_tracker, newer.moved_window, *newer.discarded}
        self._discard(*stale - {ids.tracker, ids.window})
        ids.restored = None
        self._state.save()

    async def _update_live_post(self, view: View, seq: int, is_outdated: Callable[[], bool]) -> bool:
        """Updates the tracker on the newest post. Returns False if that post can no longer have it."""
        id, post, just_sent = self.ids.prompt, self.live_post.post, self._just_sent
        self._just_sent = None
        if not (id and post) or id != self.ids.last or self._owes_a_call(view):
            return False
        if just_sent and just_sent[0] == seq:
            return await self._edit(id, view, just_sent[1], is_outdated)
        calls = self.ids.prompt_seq == turn_step(view.fight)
        message = await self._render(view, partial(live_form, view, post, calls=calls))
        return await self._edit(id, view, message, is_outdated)

    async def _show_tracker(self, view: View, seq: int, is_outdated: Callable[[], bool]) -> None:
        """Updates the tracker that stands by itself, or posts a new one."""
        old, is_a_call = self.ids.tracker, self._owes_a_call(view)
        message = await self._render(view, partial(tracker, view))
        if is_a_call or old != self.ids.last or not await self._edit(self.ids.last, view, message, is_outdated):
            await self._background.wait_for_pending_answers()
            await self._send_controls(view, message, Urgency.TRACKER, seq, "tracker", old, notifies=is_a_call)

    async def _show_window(self, view: View, seq: int, is_outdated: Callable[[], bool]) -> None:
        """Updates the open window, or posts a new one."""
        old = self.ids.window
        is_new = old is None or self.ids.window_key != view.fight.window_step
        message = await self._render(view, lambda: window(view) or Message())
        if is_new or old != self.ids.last or not await self._edit(self.ids.last, view, message, is_outdated):
            await self._send_controls(view, message, Urgency.WINDOW_OR_PING, seq, "window", old, notifies=is_new)

    async def _edit(self, id: int, view: View, message: Message, is_outdated: Callable[[], bool]) -> bool:
        """Edits the message if it or its map has changed. Returns False if a new message has to be posted instead."""
        plan = await self._plan(view)
        wanted = _hashes(id, message, plan)
        if wanted == self._shown:
            return True
        await self._background.wait_for_pending_answers()
        if is_outdated():
            return True
        if self._channel.would_queue_to_edit(id):
            return False
        same_picture = self._shown.id == id != self._stripped and self._shown.picture == wanted.picture
        message = message if same_picture else await self._with_picture(message, plan)
        parts = partial(to_discord.for_editing, message, keep_files=same_picture)
        if is_edited := await self._channel.edit(id, parts, Urgency.RESULT):
            self._shown, self._stripped = wanted, None
        return is_edited

    async def _render(self, view: View, render: Callable[[], Message]) -> Message:
        return await self._background.work_out(self._channel.server, view.fight.is_heavy, render)

    async def _plan(self, view: View) -> MapPlan | None:
        return await self._background.work_out(self._channel.server, view.fight.is_heavy, map_plan, view)

    async def _with_picture(self, message: Message, plan: MapPlan | None) -> Message:
        return replace(message, files=(await self._maps.draw(plan),)) if plan else message

    async def _send(self, message: Message, urgency: Urgency, *name: object) -> int | None:
        """Posts the message and returns its id, or None if Discord rejects it permanently.

        The nonce is made from `name`, which must be unique to this post and the same on a retry, even after a crash.
        """
        await self._state.wait_until_saved()
        try:
            return await self._channel.send(message, urgency, self._state.nonce(*name))
        except discord.HTTPException as error:
            if not is_permanent_rejection(error):
                raise
            log.warning("Discord refused a message in channel %s for good: %s", self._channel.channel_id, error)
            return None

    async def _send_controls(
        self, view: View, message: Message, urgency: Urgency, *name: object, notifies: bool
    ) -> None:
        """Sends a new window or tracker. If Discord rejects it, retries with only its mentions and buttons."""
        plan = await self._plan(view)
        to_send = await self._with_picture(message if notifies else replace(message, pings=()), plan)
        if (id := await self._send(to_send, urgency, *name)) is None:
            id = self._stripped = await self._send(without_users_text(to_send), urgency, *name)
        if id:
            self.note_window_or_lobby(id, view, message, plan)
            self._state.save()

    def _discard(self, *messages: int | None) -> None:
        """Deletes the messages in the background. Their ids are stored until then, so a restart can finish the job."""
        for id in messages:
            if id and id not in self.deleting:
                self.deleting += (id,)
                self.ids.discarded = tuple(sorted({*self.ids.discarded, id})[-_MOST_DISCARDED:])
                self._background.spawn(self._delete(id, self._channel.forget_token(id)))

    async def _delete(self, id: int, token: InteractionToken | None) -> None:
        if await self._channel.delete(id, token):
            self.ids.discarded = tuple(other for other in self.ids.discarded if other != id)
            self._state.save(can_wait=True)
        self.deleting = tuple(other for other in self.deleting if other != id)


def _hashes(id: int, message: Message, plan: MapPlan | None) -> _Shown:
    return _Shown(id, hash(message), hash(plan) if plan else 0)
