"""One fight's messages. Results are posted in order; the window and the tracker are made to match the newest step."""

import asyncio
import logging
import math
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import nullcontext, suppress
from functools import partial
from typing import Any, NamedTuple

import discord
from sqlalchemy.exc import SQLAlchemyError

from bot import clock
from bot.background import Background
from bot.delivery import from_the_log
from bot.delivery.gm_notices import GmNotices
from bot.delivery.lagging import LaggingTrackers, RefreshLimit
from bot.delivery.live_messages import LiveMessages
from bot.delivery.maps import MapDrawer
from bot.delivery.notes import Notes
from bot.delivery.progress import Progress
from bot.delivery.publication import InteractionAnswer, Publication
from bot.delivery.shown_time import ShownTime
from bot.delivery.transport.channel import DISCORD_ERRORS, TOKEN_LIFE, UNKNOWN_CHANNEL, Channel
from bot.delivery.transport.nonces import Nonces
from bot.fight.visible import View
from bot.render.results import Post, posts_as_they_stay
from bot.store import fights
from bot.store.connection.database import Database

log = logging.getLogger(__name__)
_FIRST_RETRY, _SLOWEST_RETRY = 6, 300
_LOOK_AGAIN_AFTER = 0.02


class Shared(NamedTuple):
    """What all publishers use."""

    db: Database
    background: Background
    progress: Progress
    lagging: LaggingTrackers
    refreshes: RefreshLimit
    nonces: Nonces
    client: discord.Client
    channel_lock: Callable[[int], asyncio.Lock]
    live_in: Callable[[int], Awaitable[fights.FightRecord | None]]
    show_decision_again: Callable[[int], Coroutine[Any, Any, None]]
    """Has the next decision of a channel's fight posted again, below whatever has just been posted there."""


class Publisher:
    """Shows one fight in its channel, in a task that runs while there is anything to show.

    Each post, an answer to an interaction included, is noted on disk before the next goes out.
    """

    def __init__(self, shared: Shared, record: fights.FightRecord, channel: Channel, shown_time: ShownTime) -> None:
        self._shared, self.encounter_id, self.channel, self.shown_time = shared, record.id, channel, shown_time
        self._gm_notices = GmNotices(record.channel, shared.client)
        self._notes = Notes(record, shared.progress, shared.nonces)
        maps = MapDrawer(shared.db, shared.background, record.campaign.server, record.campaign.id)
        self.live = LiveMessages(self._notes, channel, shared.background, shown_time, maps)
        self._publications: list[Publication] = []
        """Not a deque, whose 700 bytes count when there are thousands of publishers."""
        self._posted = self._given = record.shown
        """The last step whose posts it has sent, and the last that has come to its queue."""
        self._to_refresh: View | None = None
        """The newest state that the window and the tracker have yet to be made to match."""
        self._tracker_can_wait = self._running = self._is_put_off = self._is_due_soon = self._is_late = False
        self._retry_in = _FIRST_RETRY
        self._retry: asyncio.Task[None] | None = None
        self.locked_out = False
        self.last_used = clock.now()

    @property
    def idle(self) -> bool:
        """Whether it is making no call, and has nothing in its queue."""
        return not (self._running or self._publications or self._to_refresh)

    @property
    def is_done(self) -> bool:
        """Whether it has nothing left to do, so that a new publisher could go on from what is stored."""
        return self.idle and not (self.locked_out or self._is_put_off or self.live.is_deleting)

    @property
    def expects_to_use_a_token(self) -> bool:
        """Whether it may soon have to write with no new interaction to do it through."""
        ids, channel = self.live.ids, self.channel
        return self._is_due_soon or channel.needs_a_token or (ids.lagging and channel.has_token_for(ids.tracker))

    def has_shown(self, seq: int) -> bool:
        """Whether it is idle, and that step is the last that it was given."""
        return self.idle and self._given == seq

    def stop_noting(self) -> None:
        """Stores nothing more, since the fight has moved to another channel."""
        self._notes.close()

    def submit(self, publication: Publication, shown: int) -> None:
        """Queues a step to be shown. `shown` is as stored: it also counts steps of /privacy, which show nothing."""
        publication.follows_a_gap = publication.after > max(self._given, shown)
        self._given = max(self._given, publication.seq)
        self._is_due_soon = (publication.view.fight.wake_at or math.inf) < clock.now() + TOKEN_LIFE
        publication.wait_to_lead = self._wait_to_lead
        if publication.answered:
            publication.answered.add_done_callback(partial(self._note_lead, publication))
        self._publications.append(publication)
        self.locked_out = False
        self._wake()

    def _has_posts_ahead(self, publication: Publication) -> bool:
        for other in self._publications:
            if other is publication:
                return other.follows_a_gap
            if other.follows_a_gap or not all(self.live.ids.has_sent(other.seq, n) for n in range(len(other.posts))):
                return True
        return True

    async def _wait_to_lead(self, publication: Publication, seconds: float) -> None:
        if not (self._has_posts_ahead(publication) or self._shared.progress.is_unsaved(self.encounter_id)):
            return
        with suppress(SQLAlchemyError, OSError):
            async with asyncio.timeout(seconds):
                # What fills a gap may need this interaction's token, and so comes only after the answer.
                while self._running and not publication.follows_a_gap and self._has_posts_ahead(publication):  # noqa: ASYNC110
                    await asyncio.sleep(_LOOK_AGAIN_AFTER)
                if not self._has_posts_ahead(publication):
                    await self._notes.wait_until_saved()
                    return
        publication.lead = None

    def _note_lead(self, publication: Publication, answered: asyncio.Future[InteractionAnswer]) -> None:
        """Notes a message that went out as an answer, without waiting for the queue to get to its step."""
        ids, lead, id = self.live.ids, publication.lead, None if answered.cancelled() else answered.result().message
        if lead is None or id is None or id in (ids.window, ids.tracker):
            return
        if lead.is_a_post:
            ids.note_sent(publication.seq, 0)
        else:
            ids.answers += (id,)
        self._notes.save()

    def _wake(self) -> None:
        if not self._running:
            self._running = True
            self._shared.background.spawn(self._run())

    async def _run(self, *, has_a_place: bool = False) -> None:
        try:
            while self._publications or self._to_refresh:
                while self._publications:
                    await self._show(self._publications[0])
                    self._to_refresh = self._publications.pop(0).view
                await self._refresh_or_put_off(has_a_place=has_a_place)
            self._retry_in = _FIRST_RETRY
        except (*DISCORD_ERRORS, SQLAlchemyError) as error:
            self._handle_failure(error)
        finally:
            self._running = False

    def _handle_failure(self, error: Exception) -> None:
        log.warning("Could not show encounter %s: %s", self.encounter_id, error)
        self._is_late = True
        refusal = error if isinstance(error, discord.HTTPException) and error.status in (400, 403, 404) else None
        if refusal is None:
            if self._retry:
                self._retry.cancel()
            told = error.retry_after if isinstance(error, discord.RateLimited) else 0
            self._retry = self._shared.background.later(max(self._retry_in, told), self._wake)
            self._retry_in = min(2 * self._retry_in, _SLOWEST_RETRY)
            return
        # Trying again now would only count against the host's address. The log has it all, for later.
        self._publications.clear()
        self._given = self._posted
        self._to_refresh, self.locked_out = None, refusal.code != UNKNOWN_CHANNEL
        if refusal.code == UNKNOWN_CHANNEL:
            self._shared.progress.note_channel_gone(self.channel.channel_id)

    async def _show(self, publication: Publication) -> None:
        # One call posts such a result, and another takes the controls off the last. The tracker would be a third.
        self._tracker_can_wait = self.live.ids.prompt is not None and publication.is_only_a_result
        for id, seq in self.live.prompt.forgotten:
            for post in (await from_the_log.latest_posts(self._shared.db, publication.view, seq))[-1:]:
                self.live.prompt.recall(id, post)
        if publication.answered:
            answered, publication.answered = await publication.answered, None
            self._note_answer(publication, answered)
        self._gm_notices.pending = publication.for_the_gm or self._gm_notices.pending
        if publication.is_buried:
            self.live.note_buried()
        if publication.drawing:
            self.live.redraw_select(publication.drawing)
        if publication.follows_a_gap:
            await self._fill_the_gap(publication)
        await self._post(publication.seq, publication.posts)
        if publication.new_window and publication.lead:
            self.live.note_sent(publication.new_window, publication.view, publication.lead.message)
            publication.new_window = None
            self._notes.save()
        self._posted = max(self._posted, publication.seq)

    async def _post(self, seq: int, posts: list[Post]) -> None:
        """Sends those of the step's posts that have not been sent."""
        ids = self.live.ids
        for index, post in enumerate(posts):
            if not ids.has_sent(seq, index):
                await self.live.post(post, seq, index)
                ids.note_sent(seq, index)
                self._notes.save()
        ids.move_on_to(seq + 1)

    async def _fill_the_gap(self, publication: Publication) -> None:
        """Shows the steps before the publication's own, each in the posts that it would have had."""
        db, view = self._shared.db, publication.view
        for seq, grouped in await from_the_log.missed_steps(db, view.id, self.live.ids.step, publication.after):
            is_the_latest = seq == publication.seq
            posts = await from_the_log.latest_posts(db, view, seq) if is_the_latest else None
            report = await from_the_log.report_posts(db, view, grouped)
            await self._post(seq, [*(posts or posts_as_they_stay(view, grouped, seq)), *report])
        publication.follows_a_gap, self._is_late = False, True
        # A tracker may have been posted and never noted. A new one goes below it, so that the lowest is right.
        self.live.note_tracker_lost()

    def _note_answer(self, publication: Publication, answered: InteractionAnswer) -> None:
        """Takes over what the interaction was answered with, so that it is not sent again."""
        self.channel.latest_token = answered.token or self.channel.latest_token
        if publication.is_the_gms and answered.token:
            self._gm_notices.note_token(publication.view.fight.gm, answered.token)
        if answered.edited and publication.press:
            self.channel.remember_token(publication.press.message, answered.token)
            self.live.note_pressed(publication.press)
        if answered.message is None or publication.lead is None:
            return
        self.channel.remember_token(answered.message, answered.token)
        if publication.lead.is_a_post:
            self.live.ids.note_sent(publication.seq, 0)
            self.live.note_post(answered.message, publication.posts[0], publication.seq)
            self._notes.save()
        else:
            # It is taken over only after the posts, one of which may have to be written over the old window.
            publication.new_window = answered.message
            self.shown_time.note(publication.view.fight)

    async def _refresh_or_put_off(self, *, has_a_place: bool) -> None:
        """When too many refreshes are under way, this one lets go of its fight, and loads it again at its turn."""
        assert self._to_refresh is not None
        fight, limit, server = self._to_refresh.fight, self._shared.refreshes, self.channel.server
        # People wait for a new window, and a fight that has ended cannot be loaded by its channel.
        goes_ahead = has_a_place or fight.ended or (fight.window and fight.window_step != self.live.ids.window_key)
        if goes_ahead or not limit.is_reached(server):
            async with nullcontext() if goes_ahead else limit.place(server):
                await self._refresh(self._to_refresh)
        elif not self._is_put_off:
            self._is_put_off = True
            self._shared.background.spawn(self._refresh_in_turn())
        self._to_refresh = None

    async def _refresh_in_turn(self) -> None:
        shared, channel = self._shared, self.channel.channel_id
        async with shared.refreshes.place(self.channel.server):
            try:
                async with shared.channel_lock(channel):
                    record = await shared.live_in(channel)
            except (SQLAlchemyError, OSError) as error:
                log.warning("Could not show encounter %s: %s", self.encounter_id, error)
                shared.background.later(_FIRST_RETRY, lambda: shared.background.spawn(self._refresh_in_turn()))
                return
            self._is_put_off = False
            if record is None or record.id != self.encounter_id or not self.idle:
                return
            self._running = True
            if record.seq == self._given:
                self._to_refresh = record.view
            else:
                self.submit(Publication(record.view, record.seq, record.seq), record.shown)
            await self._run(has_a_place=True)

    async def _refresh(self, view: View) -> None:
        seq = self._posted
        await self.live.refresh(
            view, seq, tracker_can_wait=self._tracker_can_wait, is_outdated=lambda: bool(self._publications)
        )
        self._shared.lagging.note(self.encounter_id, is_lagging=self.live.ids.lagging)
        self._notes.shown = seq
        self._notes.save()
        if view.fight.ended and self._is_late:
            # Another fight may have begun in the channel meanwhile.
            self._shared.background.spawn(self._shared.show_decision_again(self.channel.channel_id))
        if view.fight.waits_for_a_lurker:
            await self._gm_notices.send(view.fight.gm)
