"""The publishers of all the fights that have been active lately."""

import asyncio
from collections import OrderedDict, deque
from collections.abc import Callable
from contextlib import suppress
from weakref import WeakValueDictionary

import discord
from sqlalchemy.exc import SQLAlchemyError

from bot import clock
from bot.background import Background
from bot.delivery.lagging import LaggingTrackers, RefreshLimit
from bot.delivery.progress import Progress
from bot.delivery.publication import Publication
from bot.delivery.publisher import Publisher, Shared
from bot.delivery.shown_time import OnShown, ShownTime
from bot.delivery.transport.channel import TOKEN_LIFE, Channel, InteractionToken
from bot.delivery.transport.nonces import Nonces
from bot.delivery.transport.rate_limit import RateLimiter
from bot.store import fights
from bot.store.batches import Batches
from bot.store.connection.database import Database

_CROWD = 10
MOST_KEPT = 2000
"""With more publishers than this, the idle ones go early. Each takes memory, and time in a full garbage collection."""


class Publishers:
    """Makes a fight's publisher when it is needed, and lets go of it once it has long been idle."""

    def __init__(
        self,
        db: Database,
        batches: Batches,
        background: Background,
        limiter: RateLimiter,
        client: discord.Client,
        channel_lock: Callable[[int], asyncio.Lock],
        on_shown: OnShown,
    ) -> None:
        self._db, self.limiter, self._client, self._on_shown = db, limiter, client, on_shown
        self._by_encounter: OrderedDict[int, Publisher] = OrderedDict()
        self._by_channel: WeakValueDictionary[int, Publisher] = WeakValueDictionary()
        self._latest_uses: deque[float] = deque(maxlen=_CROWD + 1)
        self.progress = Progress(db, batches, background, self._is_crowded)
        self._shared = Shared(
            db,
            background,
            self.progress,
            LaggingTrackers(background, limiter, self._catch_tracker_up),
            RefreshLimit(),
            Nonces(lambda: client.http.token),
            client,
            channel_lock,
            batches.live_in,
            self.show_decision_again,
        )

    def submit(self, record: fights.FightRecord, publication: Publication, pressed: int | None = None) -> None:
        """Queues a step to be shown. `pressed` is the channel's message whose control led to it."""
        publication.was_locked_out = self.is_locked_out(record.id)
        publisher = self._publisher_of(record)
        # While it is at work, an edit of its own might land after the answer's.
        if pressed and publisher.idle:
            publication.press = publisher.live.press(publication.view, pressed, has_posts=bool(publication.posts))
        publisher.submit(publication, record.shown)

    def _publisher_of(self, record: fights.FightRecord) -> Publisher:
        publisher = self._by_encounter.pop(record.id, None)
        if publisher is None or publisher.channel.channel_id != record.channel:
            where = self._client.get_partial_messageable(record.channel)
            channel = Channel(where, record.campaign.server, self.limiter, self._shared.background)
            publisher = Publisher(self._shared, record, channel, ShownTime(record, self._on_shown))
            if (earlier := self._by_channel.get(record.channel)) and earlier.locked_out:
                self._shared.background.spawn(self._finish_showing(earlier.encounter_id))
            self._by_channel[record.channel] = publisher
        self._let_some_go()
        self._by_encounter[record.id] = publisher
        publisher.last_used = clock.now()
        self._latest_uses.append(publisher.last_used)
        return publisher

    def _let_some_go(self) -> None:
        """Drops the least recently used. All that is lost with one is its tokens, which make some calls free."""
        for _ in range(min(3, len(self._by_encounter))):
            id, oldest = next(iter(self._by_encounter.items()))
            has_expired = oldest.last_used < clock.now() - TOKEN_LIFE
            if not has_expired and len(self._by_encounter) < MOST_KEPT:
                return
            # A step under way may have read the fight before the publisher's last notes were saved.
            is_needed = self.progress.is_unsaved(id) or self._shared.channel_lock(oldest.channel.channel_id).locked()
            if is_needed or not oldest.is_done or (oldest.expects_to_use_a_token and not has_expired):
                self._by_encounter.move_to_end(id)
            else:
                del self._by_encounter[id]

    def catch_up(self, record: fights.FightRecord, *, is_buried: bool = False, drawing: int = 0) -> None:
        """Shows whatever was committed and never shown. `is_buried` and `drawing` are as in `Publication`."""
        self.submit(record, Publication(record.view, record.seq, record.seq, is_buried=is_buried, drawing=drawing))

    async def catch_up_in(self, channel: int, *, is_buried: bool = False, drawing: int = 0) -> None:
        """As `catch_up`, for the channel's fight if it has one."""
        with suppress(SQLAlchemyError, OSError):
            async with self._shared.channel_lock(channel):
                if record := await self._shared.live_in(channel):
                    self.catch_up(record, is_buried=is_buried, drawing=drawing)

    async def show_decision_again(self, channel: int) -> None:
        """Posts the next decision of the channel's fight anew, if it has a fight."""
        await self.catch_up_in(channel, is_buried=True)

    async def _catch_tracker_up(self, encounter_id: int) -> None:
        """The fight is read without its lock, so it is shown only if no later step has come to its publisher."""
        async with self._db.read() as conn:
            record = await fights.by_id(conn, encounter_id)
        publisher = self._by_encounter.get(encounter_id)
        if record and record.live and (publisher.has_shown(record.seq) if publisher else record.shown == record.seq):
            self.catch_up(record)

    async def _finish_showing(self, encounter_id: int) -> None:
        """Shows the rest of a fight that ended while Discord was refusing its posts."""
        async with self._db.read() as conn:
            record = await fights.by_id(conn, encounter_id)
        if record and record.fight.ended:
            self.catch_up(record)

    def is_locked_out(self, encounter_id: int) -> bool:
        """Whether Discord has refused the fight's last message, so that it waits for an interaction."""
        return encounter_id in self._by_encounter and self._by_encounter[encounter_id].locked_out

    def try_again(self, record: fights.FightRecord) -> None:
        """Has another go at showing a fight that Discord has refused."""
        if self.is_locked_out(record.id):
            self.catch_up(record)

    def let_back_in(self, channel: int, token: InteractionToken) -> bool:
        """Gives the token to the channel's publisher if Discord refuses that. True if so: it can then catch up."""
        publisher = self._by_channel.get(channel)
        if publisher is None or not (publisher.locked_out or publisher.channel.needs_a_token):
            return False
        publisher.channel.latest_token = token
        if publisher.locked_out:
            self._shared.background.spawn(self._finish_showing(publisher.encounter_id))
        return True

    def shown_at(self, record: fights.FightRecord) -> float:
        """As `Sighting.time_of`."""
        publisher = self._by_encounter.get(record.id)
        return (publisher.shown_time if publisher else ShownTime(record, self._on_shown)).time_of(record.fight)

    def forget(self, encounter_id: int) -> None:
        """Drops the fight's publisher, for when the fight moves to another channel."""
        if publisher := self._by_encounter.pop(encounter_id, None):
            publisher.stop_noting()

    def _is_crowded(self) -> bool:
        """Whether there have been many steps within the last second, in more than a few fights."""
        uses = self._latest_uses
        return min(len(uses), len(self._by_encounter)) > _CROWD and uses[0] > clock.now() - 1
