"""Combines concurrent fight loads, and concurrent commits, into shared SQL statements.

A database round trip costs more than running the engine, so the busier the bot is, the less each step costs. Batching
adds no delay: a batch is whatever arrived while the previous batch was running.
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
_MAX_BATCH = 200


class Batcher(Generic[Item, Result]):
    """Queues the items of concurrent calls, and passes them to `work` in batches."""

    def __init__(
        self, background: Background, work: Callable[[list[Item]], Awaitable[list[Result | Exception]]]
    ) -> None:
        self._background, self._work = background, work
        self._waiting: list[tuple[Item, asyncio.Future[Result | Exception]]] = []
        self._running = False

    async def __call__(self, item: Item) -> Result:
        """Queues the item and returns its result, or raises its error."""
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
            while batch := self._waiting[:_MAX_BATCH]:
                del self._waiting[:_MAX_BATCH]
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
    """Batches the two database calls of every step: `live_in` loads a channel's fight, `advance` commits the step."""

    def __init__(self, db: Database, background: Background) -> None:
        self._db = db
        self.live_in = Batcher(background, self._load)
        self._commits = Batcher(background, self._commit)
        self.unsaved_progress: dict[int, tuple[int, str]] = {}
        """By fight id, (last step posted to Discord, message ids). Saved with its next step, or by `save_progress`."""

    async def advance(self, change: fights.Advance) -> None:
        """Commits the step."""
        await self._commits(change)

    async def save_progress(self) -> None:
        """Commits everything in `unsaved_progress`."""
        if self.unsaved_progress:
            await self._commits(None)

    async def _load(self, channels: list[int]) -> list[fights.FightRecord | Exception | None]:
        found = await fights.live_in_any(self._db, channels)
        return [found.get(channel) for channel in channels]

    async def _commit(self, changes: list[fights.Advance | None]) -> list[Exception | None]:
        """Commits the steps together. A None in `changes` asks for all of `unsaved_progress` to be saved too."""
        steps, unsaved = [change for change in changes if change], self.unsaved_progress
        due = unsaved.keys() if len(steps) < len(changes) else unsaved.keys() & {step.record.id for step in steps}
        marks = {id: unsaved[id] for id in due}
        statements = [
            *([fights.mark_shown_statement(marks)] if marks else []),
            *(fights.advance_statements(steps) if steps else []),
        ]
        try:
            if statements:
                await self._db.commit(*statements)
        except IntegrityError as error:
            if len(changes) == 1:
                return [error]
            # Retry one by one, so that only the step at fault fails.
            return [outcome for change in changes for outcome in await self._commit_alone(change)]
        for id, saved in marks.items():
            if unsaved.get(id) == saved:
                del unsaved[id]
        return [None] * len(changes)

    async def _commit_alone(self, change: fights.Advance | None) -> list[Exception | None]:
        try:
            return await self._commit([change])
        except Exception as error:
            return [error]
