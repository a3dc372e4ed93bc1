"""Storing how far each fight has been shown and in which messages, or that its channel is gone."""

import asyncio
import logging
from collections.abc import Callable

from sqlalchemy.exc import SQLAlchemyError

from bot.background import Background
from bot.store import fights
from bot.store.batches import Batches
from bot.store.connection.database import Database

log = logging.getLogger(__name__)

_LATER = 10
_BETWEEN_SAVES_IN_A_CROWD = 0.05


class Progress:
    """Saves in the background. While `is_crowded`, it saves less often, to leave the writer to people's steps."""

    def __init__(self, db: Database, batches: Batches, background: Background, is_crowded: Callable[[], bool]) -> None:
        self._db, self._batches, self._background, self._is_crowded = db, batches, background, is_crowded
        self._is_due = self._is_saving = self._has_a_timer = False
        self._can_wait: dict[int, tuple[int, str]] = {}

    def is_unsaved(self, encounter_id: int) -> bool:
        """Whether the database has yet to hear how far the fight has been shown."""
        return encounter_id in self._batches.unsaved_progress

    def note_channel_gone(self, channel: int) -> None:
        """Sets the fights of a deleted channel aside, since they can be shown no further."""

        async def set_aside() -> None:
            await self.save()
            async with self._db.write() as conn:
                await fights.set_aside(conn, channel)

        self._background.spawn(set_aside())

    def note(self, encounter_id: int, shown: int, board: str, *, can_wait: bool = False) -> None:
        """Notes that the fight has been shown in full up to step `shown`. `board` is its `MessageIds`, as JSON.

        A note that `can_wait` holds up no post, and gets no commit of its own for some seconds.
        """
        if can_wait:
            self._can_wait[encounter_id] = shown, board
            self._save_later()
        else:
            self._can_wait.pop(encounter_id, None)
            self._batches.unsaved_progress[encounter_id] = shown, board
            self._save_soon()

    def forget(self, encounter_id: int) -> None:
        """Drops the fight's note, if it has yet to be saved."""
        self._batches.unsaved_progress.pop(encounter_id, None)
        self._can_wait.pop(encounter_id, None)

    async def wait_until_saved(self, encounter_id: int) -> None:
        """Returns once the fight's notes are on disk. Every post waits for this, so a kill can repeat only one."""
        while self.is_unsaved(encounter_id):
            await self._batches.save_progress()

    async def save(self) -> None:
        """Writes all the notes in one commit. If that fails, it is tried again later."""
        self._batches.unsaved_progress |= self._can_wait
        self._can_wait.clear()
        try:
            await self._batches.save_progress()
        except (SQLAlchemyError, OSError) as error:
            log.warning("Could not note what has been shown: %s", error)
            self._save_later()

    def _save_later(self) -> None:
        def wake() -> None:
            self._has_a_timer = False
            self._save_soon()

        if not self._has_a_timer:
            self._has_a_timer = True
            self._background.later(_LATER, wake)

    def _save_soon(self) -> None:
        self._is_due = True
        if not self._is_saving:
            self._is_saving = True
            self._background.spawn(self._keep_saving())

    async def _keep_saving(self) -> None:
        try:
            while self._is_due:
                self._is_due = False
                await self.save()
                if self._is_crowded() and not self._background.closing:
                    await asyncio.sleep(_BETWEEN_SAVES_IN_A_CROWD)
        finally:
            self._is_saving = False
