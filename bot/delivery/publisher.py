"""One fight's messages. Results are posted in order; the window and the tracker are made to match the newest step."""

import asyncio
import logging

import discord
from sqlalchemy.exc import SQLAlchemyError

from bot import clock
from bot.background import Background
from bot.controls.general import DetailsButton
from bot.delivery.asides import Asides, OpenDirectMessages
from bot.delivery.channel import ARCHIVED, DISCORD_ERRORS, UNKNOWN_CHANNEL, Channel
from bot.delivery.lagging import LaggingTrackers
from bot.delivery.live_messages import LiveMessages
from bot.delivery.maps import MapDrawer
from bot.delivery.progress import Progress
from bot.delivery.publication import InteractionAnswer, Publication
from bot.delivery.sighting import Sighting
from bot.fight.entries import Log
from bot.fight.retelling import LOOK_BACK, grouped_step, told_since
from bot.fight.visible import View
from bot.render.message import Message
from bot.render.results import Post, posts_as_they_stay, results
from bot.store import fight_log, fights
from bot.store.database import Database

log = logging.getLogger(__name__)
_FIRST_RETRY, _SLOWEST_RETRY = 6, 300


class Publisher:
    """Shows one fight in its channel, in a task that runs while there is anything to show."""

    def __init__(
        self,
        db: Database,
        background: Background,
        progress: Progress,
        lagging: LaggingTrackers,
        record: fights.FightRecord,
        channel: Channel,
        sighting: Sighting,
        open_direct: OpenDirectMessages,
    ) -> None:
        self._asides = Asides(record.channel, open_direct)
        self._db, self._background, self._progress, self.channel = db, background, progress, channel
        self._lagging, self.sighting = lagging, sighting
        self._encounter_id, self._posted = record.id, record.shown
        maps = MapDrawer(db, background, record.campaign.server, record.campaign.id)
        self.live = LiveMessages(record.id, record.board, channel, background, sighting, maps)
        self._publications: list[Publication] = []
        """Not a deque, whose 700 bytes count when there are thousands of publishers."""
        self._to_refresh: View | None = None
        """The newest state that the window and the tracker have yet to be made to match."""
        self._tracker_can_wait = False
        self._running = False
        self._retry_in = _FIRST_RETRY
        self._retry: asyncio.Task[None] | None = None
        self.locked_out = False
        self.last_used = clock.now()

    @property
    def idle(self) -> bool:
        """Whether all that was submitted has been shown."""
        return not (self._running or self._publications or self._to_refresh)

    def has_shown(self, seq: int) -> bool:
        """Whether it is idle, and that step is the last that it was given."""
        return self.idle and self._posted == seq

    def submit(self, publication: Publication) -> None:
        """Queues a step to be shown."""
        self._publications.append(publication)
        self.locked_out, self.last_used = False, clock.now()
        self._wake()

    def _wake(self) -> None:
        if not self._running:
            self._running = True
            self._background.spawn(self._run())

    async def _run(self) -> None:
        try:
            while self._publications or self._to_refresh:
                while self._publications:
                    await self._show(self._publications[0])
                    self._to_refresh = self._publications.pop(0).view
                await self._refresh()
            self._retry_in = _FIRST_RETRY
        except (*DISCORD_ERRORS, SQLAlchemyError) as error:
            self._handle_failure(error)
        finally:
            self._running = False

    def _handle_failure(self, error: Exception) -> None:
        log.warning("Could not show encounter %s: %s", self._encounter_id, error)
        refusal = error if isinstance(error, discord.HTTPException) and error.status in (400, 403, 404) else None
        if refusal is None:
            if self._retry:
                self._retry.cancel()
            told = error.retry_after if isinstance(error, discord.RateLimited) else 0
            self._retry = self._background.later(max(self._retry_in, told), self._wake)
            self._retry_in = min(2 * self._retry_in, _SLOWEST_RETRY)
            return
        # Trying again now would only count against the host's address. The log has it all, for later.
        self._publications.clear()
        self._to_refresh, self.locked_out = None, refusal.code != UNKNOWN_CHANNEL
        if refusal.code == UNKNOWN_CHANNEL:
            self._progress.note_channel_gone(self.channel.channel_id)

    async def _show(self, publication: Publication) -> None:
        # One call posts such a result, and another takes the controls off the last. The tracker would be a third.
        self._tracker_can_wait = self.live.ids.prompt is not None and publication.is_only_a_result
        if self.live.prompt.is_forgotten:
            await self._recall_the_prompt(publication.view)
        if publication.answered:
            answered, publication.answered = await publication.answered, None
            self._note_answer(publication, answered)
        self._asides.pending = publication.for_the_gm or self._asides.pending
        if publication.is_buried:
            self.live.note_buried()
        if publication.drawing:
            self.live.redraw_select(publication.drawing)
        if had_missed_some := publication.after > self._posted:
            publication.posts[:0] = await self._missed(publication)
            publication.after = self._posted
            # A tracker may have been posted and never noted. A new one goes below it, so that the lowest is right.
            self.live.note_tracker_lost()
        while publication.posts:
            try:
                await self.live.post(
                    publication.posts[0], publication.seq, f"{publication.seq}.{len(publication.posts)}"
                )
            except discord.HTTPException as error:
                if error.status != 400 or error.code == ARCHIVED:
                    raise
                # Say, a server's word filter. It would refuse again, and nothing after it would ever be shown.
                log.error("Discord refused a message of encounter %s, which is left out: %s", self._encounter_id, error)
            del publication.posts[0]
        if publication.new_window:
            self.live.note_sent(publication.new_window, publication.view, publication.lead or Message())
            publication.new_window = None
        self._posted = max(self._posted, publication.seq)
        if had_missed_some:
            # The refresh may wait long after an outage, and another crash meanwhile would post all of this again.
            self.live.ids.lagging = True
            self._progress.note_shown(self._encounter_id, self._posted, self.live.board)

    def _note_answer(self, publication: Publication, answered: InteractionAnswer) -> None:
        """Takes over what the interaction was answered with, so that it is not sent again."""
        self.channel.latest_token = answered.token or self.channel.latest_token
        if publication.is_the_gms and answered.token:
            self._asides.note_token(publication.view.fight.gm, answered.token)
        if answered.edited and publication.press:
            self.channel.remember_token(publication.press.message, answered.token)
            self.live.note_pressed(publication.press)
        if answered.message is None:
            return
        self.channel.remember_token(answered.message, answered.token)
        if lead := next((post for post in publication.posts if post.shown is publication.lead), None):
            publication.posts = [post for post in publication.posts if post is not lead]
            self.live.note_post(answered.message, lead, publication.seq)
        else:
            # It is taken over only after the posts, one of which may have to be written over the old window.
            publication.new_window = answered.message
            self.sighting.note(publication.view.fight)

    async def _read_back(self, first: int, last: int) -> Log:
        async with self._db.read() as conn:
            return await fight_log.entries(conn, self._encounter_id, first - LOOK_BACK, last)

    async def _recall_the_prompt(self, view: View) -> None:
        seq = self.live.ids.prompt_seq
        for post in posts_as_they_stay(view, grouped_step(await self._read_back(seq, seq), seq), seq)[-1:]:
            self.live.prompt.recall(post)

    async def _missed(self, publication: Publication) -> list[Post]:
        first, last = self._posted + 1, publication.after
        missed = told_since(await self._read_back(first, last), first)
        details = DetailsButton(self._encounter_id, first, last)
        return list(results(publication.view, missed, details))

    async def _refresh(self) -> None:
        view, seq = self._to_refresh, self._posted
        assert view is not None
        await self.live.refresh(
            view, seq, tracker_can_wait=self._tracker_can_wait, is_outdated=lambda: bool(self._publications)
        )
        self._lagging.note(self._encounter_id, is_lagging=self.live.ids.lagging)
        self._to_refresh = None
        self._progress.note_shown(self._encounter_id, seq, self.live.board)
        if view.fight.waits_for_a_lurker:
            await self._asides.send(view.fight.gm)
