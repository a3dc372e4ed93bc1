"""Loads and commits that arrive together share their statements.

A trip to the database costs more than the whole engine, so the busier the bot is, the less each step costs.
Nothing waits for company: a batch is whatever arrived while the last one was under way.
"""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

from sqlalchemy.exc import IntegrityError

from bot.background import Background
from bot.store import fights
from bot.store.connection.database import Database

Item = TypeVar("Item")
Result = TypeVar("Result")
_MOST = 200


class Batcher(Generic[Item, Result]):
    """Gathers the items that are waiting, and gives them to `work` together."""

    def __init__(
        self, background: Background, work: Callable[[list[Item]], Awaitable[list[Result | Exception]]]
    ) -> None:
        self._background, self._work = background, work
        self._waiting: list[tuple[Item, asyncio.Future[Result | Exception]]] = []
        self._running = False

    async def __call__(self, item: Item) -> Result:
        """Returns the item's own result, or raises its own error."""
        future: asyncio.Future[Result | Exception] = asyncio.get_running_loop().create_future()
        self._waiting.append((item, future))
        if not self._running:
            self._running = True
            self._background.spawn(self._run())
        result = await future
        if isinstance(result, Exception):
            raise result
        return result

    async def _run(self) -> None:
        try:
            while batch := self._waiting[:_MOST]:
                del self._waiting[:_MOST]
                try:
                    results = await self._work([item for item, _ in batch])
                except Exception as error:
                    results = [error] * len(batch)
                for (_, future), result in zip(batch, results, strict=True):
                    if not future.done():
                        future.set_result(result)
        finally:
            self._running = False


class Batches:
    """The two statements of every step: `live_in` loads a channel's fight, and `advance` commits a step.

    Notes of how far a fight has been shown share those commits.
    """

    def __init__(self, db: Database, background: Background) -> None:
        self._db = db
        self.live_in = Batcher(background, self._load)
        self._commits = Batcher(background, self._commit)
        self.unsaved_progress: dict[int, tuple[int, str]] = {}
        """By fight, its `shown` and `board`. They are stored with its next step, or by `save_progress`."""

    async def advance(self, change: fights.Advance) -> None:
        """Commits the step."""
        await self._commits(change)

    async def save_progress(self) -> None:
        """Commits all that is in `unsaved_progress`."""
        if self.unsaved_progress:
            await self._commits(None)

    async def _load(self, channels: list[int]) -> list[fights.FightRecord | Exception | None]:
        found = await fights.live_in_any(self._db, channels)
        return [found.get(channel) for channel in channels]

    async def _commit(self, changes: list[fights.Advance | None]) -> list[Exception | None]:
        """None stands for a call of `save_progress`."""
        steps, unsaved = [change for change in changes if change], self.unsaved_progress
        due = unsaved.keys() if len(steps) < len(changes) else unsaved.keys() & {step.record.id for step in steps}
        notes = {id: unsaved[id] for id in due}
        statements = [*([fights.marking_shown(notes)] if notes else []), *(fights.advancing(steps) if steps else [])]
        try:
            if statements:
                await self._db.commit(*statements)
        except IntegrityError as error:
            if len(changes) == 1:
                return [error]
            # Only the step that is at fault may fail.
            return [outcome for change in changes for outcome in await self._alone(change)]
        for id, note in notes.items():
            if unsaved.get(id) == note:
                del unsaved[id]
        return [None] * len(changes)

    async def _alone(self, change: fights.Advance | None) -> list[Exception | None]:
        try:
            return await self._commit([change])
        except Exception as error:
            return [error]
