"""Saves each fight's delivery progress: the last step shown, and the ids of its messages."""

import asyncio
import logging
from collections.abc import Callable

from sqlalchemy.exc import SQLAlchemyError

from bot.background import Background
from bot.store import fights
from bot.store.batches import Batches
from bot.store.connection.database import Database

log = logging.getLogger(__name__)

_SAVE_DELAY = 10
_PAUSE_WHEN_BUSY = 0.05


class ProgressSaver:
    """Saves progress in the background. While `is_busy()`, it saves less often, so that steps commit sooner."""

    def __init__(self, db: Database, batches: Batches, background: Background, is_busy: Callable[[], bool]) -> None:
        self._db, self._batches, self._background, self._is_busy = db, batches, background, is_busy
        self._is_due = self._is_saving = self._has_a_timer = False
        self._delayed: dict[int, tuple[int, str]] = {}

    def is_unsaved(self, encounter_id: int) -> bool:
        """Returns whether a save of the fight's progress is pending. Saves queued with `can_wait` do not count."""
        return encounter_id in self._batches.unsaved_progress

    def note_channel_gone(self, channel: int) -> None:
        """Marks a deleted channel's fights as having no channel, so that a GM can resume them elsewhere."""

        async def set_aside() -> None:
            await self.save()
            async with self._db.write() as conn:
                await fights.set_aside(conn, channel)

        self._background.spawn(set_aside())

    def note(self, encounter_id: int, shown: int, board: str, *, can_wait: bool = False) -> None:
        """Queues a save: the fight is fully shown up to step `shown`, and `board` is its `MessageIds` as JSON.

        The fight's next post waits for the save, unless `can_wait` is set. Then the save may be some seconds late.
        """
        if can_wait:
            self._delayed[encounter_id] = shown, board
            self._save_later()
        else:
            self._delayed.pop(encounter_id, None)
            self._batches.unsaved_progress[encounter_id] = shown, board
            self._save_soon()

    def forget(self, encounter_id: int) -> None:
        """Drops the fight's unsaved progress."""
        self._batches.unsaved_progress.pop(encounter_id, None)
        self._delayed.pop(encounter_id, None)

    async def wait_until_saved(self, encounter_id: int) -> None:
        """Waits until the fight's progress is on disk. Called before each post, so a crash repeats at most one post."""
        while self.is_unsaved(encounter_id):
            await self._batches.save_progress()

    async def save(self) -> None:
        """Saves how far each queued fight has been posted, in one commit. Retries later if that fails."""
        self._batches.unsaved_progress |= self._delayed
        self._delayed.clear()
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
            self._background.later(_SAVE_DELAY, wake)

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
                if self._is_busy() and not self._background.closing:
                    await asyncio.sleep(_PAUSE_WHEN_BUSY)
        finally:
            self._is_saving = False
