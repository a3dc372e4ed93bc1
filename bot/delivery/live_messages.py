"""The messages of a fight that change: its tracker, its window, and the post that has the turn's controls.

Whatever has been posted, a refresh leaves the next decision on the channel's last message, and on no other.
"""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import discord

from bot.background import Background
from bot.delivery.maps import MapDrawer
from bot.delivery.message_ids import MessageIds
from bot.delivery.notes import Notes
from bot.delivery.prompt import Prompt
from bot.delivery.publication import Press
from bot.delivery.shown_time import ShownTime
from bot.delivery.transport import to_discord
from bot.delivery.transport.channel import Channel, InteractionToken, is_refused_for_good
from bot.delivery.transport.rate_limit import Urgency
from bot.fight.visible import View
from bot.render.bare import without_users_text
from bot.render.maps.plan import MapPlan, map_plan
from bot.render.message import Message, Upload
from bot.render.refusals import RESTORED
from bot.render.results import Post, moved_below
from bot.render.tracker import tracker
from bot.render.window import window

log = logging.getLogger(__name__)
_MOST_DISCARDED = 10
"""Where the bot can delete nothing, it gives up on older messages than these."""
_SOMETHING_ELSE = -1
"""Stands in `MessageIds.last` for a message that is not the fight's."""


class LiveMessages:
    """Sends a fight's posts, and makes the messages that change match a view of it."""

    def __init__(
        self,
        notes: Notes,
        channel: Channel,
        background: Background,
        shown_time: ShownTime,
        maps: MapDrawer,
    ) -> None:
        self._notes, self._channel, self._background = notes, channel, background
        self._shown_time, self._maps = shown_time, maps
        self.ids = ids = notes.ids
        # Release 1.0.0 did not store it.
        ids.last = ids.last or max(ids.tracker or 0, ids.window or 0)
        self.prompt = Prompt(ids, channel, background)
        self._fingerprints: dict[str, int] = {}
        """Hashes of what they show now, so that an edit which would change nothing is not made."""
        self._drawing = 0
        self._tracker_is_lost = False
        self._deleting: tuple[int, ...] = ()

    @property
    def is_deleting(self) -> bool:
        """Whether a message is being deleted in the background."""
        return bool(self._deleting)

    def note_buried(self) -> None:
        """Notes that something else may now be the channel's last message."""
        self.ids.last = _SOMETHING_ELSE

    def note_tracker_lost(self) -> None:
        """Notes that the tracker has to be posted anew."""
        self._tracker_is_lost = True

    def redraw_select(self, drawing: int) -> None:
        """Has the next refresh give the select of targets a new id."""
        self._drawing = drawing
        self.prompt.note_out_of_date()
        if self.ids.last == self.ids.tracker:
            self._fingerprints.pop("tracker", None)

    def press(self, view: View, message: int, *, has_posts: bool) -> Press | None:
        """The edit that the pressed message needs, if the step takes the turn's controls off it."""
        moves_on = has_posts or view.fight.window is not None
        if message == self.ids.prompt and not self.prompt.is_forgotten and (moves_on or self._is_new_turn(view)):
            return Press(message, self.prompt.without_controls())
        if message == self.ids.tracker and moves_on and view.encounter.holder and not self._is_new_turn(view):
            shown = tracker(view, with_the_turn=False)
            if shown.card and shown.card.picture:
                # There is no time to draw, so the card waits for the refresh and changes together with its picture.
                return Press(message, partial(to_discord.for_editing_around_the_card, shown))
            return Press(message, lambda: to_discord.for_editing(shown, keep_files=True), hash(shown))
        return None

    def note_pressed(self, press: Press) -> None:
        """Notes that the edit was made."""
        if press.message == self.ids.prompt:
            self.prompt.note_gone()
        else:
            self._fingerprints["tracker"] = press.fingerprint

    def note_post(self, id: int, post: Post, seq: int) -> None:
        """Notes that the post has been sent."""
        self.ids.last = max(self.ids.last, id)
        self.prompt.note(id, post, seq)

    def note_sent(self, id: int, view: View, message: Message) -> None:
        """Takes over a new window, or else the lobby, that an interaction was answered with."""
        ids, fight = self.ids, view.fight
        ids.last, ids.answers = max(ids.last, id), tuple(other for other in ids.answers if other != id)
        if fight.open_exchange:
            self._discard(ids.window, ids.moved_window)
            ids.window, ids.window_key, ids.moved_window = id, fight.window_step, None
        else:
            self._discard(ids.tracker)
            ids.tracker, ids.turn_mark = id, fight.turn_mark
        self._fingerprints["window" if fight.open_exchange else "tracker"] = hash(message)

    async def post(self, post: Post, seq: int, index: int) -> None:
        """Sends that post of the step, or writes it over the window that it replaces."""
        ids = self.ids
        if (old := ids.window) and post.replaces == ids.window_key:
            await self._notes.wait_until_saved()
            rewritten = await self._rewrite(old, post.shown)
            ids.window = None
            if rewritten:
                self.prompt.note(old, post, seq)
                return
            self._discard(old)
        if id := await self._send(post.shown, Urgency.RESULT, seq, index):
            self.note_post(id, post, seq)
        elif id := await self._send(without_users_text(post.message), Urgency.RESULT, seq, index):
            ids.last = max(ids.last, id)

    async def refresh(self, view: View, seq: int, *, tracker_can_wait: bool, is_outdated: Callable[[], bool]) -> None:
        """Makes the messages match the view. If the tracker's edit is put off, the ids say that it is `lagging`.

        No new picture is drawn for an edit once a later step has come, so that the view `is_outdated`.
        """
        ids = self.ids
        if ids.restored is not None:
            await self._start_afresh(MessageIds.read(ids.restored))
        self._discard(*ids.discarded)
        # An edit may find that its message is gone, which calls for a new tracker and a second pass.
        for _ in range(2):
            is_current = True
            if is_new := self._needs_new_tracker(view):
                await self._post_tracker(view, seq)
            await self._refresh_window(view, seq)
            await self.prompt.refresh(view, seq, self._drawing)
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

    async def _start_afresh(self, newer: MessageIds) -> None:
        """Clears away what showed the fight before a backup was restored: its own messages, and the `newer` ones."""
        ids = self.ids
        if newer.prompt and newer.prompt != ids.prompt:
            await self._channel.edit(newer.prompt, lambda: {"view": None}, Urgency.TRACKER, however_old=True)
        ids.last = await self._send(Message(RESTORED), Urgency.TRACKER, "restored") or ids.last
        self._discard(
            *{newer.tracker, newer.window, newer.moved_tracker, newer.moved_window, *newer.discarded}
            - {ids.tracker, ids.window}
        )
        ids.restored, self._tracker_is_lost = None, True
        self._notes.save()

    async def _plan(self, view: View) -> MapPlan | None:
        return await self._background.work_out(self._channel.server, view.fight.is_heavy, map_plan, view)

    async def _tracker(self, view: View, *, with_the_turn: bool) -> Message:
        is_heavy = view.fight.is_heavy and with_the_turn
        return await self._background.work_out(
            self._channel.server, is_heavy, tracker, view, with_the_turn=with_the_turn
        )

    async def _picture(self, plan: MapPlan | None) -> tuple[Upload, ...]:
        return (await self._maps.draw(plan),) if plan else ()

    def _is_new_turn(self, view: View) -> bool:
        return view.fight.ended or _tracker_key(view) > self.ids.turn_mark

    def _needs_new_tracker(self, view: View) -> bool:
        ids = self.ids
        is_buried = view.fight.window is None and ids.last not in (ids.tracker, ids.prompt)
        return not view.fight.ended and (
            self._tracker_is_lost or not ids.tracker or self._is_new_turn(view) or is_buried
        )

    async def _post_tracker(self, view: View, seq: int) -> None:
        await self._background.wait_for_a_lull()
        ids, old, plan = self.ids, self.ids.tracker, await self._plan(view)
        message = await self._tracker(view, with_the_turn=view.fight.window is None)
        files = await self._picture(plan)
        is_new_turn = self._is_new_turn(view)
        pings = message.pings if is_new_turn else ()
        new = await self._send_controls(
            replace(message, files=files, pings=pings), Urgency.TRACKER, seq, "tracker", old
        )
        if new is None:
            return
        ids.tracker, ids.turn_mark, ids.last, self._tracker_is_lost = new, _tracker_key(view), new, False
        self._fingerprints |= {"tracker": hash(message), "picture": hash(plan) if plan else 0}
        if is_new_turn:
            ids.turn_moment = view.fight.moment
        if is_new_turn or not view.fight.by_post:
            self._discard(old, ids.moved_tracker)
            ids.moved_tracker = None
        elif old:
            has_acted = view.fight.moment != (ids.turn_moment or view.fight.turn_mark) and not view.fight.reminded
            ids.moved_tracker = await self._leave(old, () if has_acted else message.pings, ids.moved_tracker)
        self._notes.save()

    async def _edit_tracker(self, view: View, can_wait: bool, is_outdated: Callable[[], bool]) -> bool:
        old, channel = self.ids.tracker, self._channel
        assert old is not None
        has_the_turn = self.ids.last == old and view.fight.window is None
        if channel.would_queue_to_edit(old) and not has_the_turn:
            return False
        plan = await self._plan(view)
        picture = hash(plan) if plan else 0
        same_picture = self._fingerprints.get("picture", None if plan else 0) == picture
        if can_wait and same_picture:
            return False
        await self._background.wait_for_a_lull()
        if not same_picture and is_outdated():
            return False
        message = await self._tracker(view, with_the_turn=has_the_turn)
        if same_picture and self._fingerprints.get("tracker") == hash(message):
            return True
        files = () if same_picture else await self._picture(plan)
        # A new tracker would push a window or a result out of the last place, so then even an old one is edited.
        if not channel.would_queue_to_edit(old) and await channel.edit(
            old,
            lambda: to_discord.for_editing(replace(message, files=files), self._drawing, keep_files=same_picture),
            Urgency.TRACKER,
            however_old=view.fight.window is not None or self.prompt.is_a_result,
        ):
            self._fingerprints |= {"tracker": hash(message), "picture": picture}
        else:
            self.note_tracker_lost()
        return True

    async def _refresh_window(self, view: View, seq: int) -> None:
        ids, message = self.ids, window(view)
        old, is_the_same = ids.window, message is not None and ids.window_key == view.fight.window_step
        if message is None:
            self._discard(old, ids.moved_window)
            ids.window = ids.moved_window = None
        elif not (old and is_the_same):
            if new := await self._send_controls(message, Urgency.WINDOW_OR_PING, seq, "window", old):
                self.note_sent(new, view, message)
                self._notes.save()
                if new != ids.last:
                    # Discord knew the nonce, and gave the copy from before a restart, which is no longer last.
                    await self._refresh_window(view, seq)
        elif old == ids.last and (
            self._fingerprints.get("window") == hash(message) or await self._rewrite(old, message)
        ):
            self._fingerprints["window"] = hash(message)
        elif new := await self._send_controls(replace(message, pings=()), Urgency.WINDOW_OR_PING, seq, "window", old):
            ids.window = ids.last = new
            self._fingerprints["window"] = hash(message)
            ids.moved_window = await self._leave(old, message.pings, ids.moved_window)
            self._notes.save()

    async def _leave(self, old: int, pings: tuple[int, ...], kept: int | None) -> int | None:
        """Deletes a message that has been posted again, unless that would take away the notice of its mentions.

        Returns the message that is kept for them, which stays the one that is `kept` already.
        """
        if kept or not pings:
            self._discard(old)
            return kept
        parts = partial(to_discord.for_editing, replace(moved_below(pings), pings=pings))
        await self._channel.edit(old, parts, Urgency.TRACKER, however_old=True)
        return old

    async def _rewrite(self, id: int, message: Message) -> bool:
        if await self._channel.edit(id, lambda: to_discord.for_editing(message, keep_files=True), Urgency.RESULT):
            return True
        # Whatever took this message may have taken the tracker too, and only an edit can tell.
        self._fingerprints.pop("tracker", None)
        return False

    async def _send(self, message: Message, urgency: Urgency, *name: object) -> int | None:
        """Posts the message and returns its id, or None if Discord will never take it.

        Its nonce is made from `name`, which is the same for a second try, even after a crash, and for nothing else.
        """
        await self._notes.wait_until_saved()
        try:
            return await self._channel.send(message, urgency, self._notes.nonce(*name))
        except discord.HTTPException as error:
            if not is_refused_for_good(error):
                raise
            log.warning("Discord refused a message in channel %s for good: %s", self._channel.channel_id, error)
            return None

    async def _send_controls(self, message: Message, urgency: Urgency, *name: object) -> int | None:
        """As `_send`, for a message that play waits on. If it is refused, its buttons are posted without it."""
        return await self._send(message, urgency, *name) or await self._send(
            without_users_text(message), urgency, *name
        )

    def _discard(self, *messages: int | None) -> None:
        """Deletes the messages in the background. They are noted until they are gone, so that a stop leaves none."""
        for id in messages:
            if id and id not in self._deleting:
                self._deleting += (id,)
                self.ids.discarded = tuple(sorted({*self.ids.discarded, id})[-_MOST_DISCARDED:])
                self._background.spawn(self._delete(id, self._channel.forget_token(id)))

    async def _delete(self, id: int, token: InteractionToken | None) -> None:
        if await self._channel.delete(id, token):
            self.ids.discarded = tuple(other for other in self.ids.discarded if other != id)
            self._notes.save(can_wait=True)
        self._deleting = tuple(other for other in self._deleting if other != id)


def _tracker_key(view: View) -> int:
    """The step that called for a new tracker: the turn's first, or that of its reminder."""
    fight = view.fight
    return fight.turn_mark if fight.window else max(fight.turn_mark, fight.reminded)
