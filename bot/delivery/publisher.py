"""Publishes one fight: posts its results in order, then updates its tracker to the newest step."""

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
from bot.delivery.delivery_state import DeliveryState
from bot.delivery.gm_notices import GmNotices
from bot.delivery.live_messages import LiveMessages
from bot.delivery.maps import MapDrawer
from bot.delivery.progress import ProgressSaver
from bot.delivery.publication import InteractionAnswer, Publication
from bot.delivery.refresh_limit import RefreshLimit
from bot.delivery.shown_time import ShownTime
from bot.delivery.transport.channel import DISCORD_ERRORS, TOKEN_LIFE, UNKNOWN_CHANNEL, Channel
from bot.delivery.transport.nonces import Nonces
from bot.delivery.transport.threads import FightThreads
from bot.fight.visible import View
from bot.render.results import Post, final_posts
from bot.store import fights
from bot.store.connection.database import Database

log = logging.getLogger(__name__)
_FIRST_RETRY, _SLOWEST_RETRY = 6, 300
_POLL_INTERVAL = 0.02


class SharedServices(NamedTuple):
    """The services that all publishers share."""

    db: Database
    background: Background
    progress: ProgressSaver
    refreshes: RefreshLimit
    nonces: Nonces
    threads: FightThreads
    client: discord.Client
    channel_lock: Callable[[int], asyncio.Lock]
    live_in: Callable[[int], Awaitable[fights.FightRecord | None]]
    show_decision_again: Callable[[int], Coroutine[Any, Any, None]]
    """Reposts the controls of a channel's fight, below whatever has just been posted there."""


class Publisher:
    """Shows one fight in its channel, in a task that runs only while there are steps to show.

    Each post, even one that answers an interaction, is recorded on disk before the next is sent.
    """

    def __init__(
        self, shared: SharedServices, record: fights.FightRecord, channel: Channel, shown_time: ShownTime
    ) -> None:
        self._shared, self.encounter_id, self.channel, self.shown_time = shared, record.id, channel, shown_time
        self._gm_notices = GmNotices(record.channel, shared.client)
        self.state = DeliveryState(record, shared.progress, shared.nonces)
        maps = MapDrawer(shared.db, shared.background, record.campaign.server, record.campaign.id)
        self.live = LiveMessages(self.state, channel, shared.background, shown_time, maps)
        self._publications: list[Publication] = []
        """The queue of steps to show. A list, because a deque's 700 bytes add up over thousands of publishers."""
        self._posted = self._submitted = record.shown
        """The last step whose posts were sent, and the last step that was queued."""
        self._to_refresh: View | None = None
        """The newest state of the fight, if the window and the tracker still have to be updated to it."""
        self._running = self._refresh_is_queued = self._has_deadline_soon = False
        self._was_delayed = False
        """True once any step has been shown late, after an error or from the log."""
        self._retry_in = _FIRST_RETRY
        self._retry: asyncio.Task[None] | None = None
        self.access_denied = False
        """True if Discord refused a message (400, 403 or 404). Nothing is retried until the next `submit`."""
        self.last_used = clock.now()

    @property
    def idle(self) -> bool:
        """Whether the publisher's task is not running and its queue is empty."""
        return not (self._running or self._publications or self._to_refresh)

    @property
    def is_done(self) -> bool:
        """Whether no work is left, so that this publisher can be dropped from memory."""
        return self.idle and not (self.access_denied or self._refresh_is_queued or self.live.deleting)

    @property
    def expects_to_use_a_token(self) -> bool:
        """Whether the publisher may soon need an interaction token that it holds.

        It may if a deadline is near, or the bot lacks permission to post in the channel.
        """
        return self._has_deadline_soon or self.channel.needs_a_token

    def submit(self, publication: Publication, shown: int) -> None:
        """Queues a step to show. `shown` is the last step that the database records as shown."""
        publication.has_missed_steps = publication.after > max(self._submitted, shown)
        self._submitted = max(self._submitted, publication.seq)
        self._has_deadline_soon = (publication.view.fight.wake_at or math.inf) < clock.now() + TOKEN_LIFE
        publication.wait_for_earlier_posts = self._wait_for_earlier_posts
        if publication.answered:
            publication.answered.add_done_callback(partial(self._save_answer_early, publication))
        self._publications.append(publication)
        self.access_denied = False
        self._wake()

    def _has_posts_ahead(self, publication: Publication) -> bool:
        for other in self._publications:
            if other is publication:
                return other.has_missed_steps
            if other.has_missed_steps or not all(self.live.ids.has_sent(other.seq, n) for n in range(len(other.posts))):
                return True
        return True

    async def _wait_for_earlier_posts(self, publication: Publication, seconds: float) -> None:
        if not (self._has_posts_ahead(publication) or self._shared.progress.is_unsaved(self.encounter_id)):
            return
        with suppress(SQLAlchemyError, OSError):
            async with asyncio.timeout(seconds):
                # Do not wait for missed steps: they may need this interaction's token, so they follow the answer.
                while self._running and not publication.has_missed_steps and self._has_posts_ahead(publication):  # noqa: ASYNC110
                    await asyncio.sleep(_POLL_INTERVAL)
                if not self._has_posts_ahead(publication):
                    await self.state.wait_until_saved()
                    return
        publication.answer_message = None

    def _save_answer_early(self, publication: Publication, answered: asyncio.Future[InteractionAnswer]) -> None:
        """Saves at once that the interaction's reply was posted, in case the bot crashes while the step is queued."""
        ids, lead, id = (
            self.live.ids,
            publication.answer_message,
            None if answered.cancelled() else answered.result().message,
        )
        if lead is None or id is None or id in (ids.window, ids.tracker, ids.prompt):
            return
        if lead.is_first_post:
            ids.note_sent(publication.seq, 0)
            if publication.posts[0].live:
                ids.live_answers += ((id, publication.seq),)
        else:
            ids.answers += (id,)
        self.state.save()

    def _wake(self) -> None:
        if not self._running:
            self._running = True
            self._shared.background.spawn(self._run())

    async def _run(self, *, has_slot: bool = False) -> None:
        try:
            while self._publications or self._to_refresh:
                while self._publications:
                    await self._show(self._publications[0])
                    self._to_refresh = self._publications.pop(0).view
                await self._refresh_or_queue(has_slot=has_slot)
            self._retry_in = _FIRST_RETRY
        except (*DISCORD_ERRORS, SQLAlchemyError) as error:
            self._handle_failure(error)
        finally:
            self._running = False

    def _handle_failure(self, error: Exception) -> None:
        log.warning("Could not show encounter %s: %s", self.encounter_id, error)
        self._was_delayed = True
        refusal = error if isinstance(error, discord.HTTPException) and error.status in (400, 403, 404) else None
        if refusal is None:
            if self._retry:
                self._retry.cancel()
            retry_after = error.retry_after if isinstance(error, discord.RateLimited) else 0
            self._retry = self._shared.background.later(max(self._retry_in, retry_after), self._wake)
            self._retry_in = min(2 * self._retry_in, _SLOWEST_RETRY)
            return
        # More refused calls would count towards a ban of the host's IP address. The log keeps the steps for later.
        self._publications.clear()
        self._submitted = self._posted
        self._to_refresh, self.access_denied = None, refusal.code != UNKNOWN_CHANNEL
        if refusal.code == UNKNOWN_CHANNEL:
            self._shared.progress.note_channel_gone(self.channel.channel_id)

    async def _show(self, publication: Publication) -> None:
        for id, seq in self.live.live_post.to_reload:
            for post in (await from_the_log.latest_posts(self._shared.db, publication.view, seq))[-1:]:
                self.live.live_post.reload(id, post)
        if publication.answered:
            answered, publication.answered = await publication.answered, None
            self._note_answer(publication, answered)
        self._gm_notices.pending = publication.gm_notice or self._gm_notices.pending
        if publication.repost_controls:
            self.live.note_message_below()
        if publication.has_missed_steps:
            await self._post_missed_steps(publication)
        await self._post(publication.seq, publication.posts, publication.view)
        if publication.new_window and publication.answer_message:
            self.live.note_window_or_lobby(publication.new_window, publication.view, publication.answer_message.message)
            publication.new_window = None
            self.state.save()
        self._posted = max(self._posted, publication.seq)

    async def _post(self, seq: int, posts: list[Post], view: View, *, maybe_sent: int | None = None) -> None:
        """Sends the step's unsent posts. Number `maybe_sent` may have gone out with the tracker just before a crash."""
        ids = self.live.ids
        for index, post in enumerate(posts):
            if not ids.has_sent(seq, index):
                await self.live.post(post, seq, index, view, may_be_a_copy=index == maybe_sent)
                ids.note_sent(seq, index)
                self.state.save()
        ids.move_on_to(seq + 1)

    async def _post_missed_steps(self, publication: Publication) -> None:
        db, view = self._shared.db, publication.view
        # A message may have been posted without its id being saved. If no post follows, a new tracker goes below it.
        self.live.note_message_below()
        ids, is_first = self.live.ids, True
        for seq, grouped in await from_the_log.missed_steps(db, view.id, ids.step, publication.after):
            is_the_latest = seq == publication.seq
            posts = await from_the_log.latest_posts(db, view, seq) if is_the_latest else final_posts(view, grouped, seq)
            report = await from_the_log.report_posts(db, view, grouped)
            unsent = [index for index in range(len(posts)) if not ids.has_sent(seq, index)]
            # Only the first unsent post can have been in flight, and only a step's last can have had the tracker.
            maybe_sent = unsent[0] if is_first and len(unsent) == 1 else None
            is_first = is_first and not unsent
            await self._post(seq, [*posts, *report], view, maybe_sent=maybe_sent)
        publication.has_missed_steps, self._was_delayed = False, True

    def _note_answer(self, publication: Publication, answered: InteractionAnswer) -> None:
        """Records what the interaction's reply already showed, so that it is not sent again, and keeps its token."""
        self.channel.latest_token = answered.token or self.channel.latest_token
        if publication.keep_gm_token and answered.token:
            self._gm_notices.note_token(publication.view.fight.gm, answered.token)
        if answered.edited and publication.answer_edit:
            self.live.live_post.clear()
        if answered.message is None or publication.answer_message is None:
            return
        self.channel.remember_token(answered.message, answered.token)
        if publication.answer_message.is_first_post:
            self.live.ids.note_sent(publication.seq, 0)
            self.live.note_post(answered.message, publication.posts[0], publication.view, publication.seq)
            self.state.save()
        else:
            # Record the new window only after the posts, because one of them may be edited into the old window.
            publication.new_window = answered.message
            self.shown_time.note(publication.view.fight)

    async def _refresh_or_queue(self, *, has_slot: bool) -> None:
        """Updates the window and the tracker now, or later from the database if too many fights are updating theirs."""
        assert self._to_refresh is not None
        fight, limit, server = self._to_refresh.fight, self._shared.refreshes, self.channel.server
        # Two cases skip the queue: a new window, which players wait for, and an ended fight, which cannot be reloaded.
        skips_queue = has_slot or fight.ended or (fight.window and fight.window_step != self.live.ids.window_key)
        if skips_queue or not limit.is_reached(server):
            async with nullcontext() if skips_queue else limit.slot(server):
                await self._refresh(self._to_refresh)
        elif not self._refresh_is_queued:
            self._refresh_is_queued = True
            self._shared.background.spawn(self._queued_refresh())
        self._to_refresh = None

    async def _queued_refresh(self) -> None:
        shared, channel = self._shared, self.channel.channel_id
        async with shared.refreshes.slot(self.channel.server):
            try:
                async with shared.channel_lock(channel):
                    record = await shared.live_in(channel)
            except (SQLAlchemyError, OSError) as error:
                log.warning("Could not show encounter %s: %s", self.encounter_id, error)
                shared.background.later(_FIRST_RETRY, lambda: shared.background.spawn(self._queued_refresh()))
                return
            self._refresh_is_queued = False
            if record is None or record.id != self.encounter_id or not self.idle:
                return
            self._running = True
            if record.seq == self._submitted:
                self._to_refresh = record.view
            else:
                self.submit(Publication(record.view, record.seq, record.seq), record.shown)
            await self._run(has_slot=True)

    async def _refresh(self, view: View) -> None:
        seq = self._posted
        await self.live.refresh(view, seq, is_outdated=lambda: bool(self._publications))
        if view.fight.ended and view.fight.in_own_thread and self.state.shown < seq:
            while self.live.deleting:  # noqa: ASYNC110
                await asyncio.sleep(_POLL_INTERVAL)
            await self._shared.threads.archive(self.channel.server, self.channel.channel_id)
        self.state.shown = seq
        self.state.save()
        if view.fight.ended and (self._was_delayed or view.fight.mode.has_gm):
            # Another fight may have begun in the channel while the last posts or the report went out.
            self._shared.background.spawn(self._shared.show_decision_again(self.channel.channel_id))
        if view.fight.waits_for_a_lurker:
            await self._gm_notices.send(view.fight.gm)
