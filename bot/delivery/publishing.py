"""All the publishers, and the record of how far each has shown its fight."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Callable
from itertools import islice

import discord
from sqlalchemy.exc import SQLAlchemyError

from bot import clock
from bot.background import Background
from bot.delivery.channel import TOKEN_LIFE, Channel
from bot.delivery.publisher import Publication, Publisher
from bot.delivery.rate_limit import RateLimiter
from bot.fight.visible import visible
from bot.store import fights
from bot.store.database import Database

log = logging.getLogger(__name__)
_RETRY = 10
_CROWD, _BETWEEN_SAVES_IN_A_CROWD = 10, 0.25


class Publishing:
    def __init__(
        self,
        db: Database,
        background: Background,
        limiter: RateLimiter,
        channel: Callable[[int], discord.PartialMessageable],
    ) -> None:
        self.db, self.background, self.limiter, self._channel = db, background, limiter, channel
        self._publishers: OrderedDict[int, Publisher] = OrderedDict()
        self._marks: dict[int, tuple[int, str]] = {}
        self._saving = False

    def submit(self, record: fights.FightRecord, publication: Publication) -> None:
        publisher = self._publishers.pop(record.id, None)
        if publisher is None or publisher.channel.channel_id != record.channel:
            publisher = Publisher(self, record, Channel(self._channel(record.channel), self.limiter))
        self._publishers[record.id] = publisher
        publisher.submit(publication)
        # Once its tokens have expired, a publisher knows nothing that the database does not.
        id, oldest = next(iter(self._publishers.items()))
        if oldest.last_used < clock.now() - TOKEN_LIFE:
            if oldest.idle and id not in self._marks:
                del self._publishers[id]
            else:
                self._publishers.move_to_end(id)

    def catch_up(self, record: fights.FightRecord) -> None:
        """Shows whatever was committed and never shown."""
        self.submit(record, Publication(visible(record.id, record.fight), record.seq, record.seq))

    def is_locked_out(self, encounter: int) -> bool:
        return encounter in self._publishers and self._publishers[encounter].locked_out

    def forget(self, encounter: int) -> None:
        self._publishers.pop(encounter, None)

    def channel_gone(self, channel: int) -> None:
        async def set_aside() -> None:
            async with self.db.write() as conn:
                await fights.set_aside(conn, channel)

        self.background.spawn(set_aside())

    def mark(self, encounter: int, seq: int, board: str) -> None:
        self._marks[encounter] = seq, board
        self._save_soon()

    def _save_soon(self) -> None:
        if not self._saving:
            self._saving = True
            self.background.spawn(self._save())

    def _is_crowded(self) -> bool:
        """Many fights have had a step within the last second."""
        nth_latest = next(islice(reversed(self._publishers.values()), _CROWD, None), None)
        return nth_latest is not None and nth_latest.last_used > clock.now() - 1

    async def _save(self) -> None:
        """Marks that arrive while this waits for its turn share its commit. A lost one only shows a step twice."""
        batch: dict[int, tuple[int, str]] = {}
        try:
            while self._marks:
                async with self.db.write() as conn:
                    batch, self._marks = self._marks, {}
                    await fights.mark_shown(conn, batch)
                batch = {}
                if self._is_crowded() and not self.background.closing:
                    await asyncio.sleep(_BETWEEN_SAVES_IN_A_CROWD)
        except (SQLAlchemyError, OSError) as error:
            log.warning("Could not note what has been shown: %s", error)
            self._marks = batch | self._marks
            self.background.later(_RETRY, self._save_soon)
        finally:
            self._saving = False
