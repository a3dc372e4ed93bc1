"""Timers for the fights' deadlines. Each starts a step with no command, which applies any timeout that is due."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable

from sqlalchemy.exc import SQLAlchemyError

from bot import clock
from bot.background import Background, log_failure
from bot.fight.automatic.advance import is_shown_late
from bot.fight.state import Fight
from rules import Refusal

log = logging.getLogger(__name__)
_RETRY = 6
_AT_ONCE = 16
_SHORTEST_HOLD = 300


class Deadlines:
    """One sleeping task for each fight that has a deadline."""

    def __init__(self, background: Background, on_deadline: Callable[[int, int], Awaitable[None]]) -> None:
        self._background, self._on_deadline = background, on_deadline
        self._timers: dict[int, tuple[float, asyncio.Task[None]]] = {}
        self._held: set[int] = set()
        self._due: deque[tuple[int, int]] = deque()
        """(fight id, channel) of each deadline that is due. After an outage there may be thousands."""
        self._workers = 0

    def arm(self, encounter_id: int, channel: int, when: float | None) -> None:
        """Sets the fight's timer, replacing any that it has. A `when` of None cancels the timer."""
        if timer := self._timers.get(encounter_id):
            if timer[0] == when:
                return
            self._timers.pop(encounter_id)[1].cancel()
        if when is None:
            return
        if when <= clock.now():
            self._enqueue(encounter_id, channel)
            return

        def wake() -> None:
            del self._timers[encounter_id]
            self._enqueue(encounter_id, channel)

        self._timers[encounter_id] = when, self._background.later(when - clock.now(), wake)

    def arm_if_unarmed(self, encounter_id: int, channel: int, when: float | None) -> None:
        """Sets a timer only if the fight has none. Use it if `when` was read without the lock, so may be stale."""
        if encounter_id not in self._timers:
            self.arm(encounter_id, channel, when)

    def hold(self, encounter_id: int, channel: int, fight: Fight) -> None:
        """Puts off a timeout whose window or turn has not been posted yet. Checks again after ever longer waits."""
        self._held.add(encounter_id)
        self.arm(encounter_id, channel, clock.now() + max(_SHORTEST_HOLD, clock.now() - fight.since))

    def note_shown(self, encounter_id: int, channel: int, fight: Fight) -> None:
        """Sets the timer once a window or turn is posted.

        If the post was late, the timer fires at once, and the step that it starts extends the deadline.
        """
        if encounter_id in self._held or (fight.wake_at and is_shown_late(fight, clock.now())):
            self._held.discard(encounter_id)
            self.arm(encounter_id, channel, clock.now())
        else:
            self.arm_if_unarmed(encounter_id, channel, fight.wake_at)

    def _enqueue(self, encounter_id: int, channel: int) -> None:
        """Queues a due deadline. Only a few run at once, so that users' commands do not wait behind all of them."""
        self._due.append((encounter_id, channel))
        if self._workers < _AT_ONCE:
            self._workers += 1
            self._background.spawn(self._work())

    async def _work(self) -> None:
        try:
            while self._due and not self._background.closing:
                await self._fire(*self._due.popleft())
        finally:
            self._workers -= 1

    async def _fire(self, encounter_id: int, channel: int) -> None:
        try:
            await self._on_deadline(encounter_id, channel)
        except (SQLAlchemyError, OSError, Refusal) as error:
            log.warning("The deadline of encounter %s has to wait: %s", encounter_id, error)
            self.arm_if_unarmed(encounter_id, channel, clock.now() + _RETRY)
        except Exception as error:
            log_failure(f"The deadline of encounter {encounter_id} failed", error)
