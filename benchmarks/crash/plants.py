"""Faults to patch into the real process, to show that the run notices them. The bot knows nothing of these."""

import asyncio
import os
import sqlite3
from collections.abc import Callable
from typing import Any, NamedTuple
from unittest.mock import patch

from sqlalchemy import Pool, event
from sqlalchemy.ext.asyncio import AsyncConnection

from benchmarks.crash.verdict import Check
from bot.core.request import Reply, Request
from bot.delivery.delivery_state import DeliveryState
from bot.delivery.live_messages import LiveMessages
from bot.features.moderation import rulings
from bot.features.play import actions
from bot.render.results import Post
from bot.store import fights
from bot.store.batches import Batches
from rules.events import Wounded
from tests.support.stand_in.process import run_the_bot


def _instead(owner: object, name: str, replacement: object) -> None:
    patch.object(owner, name, replacement).start()


def _change_batches(change: Callable[[Batches], None]) -> None:
    make = Batches.__init__

    def make_and_change(batches: Batches, *args: Any, **kwargs: Any) -> None:
        make(batches, *args, **kwargs)
        change(batches)

    _instead(Batches, "__init__", make_and_change)


def answer_before_commit() -> None:
    """Answers first and commits 0.5 s later. The channel's next step waits for that, so only a kill shows it."""

    def change(batches: Batches) -> None:
        load, commit, under_way = batches.live_in, batches.advance, dict[int, asyncio.Task[None]]()

        async def commit_later(step: fights.Advance) -> None:
            await asyncio.sleep(0.5)
            await commit(step)

        async def promise_to_commit(step: fights.Advance) -> None:
            under_way[step.record.channel] = asyncio.create_task(commit_later(step))

        async def load_once_committed(channel: int) -> fights.FightRecord | None:
            if channel in under_way:
                await asyncio.wait([under_way[channel]])
            return await load(channel)

        _instead(batches, "advance", promise_to_commit)
        _instead(batches, "live_in", load_once_committed)

    _change_batches(change)


def command_crashes() -> None:
    async def improvise(*args: object, **kwargs: object) -> Reply:
        raise RuntimeError("planted")

    _instead(actions, "improvise", improvise)


def step_applied_twice() -> None:
    """Applies `/gm damage` twice. The repeat has no interaction id, so it is stored and the log still matches."""
    wound = rulings.wound

    async def wound_twice(request: Request, *args: Any, **kwargs: Any) -> Reply:
        reply = await wound(request, *args, **kwargs)
        await wound(request.without_answer(), *args, **kwargs)
        return reply

    _instead(rulings, "wound", wound_twice)


def post_never_shown() -> None:
    post = LiveMessages.post

    async def post_most(live: LiveMessages, what: Post, seq: int, *args: Any, **kwargs: Any) -> None:
        if seq % 3:
            await post(live, what, seq, *args, **kwargs)

    _instead(LiveMessages, "post", post_most)


def posts_repeated() -> None:
    """After a restart, a fight with unsent posts resumes posting ten steps too early."""
    make = DeliveryState.__init__

    def make_and_forget(notes: DeliveryState, record: fights.FightRecord, *args: Any) -> None:
        make(notes, record, *args)
        if record.shown < record.seq:
            notes.ids.step, notes.ids.sent = max(1, notes.ids.step - 10), 0

    _instead(DeliveryState, "__init__", make_and_forget)


def wound_not_logged() -> None:
    advancing = fights.advance_statements

    def without_wounds(change: fights.Advance) -> fights.Advance:
        entries = tuple(entry for entry in change.step.entries if not isinstance(entry, Wounded))
        return change._replace(step=change.step._replace(entries=entries))

    _instead(fights, "advance_statements", lambda changes: advancing(list(map(without_wounds, changes))))


def deadlines_forgotten() -> None:
    """A new process does not take up the stored deadlines."""
    waiting = fights.pending

    async def only_the_unshown(conn: AsyncConnection) -> list[fights.PendingFight]:
        return [row._replace(deadline=None) for row in await waiting(conn)]

    _instead(fights, "pending", only_the_unshown)


def syncing_off() -> None:
    on_sqlite = os.environ["DATABASE_URL"].startswith("sqlite")
    statement = "PRAGMA synchronous=OFF" if on_sqlite else "SET synchronous_commit=off"

    @event.listens_for(Pool, "checkout")
    def switch_off(connection: Any, *_: object) -> None:
        if isinstance(connection, sqlite3.Connection):
            connection.execute(statement)
        else:
            connection.run_async(lambda driver: driver.execute(statement))


def nothing_acknowledged() -> None:
    """The bot finds no fight in any channel, so it refuses every command without an error."""

    async def find_none(channel: int) -> None:
        return None

    _change_batches(lambda batches: _instead(batches, "live_in", find_none))


class Plant(NamedTuple):
    patch_in: Callable[[], None]
    caught_by: set[Check]
    """Each of these must fail."""


PLANTS = {
    plant.patch_in.__name__.replace("_", "-"): plant
    for plant in (
        Plant(deadlines_forgotten, {Check.AUTOPLAY, Check.STUCK}),
        Plant(command_crashes, {Check.TRACEBACKS, Check.ERROR_IDS, Check.EVERY_MOVE}),
        Plant(nothing_acknowledged, {Check.ENOUGH_STEPS, Check.STEPS_BETWEEN_KILLS}),
        Plant(answer_before_commit, {Check.ANSWERS}),
        Plant(step_applied_twice, {Check.ONCE}),
        Plant(post_never_shown, {Check.SHOWN}),
        Plant(posts_repeated, {Check.REPEATS}),
        Plant(wound_not_logged, {Check.STATE}),
        Plant(syncing_off, {Check.SYNCED}),
    )
}


def run_with(plant: str | None) -> int:
    """`mano run`, in the bot's own process."""
    if plant:
        PLANTS[plant].patch_in()
    return run_the_bot()
