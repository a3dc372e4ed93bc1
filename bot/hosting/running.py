"""`mano run`: runs the bot on the real Discord until it is told to stop."""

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


def freeze_gc_when_ready(client: Mano) -> None:
    """Calls `gc.freeze` whenever a shard has loaded its servers, so that full collections scan only newer objects."""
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
    """Tunes garbage collection and thread switching for low latency. Call it once the imports are done."""
    # Everything imported so far lives for ever, so the garbage collector can skip it.
    gc.freeze()
    # Every view and interaction is a reference cycle, and freeing 10,000 objects blocks the loop for about 20 ms. So
    # young objects are collected in small batches. Full collections stay as frequent as by default.
    gc.set_threshold(10_000, 0, 10)
    # SQLite's thread needs the GIL several times per statement, and by default may wait 5 ms each time.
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
    freeze_gc_when_ready(client)
    health_file, told_to_stop = health.file_for(settings), asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        with contextlib.suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(number, told_to_stop.set)
    async with sole_use(client.app.db.url, client.app.shards) as claim:
        # Done before connecting to Discord, so that a database error is not reported as a network error.
        await prepare(client.app.db.url)
        async with client:
            await _log_the_database(client.app.db)
            connected = asyncio.create_task(connect(client, settings.token))
            watches = told_to_stop.wait(), claim.keep(), _report_health(client, claim, health_file)
            others = [asyncio.create_task(watch) for watch in watches]
            try:
                done, _ = await asyncio.wait([connected, *others], return_when=asyncio.FIRST_COMPLETED)
                await client.close()
            finally:
                for task in (connected, *others):
                    task.cancel()
                await asyncio.gather(connected, *others, return_exceptions=True)
                health_file.unlink(missing_ok=True)
    for task in done:
        task.result()
    log.info("Stopped cleanly.")


async def _log_the_database(db: Database) -> None:
    if unused := urls.ignored_parameters_warning(db.url):
        log.warning("%s", unused)
    async with db.write() as conn:
        found = await durability.read(conn)
    log.log(logging.WARNING if found.settings_to_fix else logging.INFO, "Database: %s", found)


async def _report_health(client: Mano, claim: Claim, file: Path) -> None:
    next_touch = 0.0
    while True:
        try:
            if not claim.held:
                next_touch = 0
                await asyncio.to_thread(file.unlink, missing_ok=True)
            elif time.monotonic() >= next_touch and client.app.shards <= client.app.online_since.keys():
                next_touch = time.monotonic() + health.TOUCH_EVERY
                async with client.app.db.read() as conn:
                    await meta.get(conn, "")
                await asyncio.to_thread(file.touch)
        except (SQLAlchemyError, OSError) as error:
            log.warning("Not healthy: %s", in_one_line(error))
        await asyncio.sleep(0.5)
