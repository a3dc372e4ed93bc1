"""The publishers of all the fights that have been active lately."""

from collections import OrderedDict
from collections.abc import Callable
from itertools import islice
from weakref import WeakValueDictionary

import discord

from bot import clock
from bot.background import Background
from bot.delivery.asides import OpenDirectMessages
from bot.delivery.channel import TOKEN_LIFE, Channel, InteractionToken
from bot.delivery.lagging import LaggingTrackers
from bot.delivery.progress import Progress
from bot.delivery.publication import Publication
from bot.delivery.publisher import Publisher
from bot.delivery.rate_limit import RateLimiter
from bot.delivery.sighting import OnShown, Sighting
from bot.store import fights
from bot.store.database import Database

_CROWD = 10


class Publishers:
    """Makes a fight's publisher when it is needed, and lets go of it once it has long been idle."""

    def __init__(
        self,
        db: Database,
        background: Background,
        limiter: RateLimiter,
        channel: Callable[[int], discord.PartialMessageable],
        open_direct: OpenDirectMessages,
        on_shown: OnShown,
    ) -> None:
        self._db, self._background, self.limiter, self._channel = db, background, limiter, channel
        self._by_encounter: OrderedDict[int, Publisher] = OrderedDict()
        self._by_channel: WeakValueDictionary[int, Publisher] = WeakValueDictionary()
        self._on_shown, self._open_direct = on_shown, open_direct
        self.progress = Progress(db, background, self._is_crowded)
        self._lagging = LaggingTrackers(background, limiter, self._catch_tracker_up)

    def submit(self, record: fights.FightRecord, publication: Publication, pressed: int | None = None) -> None:
        """Queues a step to be shown. `pressed` is the channel's message whose control led to it."""
        publisher = self._publisher_of(record)
        # While it is at work, an edit of its own might land after the answer's.
        if pressed and publisher.idle:
            publication.press = publisher.live.press(publication.view, pressed, has_posts=bool(publication.posts))
        publisher.submit(publication)

    def _publisher_of(self, record: fights.FightRecord) -> Publisher:
        publisher = self._by_encounter.pop(record.id, None)
        if publisher is None or publisher.channel.channel_id != record.channel:
            publisher = Publisher(
                self._db,
                self._background,
                self.progress,
                self._lagging,
                record,
                Channel(self._channel(record.channel), record.campaign.server, self.limiter),
                Sighting(record, self._on_shown),
                self._open_direct,
            )
            self._by_channel[record.channel] = publisher
        self._by_encounter[record.id] = publisher
        publisher.last_used = clock.now()
        # Once its tokens have expired, a publisher knows nothing that the database does not, unless it is locked out.
        id, oldest = next(iter(self._by_encounter.items()))
        if oldest.last_used < clock.now() - TOKEN_LIFE:
            if oldest.idle and not oldest.locked_out and not self.progress.is_unsaved(id):
                del self._by_encounter[id]
            else:
                self._by_encounter.move_to_end(id)
        return publisher

    def catch_up(self, record: fights.FightRecord, *, is_buried: bool = False, drawing: int = 0) -> None:
        """Shows whatever was committed and never shown. `is_buried` and `drawing` are as in `Publication`."""
        self.submit(record, Publication(record.view, record.seq, record.seq, is_buried=is_buried, drawing=drawing))

    async def _catch_tracker_up(self, encounter_id: int) -> None:
        """The fight is read without its lock, so it is shown only if no later step has come to its publisher."""
        async with self._db.read() as conn:
            record = await fights.by_id(conn, encounter_id)
        publisher = self._by_encounter.get(encounter_id)
        if record and record.live and (publisher.has_shown(record.seq) if publisher else record.shown == record.seq):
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
        return True

    def shown_at(self, record: fights.FightRecord) -> float:
        """As `Sighting.time_of`."""
        publisher = self._by_encounter.get(record.id)
        return (publisher.sighting if publisher else Sighting(record, self._on_shown)).time_of(record.fight)

    def forget(self, encounter_id: int) -> None:
        """Drops the fight's publisher, for when the fight moves to another channel."""
        self._by_encounter.pop(encounter_id, None)

    def _is_crowded(self) -> bool:
        """Whether many fights have had a step within the last second."""
        nth_latest = next(islice(reversed(self._by_encounter.values()), _CROWD, None), None)
        return nth_latest is not None and nth_latest.last_used > clock.now() - 1
