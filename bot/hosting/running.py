"""`mano run`: the real bot, until it is told to stop."""

import asyncio
import contextlib
import gc
import logging
import signal
import sys
import time
from collections.abc import Coroutine
from pathlib import Path
from typing import Any

from sqlalchemy.exc import SQLAlchemyError

from bot import create_bot
from bot.client import Mano
from bot.errors import in_one_line
from bot.hosting import health
from bot.hosting.logging_in import connect
from bot.hosting.sole_use import Claim, sole_use
from bot.settings import HostSettings
from bot.store import meta
from bot.store.connection import durability, urls
from bot.store.connection.database import Database
from bot.store.maintenance.backup import prepare

log = logging.getLogger(__name__)


def freeze_the_servers(client: Mano) -> None:
    """Whenever a shard has loaded its servers, takes all that is in memory out of later garbage collections.

    A full collection then looks only through what play has added.
    """
    loaded: set[int] = set()

    async def on_shard_ready(shard: int) -> None:
        if shard in loaded:
            # A new login has replaced the shard's servers, and the old ones could otherwise never be freed.
            gc.unfreeze()
        loaded.add(shard)
        gc.collect()
        gc.freeze()

    client.add_listener(on_shard_ready)


def tune_interpreter() -> None:
    """Sets garbage collection and thread switching for quick answers. Call it once the imports are done."""
    # All that is imported by now lives for ever, and need not be looked through at each collection.
    gc.freeze()
    # Every view and interaction is a cycle, and freeing 10,000 objects holds the loop for about 20 ms. So the young
    # are collected in small lots. A full collection comes as often as Python's default has it.
    gc.set_threshold(10_000, 0, 10)
    # SQLite's thread needs the interpreter's lock several times a statement, and by default may wait 5 ms for each.
    sys.setswitchinterval(0.0002)


def run_on_fast_loop(main: Coroutine[Any, Any, None]) -> None:
    """Runs the coroutine on uvloop, with the interpreter tuned."""
    tune_interpreter()
    if sys.platform == "win32":
        asyncio.run(main)
    else:
        import uvloop

        uvloop.run(main)


async def run(settings: HostSettings) -> None:
    """Connects to Discord and serves until a signal comes, then stops cleanly."""
    client = create_bot(settings.database_url, shard_count=settings.shard_count, shard_ids=settings.shard_ids)
    freeze_the_servers(client)
    alive, told_to_stop = health.file_for(settings), asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        with contextlib.suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(number, told_to_stop.set)
    async with sole_use(client.app.db.url, client.app.shards) as claim:
        # Before Discord is called, so that the database's troubles are not taken for the network's.
        await prepare(client.app.db.url)
        async with client:
            await _log_the_database(client.app.db)
            connected = asyncio.create_task(connect(client, settings.token))
            watches = told_to_stop.wait(), claim.keep(), _report_health(client, claim, alive)
            others = [asyncio.create_task(watch) for watch in watches]
            try:
                done, _ = await asyncio.wait([connected, *others], return_when=asyncio.FIRST_COMPLETED)
                await client.close()
            finally:
                for task in (connected, *others):
                    task.cancel()
                await asyncio.gather(connected, *others, return_exceptions=True)
                alive.unlink(missing_ok=True)
    for task in done:
        task.result()
    log.info("Stopped cleanly.")


async def _log_the_database(db: Database) -> None:
    if unused := urls.left_out(db.url):
        log.warning("%s", unused)
    async with db.write() as conn:
        found = await durability.read(conn)
    log.log(logging.WARNING if found.to_mend else logging.INFO, "Database: %s", found)


async def _report_health(client: Mano, claim: Claim, file: Path) -> None:
    next_beat = 0.0
    while True:
        try:
            if not claim.held:
                next_beat = 0
                await asyncio.to_thread(file.unlink, missing_ok=True)
            elif time.monotonic() >= next_beat and client.app.shards <= client.app.online_since.keys():
                next_beat = time.monotonic() + health.BEAT
                async with client.app.db.read() as conn:
                    await meta.get(conn, "")
                await asyncio.to_thread(file.touch)
        except (SQLAlchemyError, OSError) as error:
            log.warning("Not healthy: %s", in_one_line(error))
        await asyncio.sleep(0.5)
