"""Updates the messages of a fight that change: the tracker, the window, and the post with the turn's controls.

After a refresh, the controls for the next decision are on the channel's last message, and on no other.
"""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import discord

from bot.background import Background
from bot.delivery.delivery_state import DeliveryState
from bot.delivery.maps import MapDrawer
from bot.delivery.message_ids import MessageIds
from bot.delivery.publication import AnswerEdit
from bot.delivery.shown_time import ShownTime
from bot.delivery.transport import to_discord
from bot.delivery.transport.channel import Channel, InteractionToken, is_permanent_rejection
from bot.delivery.transport.rate_limit import Urgency
from bot.delivery.turn_controls_post import TurnControlsPost
from bot.fight.visible import View
from bot.render.fallback import without_users_text
from bot.render.maps.plan import MapPlan, map_plan
from bot.render.message import Message, Upload
from bot.render.refusals import RESTORED
from bot.render.results import Post, moved_below
from bot.render.tracker import tracker
from bot.render.window import window

log = logging.getLogger(__name__)
_MOST_DISCARDED = 10
"""The most ids kept of messages to delete. If deletes keep failing, the oldest is given up on."""
_OTHER_MESSAGE = -1
"""The value of `MessageIds.last` when the channel's last message is not one of the fight's."""


class LiveMessages:
    """Sends a fight's posts, and edits, reposts or deletes its tracker and window to match the fight's state."""

    def __init__(
        self, state: DeliveryState, channel: Channel, background: Background, shown_time: ShownTime, maps: MapDrawer
    ) -> None:
        self._state, self._channel, self._background = state, channel, background
        self._shown_time, self._maps = shown_time, maps
        self.ids = ids = state.ids
        # Release 1.0.0 did not store `last`.
        ids.last = ids.last or max(ids.tracker or 0, ids.window or 0)
        self.controls_post = TurnControlsPost(ids, channel, background)
        self._hashes: dict[str, int] = {}
        """Hashes of the current "tracker", "window" and "picture", used to skip edits that would change nothing."""
        self._select_version = 0
        self.tracker_is_lost = False
        """Set this to make the next refresh post a new tracker."""
        self.deleting: tuple[int, ...] = ()

    def note_message_below(self) -> None:
        """Records that the fight's message may no longer be the channel's last. The next refresh reposts controls."""
        self.ids.last = _OTHER_MESSAGE

    def redraw_select(self, select_version: int) -> None:
        """Makes the next refresh reset the "Attack a target…" select, so that the same target can be picked again."""
        self._select_version = select_version
        self.controls_post.note_out_of_date()
        if self.ids.last == self.ids.tracker:
            self._hashes.pop("tracker", None)

    def answer_edit_for(self, view: View, message: int, *, has_posts: bool) -> AnswerEdit | None:
        """Returns the edit that removes the turn's controls from the pressed message, or None if none is needed."""
        moves_on = has_posts or view.fight.window is not None
        if message == self.ids.prompt and not self.controls_post.needs_reload and (moves_on or self._is_new_turn(view)):
            return AnswerEdit(message, self.controls_post.without_controls())
        if message == self.ids.tracker and moves_on and view.encounter.holder and not self._is_new_turn(view):
            shown = tracker(view, with_the_turn=False)
            if shown.card and shown.card.picture:
                # Drawing the map takes too long for an answer, so the refresh updates the card and map together.
                return AnswerEdit(message, partial(to_discord.for_editing_except_card, shown))
            return AnswerEdit(message, lambda: to_discord.for_editing(shown, keep_files=True), hash(shown))
        return None

    def note_answer_edit(self, edit: AnswerEdit) -> None:
        """Records that the interaction was answered with this edit."""
        if edit.message_id == self.ids.prompt:
            self.controls_post.clear()
        else:
            self._hashes["tracker"] = edit.tracker_hash

    def note_post(self, id: int, post: Post, seq: int) -> None:
        """Records that a post of step `seq` was sent as message `id`."""
        self.ids.last = max(self.ids.last, id)
        self.controls_post.note(id, post, seq)

    def note_window_or_lobby(self, id: int, view: View, message: Message) -> None:
        """Records message `id` as the new window (or lobby, if no exchange is open), and deletes the old one."""
        ids, fight = self.ids, view.fight
        ids.last, ids.answers = max(ids.last, id), tuple(other for other in ids.answers if other != id)
        if fight.open_exchange:
            self._discard(ids.window, ids.moved_window)
            ids.window, ids.window_key, ids.moved_window = id, fight.window_step, None
        else:
            self._discard(ids.tracker)
            ids.tracker, ids.turn_mark = id, fight.turn_mark
        self._hashes["window" if fight.open_exchange else "tracker"] = hash(message)

    async def post(self, post: Post, seq: int, index: int) -> None:
        """Sends post number `index` of step `seq`, or overwrites the window message that `post.replaces` names."""
        ids = self.ids
        if (old := ids.window) and post.replaces == ids.window_key:
            await self._state.wait_until_saved()
            rewritten = await self._rewrite(old, post.shown)
            ids.window = None
            if rewritten:
                self.controls_post.note(old, post, seq)
                return
            self._discard(old)
        if id := await self._send(post.shown, Urgency.RESULT, seq, index):
            self.note_post(id, post, seq)
        elif id := await self._send(without_users_text(post.message), Urgency.RESULT, seq, index):
            ids.last = max(ids.last, id)

    async def refresh(self, view: View, seq: int, *, tracker_can_wait: bool, is_outdated: Callable[[], bool]) -> None:
        """Updates the messages to match `view`. Sets `ids.lagging` if the tracker's edit is postponed.

        If `is_outdated()` says that a later step has arrived, an edit that needs a new map picture is postponed.
        """
        ids = self.ids
        if ids.restored is not None:
            await self._clear_after_restore(MessageIds.read(ids.restored))
        self._discard(*ids.discarded)
        # An edit may find that its message was deleted. A second pass then posts a new tracker.
        for _ in range(2):
            is_current = True
            if is_new := self._needs_new_tracker(view):
                await self._post_tracker(view, seq)
            await self._refresh_window(view, seq)
            await self.controls_post.refresh(view, seq, self._select_version)
            self._shown_time.note(view.fight)
            if view.fight.ended:
                self._discard(ids.tracker, ids.moved_tracker)
                ids.tracker = ids.moved_tracker = None
            elif not is_new:
                is_current = await self._edit_tracker(view, tracker_can_wait, is_outdated)
            if is_new or not self._needs_new_tracker(view):
                break
        self._channel.keep_tokens_for(ids.tracker, ids.window, ids.prompt)
        ids.lagging = not is_current

    async def _clear_after_restore(self, newer: MessageIds) -> None:
        """Announces a restore from backup, and clears the messages posted since the backup, which `newer` lists."""
        ids = self.ids
        if newer.prompt and newer.prompt != ids.prompt:
            await self._channel.edit(newer.prompt, lambda: {"view": None}, Urgency.TRACKER, even_if_old=True)
        ids.last = await self._send(Message(RESTORED), Urgency.TRACKER, "restored") or ids.last
        stale = {newer.tracker, newer.window, newer.moved_tracker, newer.moved_window, *newer.discarded}
        self._discard(*stale - {ids.tracker, ids.window})
        ids.restored, self.tracker_is_lost = None, True
        self._state.save()

    async def _plan(self, view: View) -> MapPlan | None:
        return await self._background.work_out(self._channel.server, view.fight.is_heavy, map_plan, view)

    async def _tracker(self, view: View, *, with_the_turn: bool) -> Message:
        server, is_heavy = self._channel.server, view.fight.is_heavy and with_the_turn
        return await self._background.work_out(server, is_heavy, tracker, view, with_the_turn=with_the_turn)

    async def _picture(self, plan: MapPlan | None) -> tuple[Upload, ...]:
        return (await self._maps.draw(plan),) if plan else ()

    def _is_new_turn(self, view: View) -> bool:
        return view.fight.ended or _tracker_step(view) > self.ids.turn_mark

    def _needs_new_tracker(self, view: View) -> bool:
        ids = self.ids
        is_not_last = view.fight.window is None and ids.last not in (ids.tracker, ids.prompt)
        is_missing = self.tracker_is_lost or not ids.tracker
        return not view.fight.ended and (is_missing or self._is_new_turn(view) or is_not_last)

    async def _post_tracker(self, view: View, seq: int) -> None:
        await self._background.wait_for_pending_answers()
        ids, old, plan = self.ids, self.ids.tracker, await self._plan(view)
        message = await self._tracker(view, with_the_turn=view.fight.window is None)
        files = await self._picture(plan)
        is_new_turn = self._is_new_turn(view)
        pings = message.pings if is_new_turn else ()
        to_send = replace(message, files=files, pings=pings)
        new = await self._send_controls(to_send, Urgency.TRACKER, seq, "tracker", old)
        if new is None:
            return
        ids.tracker, ids.turn_mark, ids.last, self.tracker_is_lost = new, _tracker_step(view), new, False
        self._hashes |= {"tracker": hash(message), "picture": hash(plan) if plan else 0}
        if is_new_turn:
            ids.turn_moment = view.fight.moment
        if is_new_turn or not view.fight.by_post:
            self._discard(old, ids.moved_tracker)
            ids.moved_tracker = None
        elif old:
            has_acted = view.fight.moment != (ids.turn_moment or view.fight.turn_mark) and not view.fight.reminded
            ids.moved_tracker = await self._remove_old_copy(old, () if has_acted else message.pings, ids.moved_tracker)
        self._state.save()

    async def _edit_tracker(self, view: View, can_wait: bool, is_outdated: Callable[[], bool]) -> bool:
        """Edits the tracker if it changed, or has it reposted if that fails. Returns False if the edit is postponed."""
        old, channel = self.ids.tracker, self._channel
        assert old is not None
        has_the_turn = self.ids.last == old and view.fight.window is None
        if channel.would_queue_to_edit(old) and not has_the_turn:
            return False
        plan = await self._plan(view)
        picture = hash(plan) if plan else 0
        same_picture = self._hashes.get("picture", None if plan else 0) == picture
        if can_wait and same_picture:
            return False
        await self._background.wait_for_pending_answers()
        if not same_picture and is_outdated():
            return False
        message = await self._tracker(view, with_the_turn=has_the_turn)
        if same_picture and self._hashes.get("tracker") == hash(message):
            return True
        files = () if same_picture else await self._picture(plan)
        # A new tracker would land below the window or result, so in that case even an hour-old tracker is edited.
        if not channel.would_queue_to_edit(old) and await channel.edit(
            old,
            lambda: to_discord.for_editing(
                replace(message, files=files), self._select_version, keep_files=same_picture
            ),
            Urgency.TRACKER,
            even_if_old=view.fight.window is not None or self.controls_post.is_a_result,
        ):
            self._hashes |= {"tracker": hash(message), "picture": picture}
        else:
            self.tracker_is_lost = True
        return True

    async def _refresh_window(self, view: View, seq: int) -> None:
        ids, message = self.ids, window(view)
        old, is_the_same = ids.window, message is not None and ids.window_key == view.fight.window_step
        if message is None:
            self._discard(old, ids.moved_window)
            ids.window = ids.moved_window = None
        elif not (old and is_the_same):
            if new := await self._send_controls(message, Urgency.WINDOW_OR_PING, seq, "window", old):
                self.note_window_or_lobby(new, view, message)
                self._state.save()
                if new != ids.last:
                    # Discord recognised the nonce and returned a copy from before a restart, which is no longer last.
                    await self._refresh_window(view, seq)
        elif old == ids.last and (self._hashes.get("window") == hash(message) or await self._rewrite(old, message)):
            self._hashes["window"] = hash(message)
        elif new := await self._send_controls(replace(message, pings=()), Urgency.WINDOW_OR_PING, seq, "window", old):
            ids.window = ids.last = new
            self._hashes["window"] = hash(message)
            ids.moved_window = await self._remove_old_copy(old, message.pings, ids.moved_window)
            self._state.save()

    async def _remove_old_copy(self, old: int, pings: tuple[int, ...], kept: int | None) -> int | None:
        """Deletes message `old`, which has been reposted. If it mentioned users (`pings`), shortens it to the mentions.

        Only one shortened message is kept, so `old` is deleted if there is one already (`kept`). Returns that one's id.
        """
        if kept or not pings:
            self._discard(old)
            return kept
        parts = partial(to_discord.for_editing, replace(moved_below(pings), pings=pings))
        await self._channel.edit(old, parts, Urgency.TRACKER, even_if_old=True)
        return old

    async def _rewrite(self, id: int, message: Message) -> bool:
        if await self._channel.edit(id, lambda: to_discord.for_editing(message, keep_files=True), Urgency.RESULT):
            return True
        # Whoever deleted this message may have deleted the tracker too. Force a tracker edit to find out.
        self._hashes.pop("tracker", None)
        return False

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

    async def _send_controls(self, message: Message, urgency: Urgency, *name: object) -> int | None:
        """Sends a window or tracker. If Discord rejects it, retries with only its mentions and buttons."""
        id = await self._send(message, urgency, *name)
        return id or await self._send(without_users_text(message), urgency, *name)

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


def _tracker_step(view: View) -> int:
    """Returns the latest step that needs a new tracker: the turn's start, or a later reminder to the turn's player."""
    fight = view.fight
    return fight.turn_mark if fight.window else max(fight.turn_mark, fight.reminded)
