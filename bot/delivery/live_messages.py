"""The messages of a fight that change: its tracker, its window, and the post that has the turn's controls.

Whatever has been posted, a refresh leaves the next decision on the channel's last message, and on no other.
"""

import hashlib
import json
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial

from bot.background import Background
from bot.delivery import to_discord
from bot.delivery.channel import Channel
from bot.delivery.maps import MapDrawer
from bot.delivery.message_ids import MessageIds
from bot.delivery.prompt import Prompt
from bot.delivery.publication import Press
from bot.delivery.rate_limit import Urgency
from bot.delivery.sighting import Sighting
from bot.fight.visible import View
from bot.render.map_plan import MapPlan, map_plan
from bot.render.message import Message, Upload
from bot.render.refusals import RESTORED
from bot.render.results import Post, moved_below
from bot.render.tracker import tracker
from bot.render.window import window

_SOMETHING_ELSE = -1
"""Stands in `MessageIds.last` for a message that is not the fight's."""


class LiveMessages:
    """Sends a fight's posts, and makes the messages that change match a view of it."""

    def __init__(
        self,
        encounter_id: int,
        board: str,
        channel: Channel,
        background: Background,
        sighting: Sighting,
        maps: MapDrawer,
    ) -> None:
        self._encounter_id, self._channel, self._background = encounter_id, channel, background
        self._sighting, self._maps = sighting, maps
        self.ids = ids = MessageIds.read(board)
        # Release 1.0.0 did not store it.
        ids.last = ids.last or max(ids.tracker or 0, ids.window or 0)
        self.prompt = Prompt(ids, channel, background)
        self._fingerprints: dict[str, int] = {}
        """Hashes of what they show now, so that an edit which would change nothing is not made."""
        self._drawing = 0
        self._tracker_is_lost = False

    @property
    def board(self) -> str:
        """The ids as they are stored."""
        return json.dumps(asdict(self.ids))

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
        ids.last = max(ids.last, id)
        if fight.scene:
            self._discard(ids.window, ids.moved_window)
            ids.window, ids.window_key, ids.moved_window = id, fight.scene_key, None
        else:
            ids.tracker, ids.turn_mark = id, fight.turn_mark
        self._fingerprints["window" if fight.scene else "tracker"] = hash(message)

    async def post(self, post: Post, seq: int, nonce: str) -> None:
        """Sends the post, or writes it over the window that it replaces."""
        ids = self.ids
        if (old := ids.window) and post.replaces == ids.window_key:
            rewritten = await self._rewrite(old, post.shown)
            ids.window = None
            if rewritten:
                self.prompt.note(old, post, seq)
                return
            self._discard(old)
        self.note_post(await self._send(post.shown, Urgency.RESULT, nonce), post, seq)

    async def refresh(self, view: View, seq: int, *, tracker_can_wait: bool, is_outdated: Callable[[], bool]) -> None:
        """Makes the messages match the view. If the tracker's edit is put off, the ids say that it is `lagging`.

        No new picture is drawn for an edit once a later step has come, so that the view `is_outdated`.
        """
        ids = self.ids
        if ids.restored is not None:
            await self._start_afresh(MessageIds.read(ids.restored))
        # An edit may find that its message is gone, which calls for a new tracker and a second pass.
        for _ in range(2):
            is_current = True
            if is_new := self._needs_new_tracker(view):
                await self._post_tracker(view, seq)
            await self._refresh_window(view, seq)
            await self.prompt.refresh(view, seq, self._drawing)
            self._sighting.note(view.fight)
            if view.fight.ended:
                self._discard(ids.tracker, ids.moved_tracker)
                ids.tracker = ids.moved_tracker = None
            elif not is_new:
                is_current = await self._edit_tracker(view, tracker_can_wait, is_outdated)
            if not self._needs_new_tracker(view):
                break
        self._channel.keep_tokens_for(ids.tracker, ids.window, ids.prompt)
        ids.lagging = not is_current

    async def _start_afresh(self, newer: MessageIds) -> None:
        """Clears away what showed the fight before a backup was restored: its own messages, and the `newer` ones."""
        ids = self.ids
        if newer.prompt and newer.prompt != ids.prompt:
            await self._channel.edit(newer.prompt, lambda: {"view": None}, Urgency.TRACKER, however_old=True)
        ids.last = await self._send(Message(RESTORED), Urgency.TRACKER, "restored")
        self._discard(
            *{newer.tracker, newer.window, newer.moved_tracker, newer.moved_window} - {ids.tracker, ids.window}
        )
        ids.restored, self._tracker_is_lost = None, True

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
        ids.tracker = await self._send(replace(message, files=files, pings=pings), Urgency.TRACKER, f"t{seq}")
        ids.turn_mark, ids.last, self._tracker_is_lost = _tracker_key(view), ids.tracker, False
        self._fingerprints |= {"tracker": hash(message), "picture": hash(plan) if plan else 0}
        if is_new_turn or not view.fight.by_post:
            self._discard(None if old == ids.tracker else old, ids.moved_tracker)
            ids.moved_tracker = None
        elif old and old != ids.tracker:
            has_acted = view.fight.moment != view.fight.turn_mark and not view.fight.reminded
            ids.moved_tracker = await self._leave(old, () if has_acted else message.pings, ids.moved_tracker)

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
        old, is_the_same = ids.window, message is not None and ids.window_key == view.fight.scene_key
        if message is None:
            self._discard(old, ids.moved_window)
            ids.window = ids.moved_window = None
        elif not (old and is_the_same):
            self.note_sent(await self._send(message, Urgency.WINDOW_OR_PING, f"w{seq}"), view, message)
        elif old == ids.last and (
            self._fingerprints.get("window") == hash(message) or await self._rewrite(old, message)
        ):
            self._fingerprints["window"] = hash(message)
        else:
            ids.window = ids.last = await self._send(replace(message, pings=()), Urgency.WINDOW_OR_PING, f"w{seq}")
            self._fingerprints["window"] = hash(message)
            ids.moved_window = await self._leave(old, message.pings, ids.moved_window)

    async def _leave(self, old: int, pings: tuple[int, ...], kept: int | None) -> int | None:
        """Deletes a message that has been posted again, unless that would take away the notice of its mentions.

        Returns the message that is kept for them, which stays the one that is `kept` already.
        """
        if kept or not pings:
            self._discard(old)
            return kept
        parts = partial(to_discord.for_editing, moved_below(pings))
        await self._channel.edit(old, parts, Urgency.TRACKER, however_old=True)
        return old

    async def _rewrite(self, id: int, message: Message) -> bool:
        if await self._channel.edit(id, lambda: to_discord.for_editing(message, keep_files=True), Urgency.RESULT):
            return True
        # Whatever took this message may have taken the tracker too, and only an edit can tell.
        self._fingerprints.pop("tracker", None)
        return False

    async def _send(self, message: Message, urgency: Urgency, nonce: str) -> int:
        # Discord drops a repeated nonce, so it is the same for a second try, even after a crash, and for nothing else.
        unique = repr((self._encounter_id, nonce, self.ids, message.content, message.card))
        return await self._channel.send(message, urgency, hashlib.sha256(unique.encode()).hexdigest()[:24])

    def _discard(self, *messages: int | None) -> None:
        for id in filter(None, messages):
            self._background.spawn(self._channel.delete(id, self._channel.forget_token(id)))


def _tracker_key(view: View) -> int:
    """The step that called for a new tracker: the turn's first, or that of its reminder."""
    fight = view.fight
    return fight.turn_mark if fight.window else max(fight.turn_mark, fight.reminded)
