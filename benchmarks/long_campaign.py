"""Exports and imports a campaign of 5,000 fights. Nothing may be lost, and memory must stay near that for 1,000."""

import asyncio
import hashlib
import re
import time
from contextlib import suppress
from pathlib import Path

from benchmarks.measuring import Figure, running
from bot.core.request import WAITING_ITS_TURN
from bot.fight import codec
from bot.store import bulk, campaigns
from bot.store.connection.database import Database
from tests.support import campaigns as made
from tests.support.seeding import GM, a_fight, seed
from tests.support.stand_in.server import StandIn
from tests.support.stand_in.world import Asked, Channel

SHORT, LONG = 1000, 5000
_PATIENCE = 600


async def outcome(asked: Asked) -> Asked:
    """Waits for the final answer, skipping deferrals and progress messages."""
    async with asyncio.timeout(_PATIENCE):
        await asked.wait_until_filled(_PATIENCE)
        while asked.text.endswith(("so far…", "Reviewing…", WAITING_ITS_TURN)):  # noqa: ASYNC110
            await asyncio.sleep(0.05)
    return asked


async def export(discord: StandIn, channel: Channel) -> dict[str, bytes]:
    asked = await outcome(await discord.slash(channel, GM, "campaign export"))
    assert asked.reply and "whole campaign" in asked.text, asked.text
    parts = int(found[1]) if (found := re.search(r"in (\d+) parts", asked.text)) else 1
    async with asyncio.timeout(60):
        while len(asked.followups) < parts - 1:  # noqa: ASYNC110
            await asyncio.sleep(0.05)
    return {name: data for sent in (asked.reply, *asked.followups) for name, data in discord.files_of(sent).items()}


async def bring_in(discord: StandIn, channel: Channel, files: dict[str, bytes], name: str) -> None:
    for file in files.items():
        asked = await outcome(await discord.slash(channel, GM, "campaign import", file=file, name=name))
    assert asked.text.startswith("Imported"), asked.text


async def _digest(url: str, channel: Channel) -> str:
    """A hash of the ended fights and their steps, in the channel's campaign."""
    db, digest, has_ended = Database(url), hashlib.sha256(), False
    async with db.read() as conn:
        campaign = await campaigns.in_channel(conn, channel.server, channel.id, None)
        assert campaign
        async for batch in bulk.read(conn, campaign.id):
            for row in batch:
                if isinstance(row, bulk.StoredFight) and (has_ended := row.ended_at is not None):
                    digest.update(repr((*map(float, filter(None, row[:3])), row.state)).encode())
                elif isinstance(row, bulk.StoredStep) and has_ended:
                    digest.update(repr((row[:4], row.snapshot and codec.snapshot_text(row.snapshot))).encode())
    await db.close()
    return digest.hexdigest()


async def _watch_workers(pid: int, peaks: list[float]) -> None:
    while True:
        with suppress(OSError, TypeError):
            for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():  # noqa: ASYNC240
                status = Path(f"/proc/{child}/status").read_text()  # noqa: ASYNC240
                # Until it has begun its own program, a child shows its parent's memory.
                if b"bot.workers" in Path(f"/proc/{child}/cmdline").read_bytes():  # noqa: ASYNC240
                    peaks.extend(int(kilobytes) * 1024 / 1e6 for kilobytes in re.findall(r"VmRSS:\s+(\d+)", status))
        await asyncio.sleep(0.1)


async def _round_trip(fights: int) -> tuple[Figure, float]:
    async with running([a_fight(2)]) as run:
        (home,) = run.discord.channels.values()
        (away,) = await seed(run.discord, run.bot.url, [None])
        await made.store(run.bot.url, home, made.ordinary_fights(fights))
        workers = [0.0]
        watching, began = asyncio.create_task(_watch_workers(run.bot.pid, workers)), time.monotonic()
        files = await export(run.discord, home)
        exported = time.monotonic()
        await bring_in(run.discord, away, files, "Copy")
        took = f"out in {exported - began:.0f} s, back in {time.monotonic() - exported:.0f} s"
        watching.cancel()
        is_whole = await _digest(run.bot.url, home) == await _digest(run.bot.url, away)
        ours, theirs = run.bot.peak_megabytes(), max(workers)
    size = f"{len(files)} files, {sum(map(len, files.values())) / 2**20:.1f} MiB"
    measured = f"{'whole' if is_whole else 'DIFFERENT'}; {size}; {took}; {ours:.0f} MB, and {theirs:.0f} in the worker"
    return Figure(f"a campaign of {fights:,} fights", measured, "comes back whole", is_whole), ours + theirs


async def long_campaign() -> list[Figure]:
    (short, less), (long, more) = await _round_trip(SHORT), await _round_trip(LONG)
    what = f"peak memory for {LONG:,} fights, against {SHORT:,}"
    return [short, long, Figure(what, f"{more / less:.2f} times", "at most 1.2", more <= 1.2 * less)]
