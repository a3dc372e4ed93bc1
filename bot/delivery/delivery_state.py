"""Tracks what has been sent for one fight, so that a restart can continue from there."""

import secrets

from bot.delivery.message_ids import MessageIds
from bot.delivery.progress import ProgressSaver
from bot.delivery.transport.nonces import Nonces
from bot.store.fights import FightRecord


class DeliveryState:
    """The last step shown of one fight, and the ids of its messages. `save` writes both to the database."""

    __slots__ = ("_channel", "_created_at", "_encounter_id", "_is_closed", "_nonces", "_progress", "ids", "shown")

    def __init__(self, record: FightRecord, progress: ProgressSaver, nonces: Nonces) -> None:
        self._encounter_id, self._channel, self._created_at = record.id, record.channel, record.created_at
        self._progress, self._nonces, self._is_closed = progress, nonces, False
        self.shown = record.shown
        """The last step that the window and the tracker were refreshed for."""
        self.ids = MessageIds.read(record.message_ids)
        self.ids.step = self.ids.step or record.shown + 1
        if self.ids.restored is not None:
            self.ids.salt = secrets.token_hex(4)

    def save(self, *, can_wait: bool = False) -> None:
        """Queues a save of `shown` and `ids`. Unless `can_wait` is set, the next post waits until they are saved."""
        if not self._is_closed:
            self._progress.note(self._encounter_id, self.shown, self.ids.write(), can_wait=can_wait)

    async def wait_until_saved(self) -> None:
        """Waits until the queued state is on disk, unless it was saved with `can_wait`."""
        await self._progress.wait_until_saved(self._encounter_id)

    def close(self) -> None:
        """Drops any unsaved state, and ignores later calls to `save`."""
        self._is_closed = True
        self._progress.forget(self._encounter_id)

    def nonce(self, *name: object) -> str:
        """Returns the key by which Discord drops a duplicate post. `name` identifies the post, as in `(seq, index)`."""
        return self._nonces.of(self._encounter_id, self._created_at, self._channel, self.ids.salt, *name)
