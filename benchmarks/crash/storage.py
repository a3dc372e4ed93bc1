"""Trials in which the disk or the database server fails."""

import asyncio
import resource
import shlex
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from sqlalchemy import text

from benchmarks.crash.hall import Hall
from benchmarks.crash.kills import second_process
from benchmarks.crash.races import open_a_window
from benchmarks.crash.tables import MIXED, WINDOW
from tests.support.seeding import GM, name

OUTAGES, STEPS_BETWEEN_OUTAGES = 3, 20
_END_SESSIONS = """
    SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity
    WHERE datname = current_database() AND backend_type = 'client backend' AND pid <> pg_backend_pid()
"""
_CLAIMS = """
    SELECT count(*) FROM pg_locks JOIN pg_database ON pg_database.oid = database
    WHERE datname = current_database() AND locktype = 'advisory' AND granted
"""


@contextmanager
def _write_lock(hall: Hall) -> Iterator[None]:
    assert hall.db.file
    with closing(sqlite3.connect(hall.db.file, timeout=10)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


async def slow_commit_and_locked_file(hall: Hall) -> None:
    """The bot waits 5 s for the file. Held for 4 s it is a slow commit, and for 7 s a failure."""
    (channel,) = await hall.set_tables(1)
    await hall.come_to_rest()
    for seconds, saved in ((4, True), (7, False)):
        with hall.breaking_storage():
            with _write_lock(hall):
                asked = await hall.discord.slash(channel, GM, "gm damage", character=name(2), damage=seconds)
                await asyncio.sleep(seconds)
            await hall.discord.settle()
        hall.expect(asked.kind == 5 and asked.took < 3, f"a slow commit was answered after {asked.took:.1f} s")
        hall.expect(
            asked.succeeded if saved else "nothing was changed" in asked.text, f"after {seconds} s: {asked.text}"
        )
        hall.expect((await hall.record(channel)).fight.encounter[2].damage == 4, "a locked file left the wrong damage")
        hall.totals["storage faults"] += 1


async def full_disk(hall: Hall) -> None:
    """Imitates a full disk with a limit on file size. A deadline passes meanwhile, and must wait."""
    (channel,) = await hall.set_tables(1)
    await open_a_window(hall, channel)
    await hall.discord.settle()
    before = await hall.record(channel)
    limits = resource.prlimit(hall.bot.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(hall.bot.pid, resource.RLIMIT_FSIZE, (1, limits[1]))
    with hall.breaking_storage():
        asked = await hall.do(channel, GM, "gm damage", character=name(2), damage=5)
        await asyncio.sleep(WINDOW + 1)
    after = await hall.record(channel)
    resource.prlimit(hall.bot.pid, resource.RLIMIT_FSIZE, limits)
    hall.expect("nothing was changed" in asked.text and after.state == before.state, f"on a full disk: {asked.text}")
    hall.totals["storage faults"] += 1


async def server_outages(hall: Hall, restart: str | None) -> None:
    """Restarts PostgreSQL in mid-play. The same bot process must play on, and still keep a second one out."""
    if restart is None:
        print("  No --restart was given, so the server stays up and only its sessions are ended.", flush=True)

    async def has_its_claim() -> bool:
        return bool(await _ask(hall, _CLAIMS))

    channels = await hall.set_tables(2 * len(MIXED), MIXED)
    with hall.breaking_storage():
        async with hall.playing(channels, pause=0.2) as moves:
            hall.expect(await hall.plays_on(moves, STEPS_BETWEEN_OUTAGES), "nothing was played before the outage")
            for _ in range(OUTAGES):
                await (_end_sessions(hall) if restart is None else _restart(hall, restart))
                hall.expect(await hall.plays_on(moves, STEPS_BETWEEN_OUTAGES), "nothing was played after the outage")
        await hall.come_to_rest()
    hall.expect(await hall.until(has_its_claim), "the process did not claim its shard again")
    await second_process(hall)


async def _ask(hall: Hall, query: str) -> object:
    async with hall.db.read() as conn:
        return await conn.scalar(text(query))


async def _end_sessions(hall: Hall) -> None:
    hall.expect(await _ask(hall, _END_SESSIONS), "there was no session to end")
    hall.totals["times that PostgreSQL's sessions were ended"] += 1


async def _restart(hall: Hall, command: str) -> None:
    up_since = await _ask(hall, "SELECT pg_postmaster_start_time()")
    restarting = await asyncio.create_subprocess_exec(*shlex.split(command), stdout=asyncio.subprocess.DEVNULL)
    hall.expect(await restarting.wait() == 0, f"--restart ended with {restarting.returncode}")
    has_restarted = await _ask(hall, "SELECT pg_postmaster_start_time()") != up_since
    hall.expect(has_restarted, "--restart did not restart this database's server")
    hall.totals["restarts of PostgreSQL"] += has_restarted
