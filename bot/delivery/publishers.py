"""Keeps a publisher for each recently active fight."""

import asyncio
from collections import OrderedDict, deque
from collections.abc import Callable
from contextlib import suppress
from weakref import WeakValueDictionary

import discord
from sqlalchemy.exc import SQLAlchemyError

from bot import clock
from bot.background import Background
from bot.delivery.progress import ProgressSaver
from bot.delivery.publication import Publication
from bot.delivery.publisher import Publisher, SharedServices
from bot.delivery.refresh_limit import RefreshLimit
from bot.delivery.shown_time import OnShown, ShownTime
from bot.delivery.transport.channel import TOKEN_LIFE, Channel, InteractionToken
from bot.delivery.transport.nonces import Nonces
from bot.delivery.transport.rate_limit import RateLimiter
from bot.delivery.transport.threads import FightThreads
from bot.store import fights
from bot.store.batches import Batches
from bot.store.connection.database import Database

_BUSY_ABOVE = 10
MOST_KEPT = 2000
"""Above this many publishers, idle ones are evicted early. Each costs memory and garbage collection time."""


class Publishers:
    """Creates a fight's publisher on demand, and evicts it after it has been idle for a long time."""

    def __init__(
        self,
        db: Database,
        batches: Batches,
        background: Background,
        limiter: RateLimiter,
        threads: FightThreads,
        client: discord.Client,
        channel_lock: Callable[[int], asyncio.Lock],
        on_shown: OnShown,
    ) -> None:
        self._db, self.limiter, self._client, self._on_shown = db, limiter, client, on_shown
        self._by_encounter: OrderedDict[int, Publisher] = OrderedDict()
        self._by_channel: WeakValueDictionary[int, Publisher] = WeakValueDictionary()
        self._latest_uses: deque[float] = deque(maxlen=_BUSY_ABOVE + 1)
        self.progress = ProgressSaver(db, batches, background, self._is_busy)
        self._shared = SharedServices(
            db,
            background,
            self.progress,
            RefreshLimit(),
            Nonces(lambda: client.http.token),
            threads,
            client,
            channel_lock,
            batches.live_in,
            self.show_decision_again,
        )

    def submit(self, record: fights.FightRecord, publication: Publication, pressed: int | None = None) -> None:
        """Queues a step to be shown. `pressed` is the id of the public message whose control was used, if any."""
        publication.was_access_denied = self.is_access_denied(record.id)
        publisher = self._publisher_of(record)
        # Only an idle publisher allows an edit as the answer: a busy one might overwrite it with an older edit.
        if pressed and publisher.idle:
            publication.answer_edit = publisher.live.answer_edit_for(
                publication.view, pressed, has_posts=bool(publication.posts)
            )
        publisher.submit(publication, record.shown)

    def _publisher_of(self, record: fights.FightRecord) -> Publisher:
        publisher = self._by_encounter.pop(record.id, None)
        if publisher is None or publisher.channel.channel_id != record.channel:
            where = self._client.get_partial_messageable(record.channel)
            channel = Channel(where, record.campaign.server, self.limiter, self._shared.background)
            publisher = Publisher(self._shared, record, channel, ShownTime(record, self._on_shown))
            if (earlier := self._by_channel.get(record.channel)) and earlier.access_denied:
                self._shared.background.spawn(self._finish_showing(earlier.encounter_id))
            self._by_channel[record.channel] = publisher
        self._evict_idle()
        self._by_encounter[record.id] = publisher
        publisher.last_used = clock.now()
        self._latest_uses.append(publisher.last_used)
        return publisher

    def _evict_idle(self) -> None:
        """Drops up to three long-unused publishers. That loses only their interaction tokens, which are optional."""
        for _ in range(min(3, len(self._by_encounter))):
            id, oldest = next(iter(self._by_encounter.items()))
            has_expired = oldest.last_used < clock.now() - TOKEN_LIFE
            if not has_expired and len(self._by_encounter) < MOST_KEPT:
                return
            # A running step may have loaded the fight before this publisher's latest progress was saved.
            is_needed = self.progress.is_unsaved(id) or self._shared.channel_lock(oldest.channel.channel_id).locked()
            if is_needed or not oldest.is_done or (oldest.expects_to_use_a_token and not has_expired):
                self._by_encounter.move_to_end(id)
            else:
                del self._by_encounter[id]

    def catch_up(self, record: fights.FightRecord, *, repost_controls: bool = False) -> None:
        """Shows any steps that were committed but never shown. `Publication` explains `repost_controls`."""
        self.submit(record, Publication(record.view, record.seq, record.seq, repost_controls=repost_controls))

    async def catch_up_in(self, channel: int, *, repost_controls: bool = False) -> None:
        """Calls `catch_up` for the channel's fight, if any. A finished match has no decision to repost."""
        with suppress(SQLAlchemyError, OSError):
            async with self._shared.channel_lock(channel):
                record = await self._shared.live_in(channel)
                if record and not record.fight.match_is_over:
                    self.catch_up(record, repost_controls=repost_controls)
                elif record and (record.shown < record.seq or not repost_controls):
                    self.catch_up(record)

    async def show_decision_again(self, channel: int) -> None:
        """Reposts the controls of the channel's fight, if any, at the bottom of the channel."""
        await self.catch_up_in(channel, repost_controls=True)

    async def _finish_showing(self, encounter_id: int) -> None:
        """Shows the rest of a fight that ended while Discord was refusing its posts."""
        async with self._db.read() as conn:
            record = await fights.by_id(conn, encounter_id)
        if record and record.fight.ended:
            self.catch_up(record)

    def is_access_denied(self, encounter_id: int) -> bool:
        """Returns whether Discord refused the fight's last message, which halts its posts until someone acts."""
        return encounter_id in self._by_encounter and self._by_encounter[encounter_id].access_denied

    def try_again(self, record: fights.FightRecord) -> None:
        """Retries showing the fight, if Discord refused its last message."""
        if self.is_access_denied(record.id):
            self.catch_up(record)

    def offer_token(self, channel: int, token: InteractionToken) -> bool:
        """If the bot is not allowed to post in the channel, makes it post through `token` instead, and returns True."""
        publisher = self._by_channel.get(channel)
        if publisher is None or not (publisher.access_denied or publisher.channel.needs_a_token):
            return False
        publisher.channel.latest_token = token
        if publisher.access_denied:
            self._shared.background.spawn(self._finish_showing(publisher.encounter_id))
        return True

    def shown_at(self, record: fights.FightRecord) -> float:
        """Returns when the fight's current window or turn was posted. See `ShownTime.time_of`."""
        publisher = self._by_encounter.get(record.id)
        return (publisher.shown_time if publisher else ShownTime(record, self._on_shown)).time_of(record.fight)

    def forget(self, encounter_id: int) -> None:
        """Drops the fight's publisher and its unsaved progress. Used when the fight moves to another channel."""
        if publisher := self._by_encounter.pop(encounter_id, None):
            publisher.state.close()

    def _is_busy(self) -> bool:
        uses = self._latest_uses
        return min(len(uses), len(self._by_encounter)) > _BUSY_ABOVE and uses[0] > clock.now() - 1
