"""Records when a window or turn appeared in the channel, since a player's time limit counts from then."""

import math
from collections.abc import Callable

from bot import clock
from bot.delivery.message_ids import MessageIds
from bot.fight.state import Fight
from bot.store.fights import FightRecord

OnShown = Callable[[int, int, Fight], None]
"""A callback that takes the fight's id, its channel's id, and the fight as it was shown."""


class ShownTime:
    """Remembers when the fight's current window or turn was posted, and calls `on_shown` for each new one."""

    __slots__ = ("_at", "_channel", "_encounter_id", "_mark", "_on_shown")

    def __init__(self, record: FightRecord, on_shown: OnShown) -> None:
        self._encounter_id, self._channel, self._on_shown = record.id, record.channel, on_shown
        is_restored = MessageIds.read(record.message_ids).restored is not None
        self._mark, self._at = -1 if is_restored else min(record.shown, record.fight.clock_mark), 0.0

    def note(self, fight: Fight) -> None:
        """Records that the fight's current window, or the controls of its turn, are now in the channel."""
        if fight.clock_mark > self._mark:
            self._mark, self._at = fight.clock_mark, clock.now()
            self._on_shown(self._encounter_id, self._channel, fight)

    def time_of(self, fight: Fight) -> float:
        """Returns when the current window or turn was posted: infinity if not yet, or 0 if too long ago to be known."""
        return self._at if fight.clock_mark <= self._mark else math.inf
