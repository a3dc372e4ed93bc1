"""Background maintenance: resumes fights after an outage, and deletes expired data."""

import asyncio
import logging
from collections.abc import Callable

from sqlalchemy.exc import SQLAlchemyError

from bot import clock
from bot.fight.automatic.advance import GRACE
from bot.runtime.app import App
from bot.store import campaigns, fights, public_questions, questions
from bot.store.maintenance import retention, staging

log = logging.getLogger(__name__)
_SWEEP_EVERY = 3600
_RETRY = 10
_SHORT_QUEUE = 90
"""Background work waits while this many calls to Discord are queued, which is about two seconds' worth."""


async def recover_fights(app: App, shard: int) -> None:
    """Sets the timers for the shard's deadlines, and shows any steps that were committed but never shown."""
    try:
        async with app.db.read() as conn:
            waiting = [row for row in await fights.pending(conn) if app.shard_of(row.server) == shard]
        for row in waiting:
            if row.deadline is not None:
                # Fire now if the grace period after an outage will extend the deadline, so the new time gets shown.
                soon = row.deadline < clock.now() + GRACE
                app.deadlines.arm_if_unarmed(row.id, row.channel, clock.now() if soon else row.deadline)
        for row in (row for row in waiting if row.behind or row.untidy):
            await wait_for_short_queue(app)
            if app.background.closing:
                return
            async with app.channel_lock(row.channel), app.db.read() as conn:
                if record := await fights.by_id(conn, row.id):
                    app.publishers.catch_up(record)
    except (SQLAlchemyError, OSError) as error:
        log.warning("Could not take up the fights of shard %s yet: %s", shard, error)
        app.background.later(_RETRY, lambda: app.background.spawn(recover_fights(app, shard)))


async def wait_for_short_queue(app: App) -> None:
    """Delays background work, for 30 s at most, while many calls are queued for Discord. This limits memory use."""
    for _ in range(30):
        if app.publishers.limiter.backlog < _SHORT_QUEUE or app.background.closing:
            return
        await asyncio.sleep(1)


async def note_removal(app: App, server: int, at: float | None) -> None:
    """Stores when the bot was removed from the server. An `at` of None means that the bot is back."""
    async with app.db.write() as conn:
        await retention.set_removed(conn, [server], at)


async def drop_role(app: App, server: int, role: int) -> None:
    """Removes a deleted role from the server's lists of GMs."""
    async with app.db.write() as conn:
        await campaigns.drop_role(conn, server, role)


def keep_sweeping(app: App, present: Callable[[], set[int]], has_role: Callable[[int, int], bool]) -> None:
    """Every hour, deletes expired data, such as unanswered questions, unfinished imports and servers the bot has left.

    `present()` returns the servers that the bot is in, even during an outage. `has_role` takes a server and a role.
    """

    async def sweep() -> None:
        async with app.db.write() as conn:
            await questions.expire(conn, clock.now())
            await public_questions.expire(conn, clock.now())
            await retention.reconcile(conn, lambda id: app.shard_of(id) in app.online_since, present(), clock.now())
            # Drop GM roles that were deleted while the bot was offline, or were imported from another server.
            for server, role in await campaigns.gm_roles(conn):
                if not has_role(server, role):
                    await campaigns.drop_role(conn, server, role)
            due = await staging.due(conn, clock.now())
        for each in due:
            await staging.purge(app.db, each)
        await app.db.wipe_deleted()

    app.uploads.sweep()
    app.background.spawn(sweep())
    app.background.later(_SWEEP_EVERY, lambda: keep_sweeping(app, present, has_role))
