"""The publishers of all the fights that have been active lately."""

from collections import OrderedDict
from collections.abc import Callable
from itertools import islice

import discord

from bot import clock
from bot.background import Background
from bot.delivery.channel import TOKEN_LIFE, Channel
from bot.delivery.progress import Progress
from bot.delivery.publication import Publication
from bot.delivery.publisher import Publisher
from bot.delivery.rate_limit import RateLimiter
from bot.fight.visible import visible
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
    ) -> None:
        self._db, self._background, self.limiter, self._channel = db, background, limiter, channel
        self._by_encounter: OrderedDict[int, Publisher] = OrderedDict()
        self.progress = Progress(db, background, self._is_crowded)

    def submit(self, record: fights.FightRecord, publication: Publication) -> None:
        """Queues a step to be shown by the fight's publisher."""
        publisher = self._by_encounter.pop(record.id, None)
        if publisher is None or publisher.channel.channel_id != record.channel:
            publisher = Publisher(
                self._db, self._background, self.progress, record, Channel(self._channel(record.channel), self.limiter)
            )
        self._by_encounter[record.id] = publisher
        publisher.submit(publication)
        # Once its tokens have expired, a publisher knows nothing that the database does not.
        id, oldest = next(iter(self._by_encounter.items()))
        if oldest.last_used < clock.now() - TOKEN_LIFE:
            if oldest.idle and not self.progress.is_unsaved(id):
                del self._by_encounter[id]
            else:
                self._by_encounter.move_to_end(id)

    def catch_up(self, record: fights.FightRecord) -> None:
        """Shows whatever was committed and never shown."""
        self.submit(record, Publication(visible(record.id, record.fight), record.seq, record.seq))

    def is_locked_out(self, encounter_id: int) -> bool:
        """Whether Discord has refused the fight's last message, so that it waits for an interaction."""
        return encounter_id in self._by_encounter and self._by_encounter[encounter_id].locked_out

    def forget(self, encounter_id: int) -> None:
        """Drops the fight's publisher, for when the fight moves to another channel."""
        self._by_encounter.pop(encounter_id, None)

    def _is_crowded(self) -> bool:
        """Whether many fights have had a step within the last second."""
        nth_latest = next(islice(reversed(self._by_encounter.values()), _CROWD, None), None)
        return nth_latest is not None and nth_latest.last_used > clock.now() - 1
