"""One publisher's notes of what it has sent."""

import secrets

from bot.delivery.message_ids import MessageIds
from bot.delivery.progress import Progress
from bot.delivery.transport.nonces import Nonces
from bot.store.fights import FightRecord


class Notes:
    """How far one fight has been shown, and in which messages. `save` hands that to the database."""

    __slots__ = ("_channel", "_created_at", "_encounter_id", "_is_closed", "_nonces", "_progress", "ids", "shown")

    def __init__(self, record: FightRecord, progress: Progress, nonces: Nonces) -> None:
        self._encounter_id, self._channel, self._created_at = record.id, record.channel, record.created_at
        self._progress, self._nonces, self._is_closed = progress, nonces, False
        self.shown = record.shown
        """The last step that the window and the tracker have been made to match."""
        self.ids = MessageIds.read(record.board)
        self.ids.step = self.ids.step or record.shown + 1
        if self.ids.restored is not None:
            self.ids.salt = secrets.token_hex(4)

    def save(self, *, can_wait: bool = False) -> None:
        """Has the notes stored as they are now. See `Progress.note`."""
        if not self._is_closed:
            self._progress.note(self._encounter_id, self.shown, self.ids.write(), can_wait=can_wait)

    async def wait_until_saved(self) -> None:
        """Returns once all that was given to `save` is on disk."""
        await self._progress.wait_until_saved(self._encounter_id)

    def close(self) -> None:
        """Stores nothing more."""
        self._is_closed = True
        self._progress.forget(self._encounter_id)

    def nonce(self, *name: object) -> str:
        """The nonce of the fight's post of that name, such as a step and an index."""
        return self._nonces.of(self._encounter_id, self._created_at, self._channel, self.ids.salt, *name)
