"""When a channel first saw a fight's present moment. The time to answer it runs from then."""

import math
from collections.abc import Callable

from bot import clock
from bot.fight.state import Fight
from bot.store.fights import FightRecord

OnShown = Callable[[int, int, Fight], None]
"""Is given the fight's id, its channel, and the fight as it was shown."""


class Sighting:
    """The latest of one fight's moments that has been shown. `on_shown` hears of each new one."""

    def __init__(self, record: FightRecord, on_shown: OnShown) -> None:
        self._encounter_id, self._channel, self._on_shown = record.id, record.channel, on_shown
        self._moment, self._at = min(record.shown, record.fight.moment), 0.0

    def note(self, fight: Fight) -> None:
        """Notes that the channel has the fight's window, or the controls of its turn."""
        if fight.moment > self._moment:
            self._moment, self._at = fight.moment, clock.now()
            self._on_shown(self._encounter_id, self._channel, fight)

    def time_of(self, moment: int) -> float:
        """When that moment was shown: infinity if it has yet to be, and 0 if this process did not see to it."""
        return self._at if moment <= self._moment else math.inf
