"""Storing how far each fight has been shown and in which messages, or that its channel is gone."""

import asyncio
import logging
from collections.abc import Callable

from sqlalchemy.exc import SQLAlchemyError

from bot.background import Background
from bot.store import fights
from bot.store.database import Database

log = logging.getLogger(__name__)

_RETRY = 10
_BETWEEN_SAVES_IN_A_CROWD = 0.25


class Progress:
    """Saves in the background. While `is_crowded`, it saves less often, to leave the writer to people's steps."""

    def __init__(self, db: Database, background: Background, is_crowded: Callable[[], bool]) -> None:
        self._db, self._background, self._is_crowded = db, background, is_crowded
        self._unsaved: dict[int, tuple[int, str]] = {}
        self._saving = False

    def is_unsaved(self, encounter_id: int) -> bool:
        """Whether the database has yet to hear how far the fight has been shown."""
        return encounter_id in self._unsaved

    def note_channel_gone(self, channel: int) -> None:
        """Sets the fights of a deleted channel aside, since they can be shown no further."""

        async def set_aside() -> None:
            async with self._db.write() as conn:
                await fights.set_aside(conn, channel)

        self._background.spawn(set_aside())

    def note_shown(self, encounter_id: int, seq: int, board: str) -> None:
        """Notes that the fight has been shown up to step `seq`. `board` is its `MessageIds`, as JSON."""
        self._unsaved[encounter_id] = seq, board
        self._save_soon()

    def _save_soon(self) -> None:
        if not self._saving:
            self._saving = True
            self._background.spawn(self._save())

    async def _save(self) -> None:
        """Writes the notes, as many to a commit as have arrived. One that is lost only shows a step twice."""
        batch: dict[int, tuple[int, str]] = {}
        try:
            while self._unsaved:
                batch, self._unsaved = self._unsaved, {}
                await self._db.commit(fights.marking_shown(batch))
                batch = {}
                if self._is_crowded() and not self._background.closing:
                    await asyncio.sleep(_BETWEEN_SAVES_IN_A_CROWD)
        except (SQLAlchemyError, OSError) as error:
            log.warning("Could not note what has been shown: %s", error)
            self._unsaved = batch | self._unsaved
            self._background.later(_RETRY, self._save_soon)
        finally:
            self._saving = False
